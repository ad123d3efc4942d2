"""Fixtures for the tests in VS Code. They need `$RUBRICLENS_EDITORS`, Chromium, and a packaged extension."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.editors.answers import lay_out
from tests.editors.code_server import CodeServer


@pytest.fixture(scope="session")
def vsix():
    path = Path(__file__).parents[2] / "vscode-extension/rubriclens.vsix"
    assert path.is_file(), "Build the extension first: cd vscode-extension && npm ci && npm run package"
    return path


@pytest.fixture(scope="session")
def start_vscode(vsix, tmp_path_factory):
    """Return a context manager that opens a window on a new workspace, as a new user."""
    from tests.editors.window import open_window  # The other editors' tests do without Playwright.

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "Chromium must be on PATH"
    assert "RUBRICLENS_EDITORS" in os.environ, "Set RUBRICLENS_EDITORS to the prefix that holds code-server"
    extensions = tmp_path_factory.mktemp("extensions")
    CodeServer(tmp_path_factory.mktemp("installer"), extensions).install(vsix)

    @contextmanager
    def start(files, *, trusted=True, environment=None, prepare=None):
        workspace = lay_out(tmp_path_factory.mktemp("workspace"), files)
        if prepare:
            prepare(workspace)
        editor = CodeServer(tmp_path_factory.mktemp("user"), extensions)
        editor.configure({})
        with (
            editor.serving(trusted=trusted, environment=environment or {}) as address,
            open_window(editor, address, workspace, chromium) as window,
        ):
            yield window

    return start
