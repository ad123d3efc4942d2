"""Short ways for tests to score a piece of code."""

import atexit
from collections import defaultdict
from functools import cache
from pathlib import Path
from textwrap import dedent

from rubriclens.analyzers.python import Module
from rubriclens.checks import find_check
from rubriclens.checks._check import options_for
from rubriclens.execution.runner import Runner
from rubriclens.fixes.applying import apply_edits
from rubriclens.inputs.answers import answer_from
from rubriclens.rubric.loading import builtin_rubric
from rubriclens.scorer import score_answer
from rubriclens.source import Source

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
EXAMPLES = ROOT / "examples"


@cache
def shared_runner():
    runner = Runner()
    atexit.register(runner.close)
    return runner


def score(prompt_id, *texts, run=False, rubric=None):
    """Score one text for each of the prompt's files; None leaves a file out."""
    prompt = (rubric or builtin_rubric()).prompt(prompt_id)
    documents = {name: dedent(text) for name, text in zip(prompt.files, texts, strict=True) if text is not None}
    card = score_answer(prompt, answer_from(prompt, documents), shared_runner() if run else None)
    assert card.unscored is None, card.unscored
    return card


def lost(card):
    """Return the points lost, by check."""
    points = defaultdict(int)
    for finding in card.findings:
        points[finding.check] += finding.points
    return {check: round(float(value), 4) for check, value in points.items() if value}


def misses(check_id, code, prompt_id="prompt_1", **options):
    """Ask one static check about a piece of code, with the options that the prompt gives it."""
    prompt = builtin_rubric().prompt(prompt_id)
    given = next((use.options for use in (*prompt.checks, *prompt.advice) if use.check == check_id), {})
    detect = find_check(check_id).static
    module = Module(Source.of(prompt.files[0], dedent(code)), prompt.function)
    return list(detect(module, **options_for(detect, {**given, **options})))


def fixed(check_id, code, prompt_id="prompt_1"):
    """Return the code after the check's first fix, unproven; None when it has no fix or declines."""
    fix = next((miss.fix for miss in misses(check_id, code, prompt_id) if miss.fix), None)
    edits = list(fix.edits()) if fix else []
    return apply_edits(dedent(code), edits) if edits else None
