"""Remembers what the answer last gave an author's test, since a failed `assert` does not say."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from .values import encode

_UNCHANGING = (str, int, float, bool, type(None))

_last: list[tuple[tuple[object, ...] | None, object]] = []


def watched(function: Any) -> Any:
    """A test may ask what kind of thing it was given, so only a plain function is wrapped."""
    if not inspect.isfunction(function) or inspect.isgeneratorfunction(function):
        return function
    plain: Callable[..., object] = function

    @wraps(plain)
    def call(*args: object, **kwargs: object) -> object:
        _last.clear()
        result = plain(*args, **kwargs)
        _last[:] = [(None if kwargs else args, result)]
        return result

    return call


def last_call() -> dict[str, object] | None:
    """Return the result, and the arguments unless the call could have changed them."""
    for args, result in _last:
        is_known = args is not None and all(type(each) in _UNCHANGING for each in args)
        return {"args": encode(args if is_known else None), "result": encode(result)}
    return None
