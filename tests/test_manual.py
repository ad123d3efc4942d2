"""The manual's links lead somewhere, and its commands run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import CASES, EXAMPLES, ROOT, rubriclens

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *EXAMPLES.glob("*/README.md"), CASES / "README.md"])
FENCED = re.compile(r"^( *)(`{3,})(\w*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
SESSIONS = [
    pytest.param(block[4], id=page.name)
    for page in PAGES
    for block in FENCED.finditer(page.read_text("utf-8"))
    if block[3] == "sh" and block[4].startswith("rubriclens ")
]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.skipif(not shutil.which("bash"), reason="the manual's commands are for a POSIX shell")
@pytest.mark.parametrize("commands", SESSIONS)
def test_commands(commands, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", commands], cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True
    )
    assert done.returncode == 0, done.stderr


def test_the_hooks_take_several_files_and_fail_if_one_does(tmp_path):
    (tmp_path / "rubriclens.yaml").write_text("version: 99\n")
    scoring, checking = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    for hook, good, bad in [
        (scoring, EXAMPLES.glob("submissions/perfect/*"), EXAMPLES.glob("submissions/flawed/*.json")),
        (checking, EXAMPLES.glob("*/rubriclens.yaml"), tmp_path.glob("*")),
    ]:
        command = [*hook["entry"].split()[1:], *hook.get("args", [])]
        good, bad = ([path for path in paths if re.search(hook["files"], path.as_posix())] for paths in (good, bad))
        assert (rubriclens(*command, *good).returncode, rubriclens(*command, *bad, *good).returncode) == (0, 1)
