"""Temporary files that exist only so that the editor can show them: cards, reports, and samples as code."""

import re
import shutil
import tempfile
from collections import deque
from collections.abc import Mapping
from itertools import count
from pathlib import Path

_KEPT_FOLDERS = 100


class Scratch:
    def __init__(self) -> None:
        self._root: Path | None = None
        self._numbers = count(1)
        self._folders: deque[Path] = deque()

    def write(self, label: str, files: Mapping[str, str]) -> Path:
        """Put files in a new folder, and return it. A new name each time keeps editors from showing an old copy."""
        if self._root is None or not self._root.is_dir():
            self._root = Path(tempfile.mkdtemp(prefix="rubriclens-editor-")).resolve()
        folder = self._root / str(next(self._numbers)) / re.sub(r"[^\w-]+", "-", label)[-80:]
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / Path(name).name).write_bytes(text.encode("utf-8", "replace"))
        self._folders.append(folder.parent)
        if len(self._folders) > _KEPT_FOLDERS:
            shutil.rmtree(self._folders.popleft(), ignore_errors=True)
        return folder

    def close(self) -> None:
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)
