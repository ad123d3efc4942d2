"""The least editor that can time the server. A full client would add its own parsing to every figure."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, Self

Message = dict[str, Any]


class Session:
    def __init__(self, folder: Path) -> None:
        command = [sys.executable, "-m", "rubriclens_lsp"]
        self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._numbers = count(1)
        self._replies: dict[int, Message] = {}
        self.pid = self._server.pid
        options = {"processId": os.getpid(), "rootUri": folder.as_uri(), "capabilities": {}}
        self.reply_to(self._request("initialize", {**options, "initializationOptions": {"client": "rubriclens"}}))
        self._send(method="initialized", params={})

    def open(self, path: Path, text: str) -> None:
        version = next(self._numbers)
        item = {"uri": path.as_uri(), "languageId": "python", "version": version, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": item})
        self._await_diagnostics(path, version)

    def save(self, path: Path, text: str) -> float:
        """Return the seconds from a save to its diagnostics. The text is made new each time, so no cache can serve."""
        version = next(self._numbers)
        document = {"uri": path.as_uri(), "version": version}
        changes = [{"text": f"{text}\nREVISION = {version}\n"}]
        start = time.perf_counter()
        self._send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})
        self._send(method="textDocument/didSave", params={"textDocument": {"uri": path.as_uri()}})
        self._await_diagnostics(path, version)
        return time.perf_counter() - start

    def begin_run(self, path: Path) -> int:
        return self._request("workspace/executeCommand", {"command": "rubriclens.score", "arguments": [path.as_uri()]})

    def run(self, path: Path, text: str) -> float:
        """Return the seconds that the full card of a text never seen before takes."""
        self.save(path, text)
        start = time.perf_counter()
        card = self.reply_to(self.begin_run(path))
        if card["pending"]:
            raise RuntimeError(f"{path.name} was not run: {card['unscored']}")
        return time.perf_counter() - start

    def has_replied(self, number: int) -> bool:
        return number in self._replies

    def reply_to(self, number: int) -> Any:
        if number not in self._replies:
            self._read_until(lambda _: number in self._replies)
        return self._replies.pop(number)["result"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.reply_to(self._request("shutdown", None))
        self._send(method="exit")
        self._server.communicate()

    def _await_diagnostics(self, path: Path, version: int) -> None:
        wanted = ("textDocument/publishDiagnostics", path.as_uri(), version)
        self._read_until(lambda got: (got.get("method"), *map(got.get("params", {}).get, ("uri", "version"))) == wanted)

    def _request(self, method: str, params: Message | None) -> int:
        self._send(id=(number := next(self._numbers)), method=method, params=params)
        return number

    def _send(self, **message: Any) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _read_until(self, is_wanted: Callable[[Message], bool]) -> None:
        assert self._server.stdout
        while True:
            headers = dict(line.split(b":", 1) for line in iter(self._server.stdout.readline, b"\r\n"))
            message = json.loads(self._server.stdout.read(int(headers[b"Content-Length"])))
            if "method" not in message:
                self._replies[message["id"]] = message
            if is_wanted(message):
                return
