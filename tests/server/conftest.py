import shutil

import pytest
import pytest_asyncio

from tests.server.client import started
from tests.support import CASES, EXAMPLES


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_editor():
    """Starting a server is slow, so most tests share this one. It calls itself our own client."""
    async with started(options={"client": "rubriclens"}) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="session")
async def editor(shared_editor, tmp_path):
    """The shared editor, with `tmp_path` as its one workspace folder."""
    folder = {"uri": tmp_path.as_uri(), "name": "workspace"}
    shared_editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [folder], "removed": []})
    await shared_editor.configure()
    yield shared_editor
    for uri in list(shared_editor.texts):
        await shared_editor.close(uri)
    shared_editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": [folder]})
    for record in (shared_editor.cards, shared_editor.lost_cards, shared_editor.client.messages):
        record.clear()


@pytest.fixture
def rubric(tmp_path):
    """The slugify example's rubric, in the workspace."""
    shutil.copytree(EXAMPLES / "slugify", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("answers"))
    return tmp_path / "rubriclens.yaml"


@pytest.fixture
def answer(rubric):
    """Where an answer to slugify goes. The file does not exist yet."""
    (rubric.parent / "model").mkdir()
    return rubric.parent / "model" / "slugify.py"


@pytest.fixture
def case(tmp_path):
    """Copy a labelled case to a folder of the workspace, and return its files: YAML before JSON."""

    def copy(name, folder="model"):
        (tmp_path / folder).mkdir(exist_ok=True, parents=True)
        return [
            tmp_path / shutil.copy(file, tmp_path / folder) for file in sorted(CASES.glob(f"{name}/prompt_*"))[::-1]
        ]

    return copy
