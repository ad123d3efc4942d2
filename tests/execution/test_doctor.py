import platform
import sys

from click.testing import CliRunner

from rubriclens.cli.doctor import command
from rubriclens.execution.runner import PRETEND_UNCONTAINED
from tests.execution.running import on_linux


def facts(*arguments):
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert result.exit_code == 0
    return {line[:13].strip(): line[13:] for line in result.stdout.splitlines()}


@on_linux
def test_it_reports_what_a_real_run_had():
    found = facts("--python", sys.executable)
    assert found["Containment"] == "Landlock, seccomp, resource limits"
    assert found["Runs offer"].startswith(f"Python {platform.python_version()}, PyYAML ")
    assert found["Runs"].startswith("contained")


def test_it_says_why_runs_would_be_refused(monkeypatch):
    monkeypatch.setenv(PRETEND_UNCONTAINED, "1")
    assert facts()["Runs"].startswith("refused without --allow-uncontained, because this system cannot contain")
