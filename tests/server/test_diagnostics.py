"""Opening, saving and scoring answers."""

import pytest
from lsprotocol.types import DiagnosticSeverity as Severity

from tests.server.answers import EVAL, GOOD, HASTY, WRONG
from tests.server.client import loss, only, points, underlined, until
from tests.support import CASES

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(
    "name",
    [
        "prompt_1/crashes",
        "prompt_1/one-of-each-slow-habit",
        "prompt_2/json-everything-quoted",
        "prompt_2/json-missing",
        "prompt_2/yaml-still-broken",
        "prompt_3/crash-on-null-email",
        "prompt_3/wrong-function-name",
        "prompt_4/token-in-log",
        "prompt_4/void-stub",
    ],
)
async def test_diagnostics_add_up_to_what_the_card_lost(editor, case, name):
    files = case(name)
    for step in (editor.open, editor.save):
        editor.cards.clear()
        await step(files[0])
        static = editor.card(files[0])
        assert (static.version, static.full, static.card.containment, static.card.unscored) == (1, False, None, None)
        assert loss(static.card._asdict()) == points(*map(editor.diagnostics, files))

    card = await editor.command("score", files[0])

    assert card["pending"] == 0
    assert card["score"] < 25
    assert loss(card) == points(*map(editor.diagnostics, files))
    assert editor.card(files[0]).full


async def test_a_diagnostic_gives_its_check_cost_and_tier(editor, answer):
    await editor.open(answer, HASTY)
    await editor.command("score", answer)

    signature = only("correct_signature", editor.diagnostics(answer))
    assert signature.message.startswith("−2 Structure: ")
    assert (signature.source, signature.severity, signature.data["points"]) == ("rubriclens", Severity.Warning, 2)
    assert only("documentation", editor.diagnostics(answer)).severity == Severity.Information


async def test_a_gate_is_one_error_with_all_its_points(editor, answer):
    (error,) = await editor.open(answer, GOOD.replace("-> str:", "-> str"))

    assert (error.severity, error.data["points"], error.range.start.line) == (Severity.Error, 25, 3)


async def test_a_crash_is_shown_on_its_line_in_the_unsaved_text(editor, answer):
    answer.write_text(GOOD)
    await editor.open(answer)
    editor.type(answer, GOOD.replace("text.lower()", "text.lowercase()"))

    card = await editor.command("score", answer)

    crashes = [each for each in editor.diagnostics(answer) if "AttributeError" in each.message]
    assert {(each.severity, each.range.start.line) for each in crashes} == {(Severity.Error, 7)}
    assert card["scenarios"]


async def test_a_finding_points_at_its_partner(editor, case):
    (file,) = case("prompt_3/repeated-block")

    partnered = [each for each in await editor.open(file) if each.related_information]

    assert partnered
    for each in partnered:
        assert each.related_information[0].location.uri == file.as_uri()
        assert each.related_information[0].location.range != each.range


async def test_saving_one_config_file_updates_the_other(editor, case):
    yaml_file, json_file = case("prompt_2/json-one-quoted-number")
    await editor.open(yaml_file)
    assert await editor.open(json_file)
    before = editor.card(yaml_file).card.score

    await editor.save(json_file, (CASES / "prompt_2/clean-level-lists" / json_file.name).read_text())

    assert editor.card(yaml_file).card.score == editor.card(json_file).card.score > before


async def test_an_answer_may_exist_only_in_the_editor(editor, tmp_path):
    files = sorted((CASES / "prompt_2" / "clean-level-lists").glob("prompt_*"))
    for file in files:
        await editor.open(tmp_path / "new" / file.name, file.read_text())

    assert [editor.card(tmp_path / "new" / file.name).card.score for file in files] == [25, 25]


async def test_a_closed_sibling_shows_its_findings_until_the_answer_is_closed(editor, case):
    yaml_file, json_file = case("prompt_2/json-minified")
    await editor.open(yaml_file)
    assert editor.diagnostics(json_file)

    await editor.close(yaml_file)

    assert editor.diagnostics(json_file) == []


async def test_a_sibling_that_appears_on_disk_is_noticed(editor, case):
    yaml_file, json_file = case("prompt_2/clean-level-lists")
    text = json_file.read_text()
    json_file.unlink()
    assert await editor.open(yaml_file)
    assert (await editor.command("card", yaml_file))["files"][json_file.name] == yaml_file.as_uri()

    json_file.write_text(text)
    editor.changed_on_disk(json_file)

    await until(lambda: editor.card(yaml_file).card.score == 25)


async def test_a_reply_has_its_findings_inside_its_code_block(editor, answer):
    reply, text = answer.with_suffix(".md"), f"Here you go:\n\n```python\n{EVAL}```\n\nEnjoy.\n"
    (in_code,) = await editor.open(answer, EVAL)

    (in_reply,) = await editor.open(reply, text)

    assert underlined(text, in_reply.range) == underlined(EVAL, in_code.range) == "eval(text)"
    assert in_reply.message == in_code.message
    assert in_reply.code in await editor.hover(reply, in_reply.range.start.line, in_reply.range.start.character)


@pytest.mark.parametrize("name", ["helpers.py", "README.md", "settings.json", "log.jsonl"])
async def test_a_file_that_is_no_answer_gets_nothing(editor, tmp_path, name):
    assert await editor.open(tmp_path / name, '{"level": eval(input())}\n') == []
    assert not await editor.about("codeLens", tmp_path / name)
    assert not editor.cards
    assert (await editor.refusal("score", tmp_path / name)).data == {"reason": "no_prompt"}


@pytest.mark.parametrize("text", ["x = 1\n" * 200_000, "\0\1\2binary"], ids=["big", "binary"])
async def test_an_answer_that_cannot_be_scored_says_so_and_loses_nothing(editor, answer, text):
    (notice,) = await editor.open(answer, text)

    assert (notice.code, notice.data["points"]) == ("unscored", 0)
    assert (await editor.command("score", answer))["pending"] == 25
    assert await editor.save(answer, GOOD) == []


async def test_a_file_that_is_not_open_is_scored_from_disk(editor, answer):
    answer.write_text(WRONG)

    card = await editor.command("score", answer)

    assert card["score"] < 25
    assert editor.card(answer).version is None
    assert editor.diagnostics(answer) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "missing a required argument"),
        ([7], "must be a string"),
        (["file:///nowhere/prompt_1_solution.py"], "neither open nor a file"),
        (["untitled:x", {"prompt": "prompt_9"}], "no prompt 'prompt_9'"),
    ],
)
async def test_a_wrong_call_gets_one_clear_line(editor, arguments, cause):
    message = (await editor.refusal("score", *arguments)).message

    assert cause in message
    assert "\n" not in message
