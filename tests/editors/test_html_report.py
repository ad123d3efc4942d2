"""The HTML report, in Chromium."""

import re
import shutil

from playwright.sync_api import expect

from tests.support import FLAWED, rubriclens, write_lines

NAME = "<img src=x onerror=alert(1)>"
CODE = "def transform_and_enrich_users(user_list):\n    return eval('</script><b>{}</b>')\n"


def test_from_the_ranking_down_to_a_line_among_thousands_of_samples(browser, tmp_path):
    rows = [{"task_id": "prompt_3", "model": NAME, "solution": CODE.format(number)} for number in range(2000)]
    shutil.copytree(FLAWED, tmp_path / "flawed")
    rubriclens("score", "flawed", "--out", "results", cwd=tmp_path)
    rubriclens(
        "score", "flawed", write_lines(tmp_path / "many.jsonl", *rows), "--static", "--out", "results", cwd=tmp_path
    )
    page = browser.new_page()
    troubles, requests = [], []
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(max(tmp_path.glob("results/*/report.html")).as_uri())

    expect(page.locator("#ranking tbody th")).to_have_text(["flawed", NAME])
    expect(page.locator("#trend circle")).to_have_count(3)
    expect(page.locator("#count")).to_contain_text("2004 of 2004")
    expect(page.locator("#list li")).to_have_count(50)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#page")).to_have_text("2 of 41")
    expect(page.locator("#answer .marked").last).to_have_text(re.compile(r"eval\('</script><b>[1-9]\d</b>'\)"))
    expect(page.locator("img, b")).to_have_count(0)

    page.get_by_role("link", name="explicit_timeout").click()
    expect(page.locator("#list li")).to_have_count(1)
    expect(page.locator("#answer .note", has_text="−2 Security · explicit_timeout")).to_be_visible()
    assert (troubles, requests) == ([], [page.url.partition("#")[0]])
    page.close()
