"""Finds checks by their file names, and imports each only when a rubric uses it."""

from functools import cache
from importlib import import_module
from pathlib import Path

from rubriclens.checks._check import Check, Recogniser

_RECOGNITION = "recognition"


@cache
def _folders_by_name() -> dict[str, str]:
    return {path.stem: path.parent.name for path in sorted(Path(__file__).parent.glob("[a-z]*/[a-z]*.py"))}


def _load(name: str) -> object:
    return getattr(import_module(f"rubriclens.checks.{_folders_by_name()[name]}.{name}"), name)


def check_ids() -> list[str]:
    return [name for name, folder in _folders_by_name().items() if folder != _RECOGNITION]


@cache
def find_check(check_id: str) -> Check | None:
    found = _load(check_id) if check_id in _folders_by_name() else None
    return found if isinstance(found, Check) else None


@cache
def recognitions() -> tuple[Recogniser, ...]:
    found = (_load(name) for name, folder in _folders_by_name().items() if folder == _RECOGNITION)
    return tuple(each for each in found if isinstance(each, Recogniser))
