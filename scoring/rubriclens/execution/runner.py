"""The parent's side of a run."""

from __future__ import annotations

from collections.abc import Mapping
from threading import Event
from typing import Self

from rubriclens.errors import UnscorableError
from rubriclens.execution.model import Program, Run, Scenario


class RunCancelledError(UnscorableError):
    """The caller stopped the run."""


class Runner:
    """Runs answers from a warm worker, which starts on first use. One run at a time; other threads wait their turn."""

    def __init__(self, python: str | None = None, *, allow_uncontained: bool = False) -> None:
        self._python = python
        self._allow_uncontained = allow_uncontained

    def start(self) -> None:
        """Let the worker warm up, without waiting for it."""

    def run(self, program: Program, scenarios: Mapping[str, Scenario], cancel: Event | None = None) -> dict[str, Run]:
        """Raises `UncontainedError`, `RunCancelledError` once `cancel` is set, or another `UnscorableError`."""
        raise UnscorableError("no worker")

    def close(self) -> None:
        """End the worker and all that it started. A later run starts a new one."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
