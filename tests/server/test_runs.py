"""Runs: staleness, ordering, cancelling, and what is left behind."""

import asyncio
import os
import signal
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcRequestCancelled

from tests.server.answers import EVAL, GOOD, HASTY, SLOW, SPINNING, UNSAFE_LOAD
from tests.server.client import descendants, is_running, needs_proc, only, until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_run_findings_outlast_a_save_but_not_an_edit(editor, answer):
    await editor.open(answer, HASTY)
    static = editor.codes(answer)
    line = only("documentation", editor.diagnostics(answer)).range.start.line
    await editor.command("score", answer)
    await editor.save(answer)
    assert "plain_words" in editor.codes(answer)

    editor.type(answer, "\n\n" + HASTY)

    await until(lambda: not editor.card(answer).full)
    assert editor.codes(answer) == static
    assert only("documentation", editor.diagnostics(answer)).range.start.line == line + 2


async def test_a_slow_run_never_overwrites_a_newer_save(editor, answer):
    await editor.open(answer, SLOW)
    running, _ = await editor.start_running("score", answer)

    saved = await editor.save(answer, EVAL)

    assert (await running)["pending"] == 0
    assert await editor.settled(answer) == saved
    assert [(each.version, each.full) for each in editor.cards] == [(1, False), (2, False)]


async def test_a_big_file_neither_holds_up_a_save_nor_overwrites_it(editor, answer):
    other, big = answer.with_suffix(".md"), HASTY + "".join(f"value_{n} = str({n})\n" for n in range(3000))
    editor.begin_opening(answer, big)
    await editor.open(other, GOOD)
    assert editor.card(answer) is None

    assert await editor.save(answer, GOOD) == []

    await editor.save(other, big)  # This waits its turn behind the first big text.
    assert [each.version for each in editor.cards if each.uri == answer.as_uri()] == [2]


@pytest.mark.parametrize("button", [False, True], ids=["request", "progress"])
async def test_a_run_can_be_cancelled_and_the_next_one_works(editor, answer, button):
    await editor.open(answer, SPINNING)
    running, token = await editor.start_running("score", answer, msg_id="to-cancel")
    assert await editor.open(answer.with_suffix(".md"), HASTY)
    assert not running.done()

    if button:
        editor.notify("window/workDoneProgress/cancel", token=token)
    else:
        editor.notify("$/cancelRequest", id="to-cancel")

    with pytest.raises(JsonRpcRequestCancelled):
        await running
    assert [each.kind for each in editor.client.progress_reports[token]] == ["begin", "end"]
    assert not editor.card(answer).full
    editor.type(answer, GOOD)
    assert (await editor.command("score", answer))["score"] == 25


async def test_runs_asked_for_at_once_each_get_their_own_card(editor, answer):
    reply = answer.with_suffix(".md")
    await editor.open(answer, GOOD)
    await editor.open(reply, HASTY)

    cards = await asyncio.gather(editor.command("score", answer), editor.command("score", reply))

    assert [card["score"] for card in cards] == [25, 16.8]


@needs_proc
async def test_saves_and_runs_leave_no_process_or_descriptor_behind(editor, answer):
    def held():
        return len(descendants(editor.process.pid)), len(list(Path(f"/proc/{editor.process.pid}/fd").iterdir()))

    await editor.open(answer, GOOD)
    await editor.command("score", answer)
    before = held()

    for count in range(5):
        await editor.save(answer, f"{GOOD}# {count}\n")
        await editor.command("score", answer)

    await until(lambda: all(now <= then for now, then in zip(held(), before, strict=True)))


@needs_proc
async def test_cancelling_a_rubric_test_ends_its_processes(editor, rubric):
    (rubric.parent / "reference" / "slugify.py").write_text(
        GOOD.replace("    if not", "    sum(range(500_000))\n    if not")
    )
    await editor.command("score", rubric.parent / "reference" / "slugify.py")
    before = set(descendants(editor.process.pid))
    testing, token = await editor.start_running("testRubric", rubric)
    await until(lambda: len(editor.client.progress_reports[token]) > 1)
    its_own = set(descendants(editor.process.pid)) - before

    editor.notify("window/workDoneProgress/cancel", token=token)

    with pytest.raises(JsonRpcRequestCancelled):
        await testing
    assert its_own
    await until(lambda: not any(map(is_running, its_own)))


@needs_proc
async def test_killed_helpers_and_workers_are_replaced(editor, answer):
    (found,) = await editor.open(answer, UNSAFE_LOAD)
    first = (await editor.command("score", answer))["score"], await editor.actions(answer, found.range)
    children = descendants(editor.process.pid)

    for child in children:
        os.kill(child, signal.SIGKILL)
    await until(lambda: not any(map(is_running, children)))

    assert ((await editor.command("score", answer))["score"], await editor.actions(answer, found.range)) == first
