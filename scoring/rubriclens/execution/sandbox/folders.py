"""A scenario's folder: its layout, and its removal whatever an answer did to it."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from itertools import count

NAME_START = "rubriclens-run-"
SCRATCH, STDIN, STDOUT, STDERR = "scratch", "stdin", "stdout", "stderr"

_STALE_SECONDS = 3600


def remove_folder(folder: str) -> None:
    """Remove a tree of any depth and any permissions, following no link. Only `scratch` is the answer's."""
    lifted = count()
    pending = [folder]
    while pending:
        with suppress(OSError):
            current = pending.pop()
            for entry in _entries(current):
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry.path)
                elif current == folder:
                    pending.append(entry.path)
                else:
                    # Lifting each folder to the top keeps every path short.
                    os.chmod(entry.path, 0o700)
                    os.rename(entry.path, target := os.path.join(folder, str(next(lifted))))
                    pending.append(target)
            if current != folder:
                os.rmdir(current)
    with suppress(OSError):
        os.rmdir(folder)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(entries)
    return []


def remove_leftovers(prefix: str) -> None:
    """Remove the folders whose paths start with `prefix`, and old ones that lost both their parent and their worker."""
    for entry in _entries(os.path.dirname(prefix)):
        with suppress(OSError):
            is_a_run = entry.name.startswith(NAME_START) and entry.is_dir(follow_symlinks=False)
            if is_a_run and (entry.path.startswith(prefix) or _is_abandoned(entry.stat(follow_symlinks=False))):
                remove_folder(entry.path)


def _is_abandoned(status: os.stat_result) -> bool:
    is_ours = not hasattr(os, "getuid") or status.st_uid == os.getuid()
    return is_ours and time.time() - status.st_mtime > _STALE_SECONDS
