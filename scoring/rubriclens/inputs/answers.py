"""Makes an `Answer` of the texts of a user's files."""

from __future__ import annotations

from collections.abc import Mapping

from rubriclens.rubric.model import Prompt
from rubriclens.source import Answer, Source


def answer_from(prompt: Prompt, documents: Mapping[str, str]) -> Answer:
    """`documents` holds raw text by file name: the answer's files, or one reply."""
    return Answer({name: Source.of(name, text) for name, text in documents.items()})
