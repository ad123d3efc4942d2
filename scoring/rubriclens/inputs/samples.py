"""One line of a JSON Lines file of model outputs."""

from __future__ import annotations

import codeop
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from rubriclens.errors import RubriclensError, UnscorableError
from rubriclens.inputs.answers import documents_of
from rubriclens.inputs.jsonl import parse_object, text_field
from rubriclens.rubric.model import Prompt, Rubric


@dataclass(frozen=True)
class Sample:
    line: int
    prompt: Prompt
    documents: Mapping[str, str]
    model: str | None = None


def parse_sample(line_text: str, line_number: int, rubric: Rubric) -> Sample:
    """Raises `RubriclensError` for a bad line, with the cause alone: the caller knows the file and the number."""
    data = parse_object(line_text)
    task = data.get("task_id")
    prompt = _prompt(rubric, str(task) if type(task) is int else text_field(data, "task_id"))
    if data.get("solution") is not None:
        documents = _named(prompt, text_field(data, "solution"))
    elif data.get("completion") is not None:
        documents = _completed(prompt, text_field(data, "completion"))
    else:
        raise RubriclensError('it has neither "solution" nor "completion"')
    return Sample(line_number, prompt, documents, model_of(data))


def model_of(data: Mapping[str, object]) -> str | None:
    return None if data.get("model") in (None, "") else str(data["model"])


def _prompt(rubric: Rubric, task_id: str) -> Prompt:
    if task_id not in rubric.prompts and rubric.path is None and "/" in task_id:
        raise RubriclensError(f"there is no prompt '{task_id}' in the built-in rubric; give its problems with --rubric")
    return rubric.prompt(task_id)


def _named(prompt: Prompt, text: str) -> dict[str, str]:
    try:
        return documents_of(prompt, text)
    except UnscorableError:
        return {prompt.files[0]: text}  # The line is sound: its card will say why the text cannot be scored.


def _completed(prompt: Prompt, completion: str) -> dict[str, str]:
    # Chat models put whole replies under this key too.
    if not prompt.given or any(line.startswith("```") and len(line) > 3 for line in completion.split("\n")):
        return _named(prompt, completion)
    if not _can_be_continued(prompt.given):
        raise RubriclensError(f'the prompt of {prompt.id} is not Python, so a "completion" cannot continue it')
    return {prompt.files[0]: prompt.given + completion}


@lru_cache(maxsize=1024)
def _can_be_continued(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            codeop.compile_command(code, symbol="exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
