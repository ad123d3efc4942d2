"""Correct code that the walls, or the virtual clock, could get in the way of."""

import pytest

from tests.execution.running import call, on_linux, value_of

pytestmark = on_linux

WORKS = {
    "user's name": ("import getpass, os", "getpass.getuser() == os.getlogin() == os.environ['USER']"),
    "owner": ("from pathlib import Path", "Path().owner() == Path().group() == 'user'"),
    "mode of an open file": ("import os, tempfile", "os.fchmod(tempfile.mkstemp()[0], 0o600) is None"),
    "truncate": ("import os; open('a', 'w').write('abc'); os.truncate('a', 1)", "open('a').read() == 'a'"),
    "process group": ("import os", "os.getpgrp() == os.getpgid(0) == os.getsid(0)"),
    "version": (
        "import requests; from importlib.metadata import version",
        "version('requests') == requests.__version__",
    ),
}


@pytest.mark.parametrize(("setup", "claim"), WORKS.values(), ids=WORKS)
def test_it_works(setup, claim):
    assert value_of(f"{setup}\ndef f(): return {claim}") is True


def test_the_standard_streams_can_be_opened_by_name():
    code = """
    def f():
        print("first")
        with open("/dev/stdin") as source, open("/dev/stdout", "w") as target:
            target.write(source.read())
        print("last")
    """
    assert call(code, stdin="given\n").stdout == "first\ngiven\nlast\n"


@pytest.mark.parametrize(("alarm", "ending"), [(10, ["rang", 10]), (25, ["slept", 20])])
def test_an_alarm_keeps_time_with_sleep(alarm, ending):
    code = """
    import signal, time
    def ring(*_):
        raise TimeoutError
    def f(seconds):
        start = time.monotonic()
        signal.signal(signal.SIGALRM, ring)
        signal.alarm(seconds)
        try:
            time.sleep(4)
            time.sleep(16)
        except TimeoutError:
            return ["rang", int(time.monotonic() - start) // 5 * 5]
        return ["slept", int(time.monotonic() - start) // 5 * 5]
    """
    assert value_of(code, alarm) == ending


def test_a_breakpoint_that_was_left_in_is_a_wait_for_input():
    assert call("def f():\n    breakpoint()\n    return 1").problem.startswith("waited for input")


def test_time_stands_still_while_a_thread_is_slow_to_start():
    code = """
    import select, threading, time
    class Slow(threading.Thread):
        def _bootstrap_inner(self):
            select.select([], [], [], 0.02)  # Real time, as on a busy machine.
            super()._bootstrap_inner()
    def f():
        woken = []
        def nap(seconds):
            time.sleep(seconds)
            woken.append(seconds)
        threads = [threading.Thread(target=nap, args=[9]), Slow(target=nap, args=[3])]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return woken
    """
    assert value_of(code) == [3, 9]
