"""Quick fixes as code actions."""

import json
import re

import pytest
import yaml
from lsprotocol import types

from tests.server.answers import GOOD, GROWING, UNSAFE_LOAD
from tests.server.client import only, stretch

pytestmark = pytest.mark.asyncio(loop_scope="session")


def promised(action):
    return float(re.search(r"\(\+([\d.]+)\)$", action.title)[1])


async def gain_from(editor, place, action):
    """Apply an action, and return what the most that can be earned has risen by."""
    await editor.save(place)
    before = editor.card(place).card
    await editor.save(place, editor.edited(action.edit)[place.as_uri()])
    after = editor.card(place).card
    return pytest.approx(after.score + after.pending - before.score - before.pending, abs=0.01)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".py", UNSAFE_LOAD),
        (".py", UNSAFE_LOAD.replace("words = ", 'mark = "😀"; words = ').replace("\n", "\r\n")),
        (".md", "1. Like so:\n\n   ```python\n" + re.sub(r"(?m)^(?=.)", "   ", UNSAFE_LOAD) + "   ```\n"),
    ],
    ids=["plain", "CRLF and emoji", "reply"],
)
async def test_a_quick_fix_wins_what_its_title_says(editor, answer, suffix, text):
    file = answer.with_suffix(suffix)
    (found,) = await editor.open(file, text)

    (action,) = await editor.actions(file, found.range)

    assert (action.kind, [each.code for each in action.diagnostics]) == ("quickfix", [found.code])
    assert promised(action) == await gain_from(editor, file, action)
    assert editor.texts[file.as_uri()] == text.replace("load(text, Loader=yaml.Loader)", "safe_load(text)")


async def test_a_fix_is_for_the_text_as_it_is_now(editor, answer):
    await editor.open(answer, GOOD)
    editor.type(answer, "\n\n" + UNSAFE_LOAD)

    (action,) = await editor.actions(answer, stretch(7, 0, 7, 0))

    assert action.edit.document_changes[0].text_document.version == 2
    assert "safe_load" in editor.edited(action.edit)[answer.as_uri()]
    assert not await editor.actions(answer, stretch(5, 0, 5, 0))


async def test_an_unsafe_fix_is_labelled_and_left_out_of_fix_all(editor, answer):
    found = (await editor.open(answer, 'API_TOKEN = "q8Zr2LmX0vT7yB4nK1sD"\n' + GOOD))[0]

    (action,) = await editor.actions(answer, found.range)

    assert "[unsafe: " in action.title
    assert not action.is_preferred
    assert not await editor.actions(answer, found.range, only=["source.fixAll"])


@pytest.mark.parametrize("kind", ["source", "source.fixAll", "source.fixAll.rubriclens"])
async def test_fix_all_touches_only_what_it_changes(editor, answer, kind):
    await editor.open(answer, GROWING.replace("\n", "\r\n"))

    (action,) = await editor.actions(answer, stretch(0, 0, 0, 0), only=[kind])

    assert action.kind == "source.fixAll.rubriclens"
    assert min(edit.range.start.line for edit in action.edit.document_changes[0].edits) >= 2
    assert promised(action) == await gain_from(editor, answer, action)
    assert "\n" not in editor.texts[answer.as_uri()].replace("\r\n", "")
    assert not await editor.actions(answer, stretch(0, 0, 0, 0), only=[kind])


async def test_a_fix_can_create_the_absent_file(editor, case):
    (yaml_file,) = case("prompt_2/json-missing")
    json_uri = yaml_file.with_name("prompt_2_config.json").as_uri()
    found = (await editor.open(yaml_file))[0]

    action = (await editor.actions(yaml_file, found.range))[0]

    assert action.edit.document_changes[0] == types.CreateFile(json_uri)
    assert json.loads(editor.edited(action.edit)[json_uri]) == yaml.safe_load(yaml_file.read_text())


async def test_selected_lines_can_be_extracted_from_a_long_function(editor, answer):
    steps = "".join(f'    text = text.replace("<{"x" * count}>", " ")\n' for count in range(1, 19))
    text = GOOD.replace("    return ", steps + "    return ")
    only("long_function", await editor.open(answer, text))

    (action,) = await editor.actions(answer, stretch(7, 0, 16, 0))

    assert promised(action) == await gain_from(editor, answer, action)
    assert "long_function" not in editor.codes(answer)


async def test_the_card_can_ask_for_the_fixes_of_one_finding(editor, answer):
    await editor.open(answer, UNSAFE_LOAD)
    (finding,) = (each for each in (await editor.command("card", answer))["card"]["findings"] if each["points"])

    (fix,) = await editor.command("fixes", answer, finding)

    assert fix["gain"] == finding["points"]
    assert "safe_load" in editor.edited(fix["edit"])[answer.as_uri()]
    assert await editor.command("fixes", answer, {**finding, "check": "documentation"}) == []
