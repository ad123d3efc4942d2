"""Names a rubric by everything in it that can move a score."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from rubriclens.rubric.model import CheckUse, Prompt

_LENGTH = 16
_WORDING = ("hint", "describe")
"""Options that only change what a finding says."""


def digest_of(prompts: Iterable[Prompt]) -> str:
    """The prompts are hashed as built, so comments, layout, line ends and the places of files make no difference."""
    essentials = [_essentials(prompt) for prompt in sorted(prompts, key=lambda prompt: prompt.id)]
    return hashlib.sha256(ascii(essentials).encode()).hexdigest()[:_LENGTH]


def _essentials(prompt: Prompt) -> Prompt:
    categories = tuple(replace(each, checks=tuple(map(_without_wording, each.checks))) for each in prompt.categories)
    return replace(prompt, title="", task="", inputs={}, advice=(), reference=None, categories=categories)


def _without_wording(use: CheckUse) -> CheckUse:
    options = {name: use.options[name] for name in sorted(use.options) if name not in _WORDING}
    if use.check == "test":
        options["test"] = (options["test"]["code"], options["test"]["function"])
    return replace(use, options=options)
