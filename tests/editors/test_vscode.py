"""The packaged extension in a trusted window. The tests share that window, but each has files of its own."""

import json
import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.editors.answers import CLIENT, CLIENT_FILE, CRASH_LINE, REQUEST_LINE

MARKUP = "<img src=x onerror=document.title=1><b>bold</b> [link](command:workbench.action.closeAllEditors)"
HOSTILE = CLIENT.replace("    try:", f"    print({MARKUP!r})\n    try:").replace(
    'return response.json()["job_id"]', f"raise KeyError({MARKUP!r})"
)
RUBRIC = """\
version: 1
prompts:
  double:
    title: Double a number
    files: [double.py]
    function: double(number)
    reference: reference
    total: 10
    categories:
      syntax: {checks: {file_compiles: 1, function_exists: 1}}
      execution: {checks: {doubles: {points: 6, calls: [{args: [3], returns: 6}]}}}
      quality: {checks: {documentation: 2}}
"""
SAMPLES = [{"task_id": "prompt_4", "solution": CLIENT}, {"task_id": "prompt_4", "solution": "def broken(:"}]
FILES = {
    **{f"{folder}/{CLIENT_FILE}": CLIENT for folder in ("fix", "run", "card-fix", "cancel", "crash", "a-model")},
    f"hostile/{CLIENT_FILE}": HOSTILE,
    "config/prompt_2_config_fixed.yaml": "settings: [unclosed\n",
    "reply/prompt_4.md": f"Here is the client.\n\n```python\n{CLIENT}```\n",
    "samples.jsonl": "".join(json.dumps(sample) + "\n" for sample in SAMPLES),
    "unnamed.py": CLIENT,
    "own/rubriclens.yaml": RUBRIC,
    "own/reference/double.py": 'def double(number):\n    """Return twice the number."""\n    return number * 2\n',
    "own/answer/double.py": "def double(number):\n    return number + number\n",
}


@pytest.fixture(scope="module")
def shared_window(start_vscode):
    with start_vscode(FILES) as window:
        yield window


@pytest.fixture
def window(shared_window):
    yield shared_window
    shared_window.tidy()


def test_a_save_shows_a_deduction_and_its_quick_fix_wins_the_points_back(window):
    window.open(f"fix/{CLIENT_FILE}")
    expect(window.score).to_have_text(re.compile("up to 23/25"))
    expect(window.problem("−2 Security")).to_contain_text(f"Ln {REQUEST_LINE},")

    window.insert("x = 1\n", line=4)
    window.save()
    expect(window.problem("−0.1 Maintainability")).to_contain_text("poor_naming")
    expect(window.score).to_have_text(re.compile("up to 22.9/25"))

    window.go_to(REQUEST_LINE + 1, 35)
    assert window.quick_fix(re.compile("timeout")).strip().endswith("(+2)")
    expect(window.code).to_contain_text("timeout=")
    window.save()
    expect(window.score).to_have_text(re.compile("up to 24.9/25"))
    expect(window.problem("−2 Security")).to_have_count(0)


def test_a_run_fills_the_card_whose_links_lead_to_the_code(window):
    card = window.card
    window.open(f"run/{CLIENT_FILE}")
    window.command("Rubriclens: Score This Answer")
    expect(card.locator("#grade")).to_have_text("B")
    expect(card.locator("#total")).to_have_text("21.5 / 25")
    expect(card.locator("#verdict")).to_contain_text("failed 2 core checks")
    expect(card.locator("#containment")).to_contain_text("Containment: ")
    expect(card.locator(".category")).to_have_count(7)
    expect(window.score).to_have_text(re.compile("21.5/25 B"))

    scenario = card.locator(".scenario", has_text="handle_401").first
    scenario.locator("summary").first.press("Enter")
    scenario.locator(".request summary").press("Enter")
    expect(scenario.locator(".request pre")).to_be_visible()
    expect(scenario.locator(".request pre")).to_contain_text("Authorization: Bearer")

    card.locator('[data-check="handle_401"] .facts a').click()
    expect(window.cursor).to_contain_text(f"Ln {CRASH_LINE},")
    card.locator('[data-check="explicit_timeout"] .facts a').press("Enter")
    expect(window.cursor).to_contain_text(f"Ln {REQUEST_LINE},")

    card.get_by_role("button", name="Copy as Markdown").click()
    window.wait_for(lambda: "explicit_timeout" in window.page.evaluate("navigator.clipboard.readText()"))


def test_the_card_applies_a_fix_and_says_what_changed_since_the_last_run(window):
    card = window.card
    window.open(f"card-fix/{CLIENT_FILE}")
    window.lens("Run full score").click()
    expect(card.locator("#total")).to_have_text("21.5 / 25")

    card.locator('[data-check="explicit_timeout"]').get_by_role("button", name="Apply fix").click()
    window.choose("timeout")
    expect(card.locator("#total")).to_have_text("up to 25 / 25")
    card.get_by_role("button", name="Run full score").click()
    expect(card.locator("#changes")).to_contain_text("21.5 → 23.5")
    expect(card.locator("#changes li")).to_have_text(["+2 explicit_timeout"])

    card.locator('[data-check="handle_401"] .facts a').click()
    expect(window.cursor).to_contain_text(f"Ln {CRASH_LINE},")
    window.insert("\n", line=1)
    expect(card.locator("#stale")).to_be_visible()


def test_a_run_can_be_cancelled_from_the_card(window):
    window.open(f"cancel/{CLIENT_FILE}")
    expect(window.score).to_have_text(re.compile("up to"))
    window.insert("while True: pass\n", line=2)
    window.page.keyboard.press("Control+Alt+r")
    window.card.get_by_role("button", name="Cancel").click()
    expect(window.card.get_by_role("button", name="Run full score")).to_be_visible()
    expect(window.card.locator("#containment")).to_have_text("Nothing was run.")


def test_an_answers_markup_stays_text(window):
    window.open(f"hostile/{CLIENT_FILE}")
    window.page.locator('.editor-actions [aria-label^="Score This Answer"]').click()
    expect(window.card.locator("#scenarios pre", has_text=MARKUP).first).to_be_attached()
    expect(window.card.locator("#deductions")).to_contain_text("<img src=x")
    expect(window.card.locator('img, b, a:not([href="#"])')).to_have_count(0)


def test_a_file_of_any_name_is_scored_once_its_prompt_is_chosen(window):
    window.open("unnamed.py")
    window.command("Rubriclens: Score This Answer")
    window.choose("prompt_4")
    expect(window.card.locator("#total")).to_have_text("21.5 / 25")


def test_the_submissions_view_scores_one_or_all_and_opens_an_answer(window):
    window.page.locator('.pane-header[aria-label^="Explorer Section"]').click()  # Only rows in sight exist.
    window.submissions.locator(".pane-header").click()
    rows = window.submissions.locator(".monaco-list-row")
    model = rows.filter(has_text="a-model")
    expect(model).to_contain_text("up to 23/100")

    model.hover()
    model.get_by_label("Score This Submission").click()
    expect(model).to_contain_text("21.5/100 F")
    model.click()
    rows.filter(has_text="prompt_4").click()
    expect(window.active_tab).to_contain_text(CLIENT_FILE)
    expect(window.score).to_have_text(re.compile("21.5/25 B"))

    expect(rows.filter(has_text=re.compile("^answer"))).to_contain_text("up to 8/10")
    window.command("Rubriclens: Score All Submissions")
    expect(rows.filter(has_text="up to")).to_have_count(0)
    window.submissions.locator(".pane-header").click()


def test_a_config_answer_is_scored(window):
    window.open("config/prompt_2_config_fixed.yaml")
    expect(window.score).to_have_text(re.compile("0/25 F"))
    expect(window.problem("−25")).to_be_visible()


def test_a_reply_is_marked_inside_its_code_block(window):
    window.open("reply/prompt_4.md")
    expect(window.problem("−2 Security")).to_contain_text(f"Ln {REQUEST_LINE + 3},")
    window.score.click()
    expect(window.card.locator("#origin")).to_contain_text("block")


def test_each_sample_shows_its_score_and_opens_as_code(window):
    window.open("samples.jsonl")
    expect(window.lens(" 0/25")).to_be_visible()
    window.lens("up to 23/25").click()
    expect(window.active_tab).to_contain_text(CLIENT_FILE)
    expect(window.problem("−2 Security")).to_contain_text(f"Ln {REQUEST_LINE},")


def test_a_rubric_is_tested_and_saving_it_rescores_its_answers(window):
    window.open("own/answer/double.py")
    expect(window.problem("−2 Quality")).to_be_visible()
    window.command("View: Keep Editor")

    window.open("own/rubriclens.yaml")
    window.insert(".5", line=12, column=42)
    window.save()
    expect(window.problem("10.5")).to_contain_text("Ln ")
    window.insert(".5", line=8, column=14)
    window.save()
    expect(window.problem("−2.5 Quality")).to_be_visible()

    window.command("Rubriclens: Test This Rubric")
    expect(window.card.locator("body")).to_contain_text("doubles")


def test_a_changed_setting_applies_at_once(window):
    window.open("unnamed.py")
    expect(window.score).to_be_hidden()
    window.configure({"rubriclens.prompts": {"unnamed.py": "prompt_4"}})
    expect(window.score).to_contain_text("/25")


def test_a_crashed_server_is_restarted(window):
    window.open(f"crash/{CLIENT_FILE}")
    expect(window.score).to_contain_text("/25")
    (crashed,) = window.editor.language_servers()
    os.kill(crashed, signal.SIGKILL)
    window.wait_for(lambda: set(window.editor.language_servers()) - {crashed})

    window.insert("x = 1\n", line=4)
    window.save()
    expect(window.score).to_have_text(re.compile("up to 22.9/25"))
