"""Real VS Code, served to a browser by code-server, with the packaged extension installed."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

PATIENCE_SECONDS = 90
USER_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def wait_for(condition, pause=time.sleep):
    """Return the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        pause(0.2)
    return value


class CodeServer:
    """Keeps all its state under `home`."""

    def __init__(self, home, extensions):
        prefix = Path(os.environ["RUBRICLENS_EDITORS"])
        self.home = home
        self._process = None
        # The `code-server` wrapper would take the Node on PATH, which may be too old for the extension host.
        self._command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js"]
        self._command += ["--user-data-dir", home / "data", "--extensions-dir", extensions]
        folders = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
        # With VSCODE_CLI set, the editor keeps this environment, and does not ask a login shell for one.
        self._environment = {**os.environ, **folders, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}

    def install(self, vsix):
        subprocess.run([*self._command, "--install-extension", vsix], env=self._environment, check=True)

    def configure(self, settings):
        """Write the user's own settings. code-server reads them only when a window opens."""
        path = self.home / "data/User/settings.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(USER_SETTINGS | settings))

    @contextmanager
    def serving(self, *, trusted, environment):
        """Yield the editor's address."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        options = ["--bind-addr", address, "--auth", "none", *["--disable-workspace-trust"] * trusted]
        options += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
        with (self.home / "code-server.log").open("w") as log:
            self._process = subprocess.Popen(
                [*self._command, *options],
                env=self._environment | environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            wait_for(lambda: _answers(f"http://{address}/healthz"))
            yield f"http://{address}"
        finally:
            os.killpg(self._process.pid, signal.SIGTERM)
            self._process.wait()
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def language_servers(self):
        """Return the process ids of the language servers that this editor has started."""
        return [pid for pid, command in _processes_in(self._process.pid) if b"python/launch.py" in command]

    def extension_log(self):
        return "".join(path.read_text() for path in self.home.glob("data/logs/**/rubriclens.rubriclens/*.log"))


def _answers(url):
    with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=5):
        return True
    return False


def _processes_in(group):
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(process.name)) == group:
                yield int(process.name), (process / "cmdline").read_bytes()
