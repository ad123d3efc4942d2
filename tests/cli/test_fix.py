import shutil
import subprocess

import pytest

from tests.support import FLAWED, rubriclens, submissions, write_lines

NAME = "prompt_1_solution.py"
SCRIPT = (FLAWED / NAME).read_text("utf-8").replace("Report", "Répórt")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_fixes_raise_the_score_and_settle(tmp_path):
    shutil.copytree(FLAWED, tmp_path, dirs_exist_ok=True)
    scores = [submissions(tmp_path)[0]["score"]]
    for arguments in ([], ["--unsafe"]):
        assert rubriclens("fix", tmp_path, *arguments).returncode == 0
        scores.append(submissions(tmp_path)[0]["score"])
    assert scores[0] < scores[1] < scores[2]
    assert rubriclens("fix", tmp_path, "--unsafe").stdout == "Nothing to fix.\n"
    assert contents(tmp_path).keys() == contents(FLAWED).keys()


def test_a_diff_writes_nothing_and_applies(tmp_path):
    shown, fixed = tmp_path / "shown", tmp_path / "fixed"
    for folder in (shown, fixed):
        folder.mkdir()
        (folder / NAME).write_text(SCRIPT.rstrip(), "utf-8")
    diff = rubriclens("fix", NAME, "--diff", cwd=shown).stdout
    assert (shown / NAME).read_text("utf-8") == SCRIPT.rstrip()
    rubriclens("fix", fixed)
    subprocess.run(["git", "apply", "-p0"], input=diff.encode(), cwd=shown, check=True)
    assert contents(shown) == contents(fixed)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_line_ends_permissions_and_link_stay(tmp_path, encoding):
    real = tmp_path / "real.txt"
    real.write_bytes(SCRIPT.replace("\n", "\r\n").encode(encoding))
    real.chmod(0o750)
    (tmp_path / NAME).symlink_to(real)
    rubriclens("fix", tmp_path / NAME, "--unsafe")
    text = real.read_bytes().decode(encoding)
    assert "safe_load" in text
    assert real.read_bytes() == text.encode(encoding)
    assert (text.count("\n"), "Répórt" in text, real.stat().st_mode & 0o777) == (text.count("\r\n"), True, 0o750)


def test_json_lines_are_not_edited(tmp_path):
    done = rubriclens("fix", write_lines(tmp_path / "a.jsonl", {"task_id": "prompt_1", "solution": SCRIPT}))
    assert done.returncode == 2
    assert "a.jsonl" in done.stderr
