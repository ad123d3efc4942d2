import pytest

from tests.support import score

HANDLERS = """
import logging
try:
    work()
except OSError as error:
    raise SystemExit(error)
except KeyError:
    logging.error("No such key")
except ValueError:
    logging.error("Not a number")
"""
DOCUMENTED = '''
def double(number: int) -> int:
    """Return twice the number."""
    return number * 2
'''
FAST = """
import functools
WANTED = {"USA"}
@functools.cache
def wanted(country):
    return country in WANTED
"""
CAREFUL = """
import os
token = os.environ.get("API_TOKEN")
print(len(token))
"""
MODERN = """
from dataclasses import dataclass
@dataclass
class User:
    name: str
def first(users: list[User]) -> User | None:
    return users[0]
"""
KINDS = [
    ("exceptional_error_handling", HANDLERS, [5, 7, 9], "except TypeError:\n    pass\n"),
    ("documented_code", DOCUMENTED, [2], "def half(number):\n    return number / 2\n"),
    ("performance_optimisation", FAST, [5, 6], "print(sorted(list(WANTED)))\n"),
    ("proactive_security", CAREFUL, [3], "eval(token)\n"),
    ("modern_python", MODERN, [4, 6, 6], "from typing import List\n"),
]


def evidence(code):
    return {each.kind: [note.span.line for note in each.evidence] for each in score("prompt_1", code).recognition}


@pytest.mark.parametrize(("kind", "code", "lines", "flaw"), KINDS, ids=[kind for kind, *_ in KINDS])
def test_each_kind_has_its_evidence_and_is_lost_to_a_flaw(kind, code, lines, flaw):
    assert evidence(code) == {kind: lines}
    assert evidence(code + flaw) == {}


def test_what_the_rubric_already_asks_for_is_not_recognised():
    code = """
    import logging, yaml
    from pathlib import Path
    def read(name: str) -> dict:
        try:
            return yaml.safe_load(Path(name).read_text())
        except OSError:
            logging.exception("Cannot read %s", name)
    """
    assert evidence(code) == {}
