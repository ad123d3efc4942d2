"""Resource limits, on Linux and macOS. The parent's watchdog is stricter about time; these hold without it."""

from __future__ import annotations

import resource
from collections.abc import Mapping
from contextlib import suppress

NAME = "resource limits"
_MOST_DESCRIPTORS = 256


def limit_resources(limits: Mapping[str, int]) -> None:
    _lower(resource.RLIMIT_CPU, limits["cpu"])
    _lower(resource.RLIMIT_FSIZE, limits["disk"])
    _lower(resource.RLIMIT_NOFILE, _MOST_DESCRIPTORS)
    # One byte, unlike none, also keeps Linux from piping a dump to a crash reporter.
    _lower(resource.RLIMIT_CORE, 1)
    # macOS refuses this one, so there the watchdog looks at memory.
    with suppress(ValueError):
        _lower(resource.RLIMIT_AS, limits["memory"])


def _lower(limit: int, value: int) -> None:
    hard = resource.getrlimit(limit)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(limit, (value, value))
