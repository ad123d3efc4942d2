"""Hears every log record, at any level, while handlers get only what the answer's own configuration lets through."""

from __future__ import annotations

import logging
import sys
from logging import Logger, LogRecord

from ..raising import began_in_answer, causes
from ..values import text_of
from ..witness import Witness, module_of


def watch_logs(witness: Witness) -> None:
    is_enabled, handle, call_handlers = Logger.isEnabledFor, Logger.handle, Logger.callHandlers

    def seems_enabled(logger: Logger, level: int) -> bool:
        caller = sys._getframe(1)
        return module_of(caller) == "logging" or witness.owns(caller) or is_enabled(logger, level)

    def handle_even_if_disabled(logger: Logger, record: LogRecord) -> None:
        if logger.disabled:
            _hear(record, witness)
        handle(logger, record)

    def call_handlers_if_enabled(logger: Logger, record: LogRecord) -> None:
        try:
            if is_enabled(logger, record.levelno):
                call_handlers(logger, record)
        finally:
            # Last, so that a filter that masks a secret has had its turn.
            _hear(record, witness)

    Logger.isEnabledFor = seems_enabled  # type: ignore[method-assign, assignment]
    Logger.handle = handle_even_if_disabled  # type: ignore[method-assign, assignment]
    Logger.callHandlers = call_handlers_if_enabled  # type: ignore[method-assign, assignment]


def _hear(record: LogRecord, witness: Witness) -> None:
    line = witness.line()
    try:
        text = record.getMessage()
    except Exception:
        text = text_of(record.msg)
    witness.say("log", text, line, by_answer=witness.is_speaking(through=logging.__name__))
    error = record.exc_info[1] if isinstance(record.exc_info, tuple) else None
    for logged in (error, *causes(error)) if isinstance(error, BaseException) else ():
        witness.say("log", text_of(logged), line, by_answer=began_in_answer(logged, witness))
