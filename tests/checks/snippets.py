"""Tables of small answers, written as text: a line `# N: what it shows`, then code with N findings."""

import re

import pytest

from tests.support import misses

IMPORTS = "import contextlib, functools, json, logging, os, pickle, sqlite3, subprocess, sys, requests, yaml\n"
IMPORTS += "from dataclasses import dataclass, field\nfrom pathlib import Path\n"


def snippets(table):
    """Parametrize a test with `code` and `expected`."""
    parts = re.split(r"^# (\d+): (.*)\n", table, flags=re.MULTILINE)[1:]
    rows = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return pytest.mark.parametrize(
        ("code", "expected"), [pytest.param(code, int(n), id=name) for n, name, code in rows]
    )


def count(check_id, code, prompt_id="prompt_1"):
    """Count the findings of a snippet, which may take the usual imports for granted."""
    return len(misses(check_id, IMPORTS + code, prompt_id))
