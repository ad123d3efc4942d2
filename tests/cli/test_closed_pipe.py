import os
import subprocess
import sys

import pytest

from tests.support import EXAMPLES

SCORE = ("score", "--static", EXAMPLES / "submissions" / "flawed", "--fail-under")


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe as another error")
@pytest.mark.parametrize(("arguments", "status"), [((*SCORE, "10"), 0), ((*SCORE, "100"), 1), (("rules",), 0)])
def test_a_reader_that_leaves_early_does_not_change_the_exit_status(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "rubriclens", *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)

    assert done.returncode == status
    assert (b"is under 100%" in done.stderr) if status else (done.stderr == b"")
