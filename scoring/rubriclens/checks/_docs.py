"""Reads a check's docstring, which is also its page in the reference."""

from __future__ import annotations

import re
from dataclasses import dataclass
from textwrap import dedent

from rubriclens.checks._check import Check

_HEADING = re.compile(r"^(Bad|Good|Fix|Options|Prompt):[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class CheckDoc:
    summary: str
    why: str
    bad: str = ""
    good: str = ""
    fix: str = ""
    options: str = ""
    """Lines of `name: meaning`."""
    prompt: str = ""
    """The YAML of a prompt under which the examples are judged."""


def doc_of(check: Check) -> CheckDoc:
    prose, *rest = _HEADING.split(check.doc)
    summary, _, why = prose.strip().partition("\n\n")
    sections = {name.lower(): dedent(text).strip("\n") for name, text in zip(rest[::2], rest[1::2], strict=True)}
    return CheckDoc(" ".join(summary.split()), why.strip(), **sections)
