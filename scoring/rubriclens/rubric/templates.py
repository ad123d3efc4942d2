"""The files that `rubriclens new` writes, by their paths in the new folder."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from rubriclens.inputs.naming import file_stem
from rubriclens.rubric.loading import BUILTIN, RUBRIC_FILE
from rubriclens.rubric.model import Prompt

TASKS = "tasks"
_STARTER = BUILTIN.with_name("starter")
_STARTER_FILES = (RUBRIC_FILE, "checks.py", "reference/initials.py")
_LANGUAGES = {".py": "python", ".yaml": "yaml", ".yml": "yaml", ".json": "json"}


def starter_files() -> dict[str, str]:
    return {name: (_STARTER / name).read_text("utf-8") for name in _STARTER_FILES}


def task_path(prompt: Prompt) -> str:
    return f"{TASKS}/{file_stem(prompt.id)}/task.md"


def task_files(prompt: Prompt) -> dict[str, str]:
    """Return the task, with its inputs quoted so that it can be pasted whole, and the inputs as files too."""
    task = _fenced("", prompt.task, "python") if prompt.given else prompt.task.strip() or prompt.title
    quoted = [_fenced(f"`{name}`:\n\n", text, _language(name)) for name, text in prompt.inputs.items()]
    inputs = {f"{TASKS}/{file_stem(prompt.id)}/inputs/{name}": text for name, text in prompt.inputs.items()}
    return {task_path(prompt): "\n\n".join([task, *quoted]) + "\n", **inputs}


def _language(name: str) -> str:
    return _LANGUAGES.get(PurePosixPath(name).suffix.lower(), "")


def _fenced(heading: str, text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{heading}{fence}{language}\n" + text.strip("\n") + f"\n{fence}"
