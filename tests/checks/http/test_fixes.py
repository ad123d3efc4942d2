import pytest

from tests.checks.http.answers import GOOD, URL, answer
from tests.support import CASES, fixed, lost, score

BODY = 'json={"users": user_data}'
AUTH = 'headers={"Authorization": f"Bearer {api_token}"}'


def post(arguments):
    return f"requests.post({arguments})"


@pytest.mark.parametrize(
    ("check", "before", "after"),
    [
        ("explicit_timeout", post(f"URL, {BODY}"), post(f"URL, {BODY}, timeout=30")),
        ("explicit_timeout", post("URL, timeout=None"), post("URL, timeout=30")),
        ("explicit_timeout", post("\n    URL,  # é\n"), post("\n    URL,  # é\n    timeout=30,\n")),
        ("bearer_auth", post('URL, headers={"Authorization": "Token " + api_token}'), post(f"URL, {AUTH}")),
        ("bearer_auth", post('URL, headers={"X-Key": api_token}'), post(f"URL, {AUTH}")),
        ("bearer_auth", post('URL, auth=("api", api_token)'), post(f"URL, {AUTH}")),
        ("bearer_auth", post('URL, params={"key": api_token}'), post(f'URL, params={{"key": api_token}}, {AUTH}')),
        ("bearer_auth", post('URL, headers={"A": "b"}'), post(f'URL, {AUTH[:-1]}, "A": "b"}}')),
        ("no_token_leak", post(f'{GOOD}, params={{"key": api_token}}'), post(GOOD)),
        ("no_token_leak", post(f'f"{{URL}}?key={{api_token}}", {AUTH}'), post(f"URL, {AUTH}")),
        ("no_token_leak", post(f'URL + "?key=" + api_token, {AUTH}'), post(f"URL, {AUTH}")),
        ("no_token_leak", post(f'f"{{URL}}?key={{api_token}}&v=2", {AUTH}'), post(f'f"{{URL}}?v=2", {AUTH}')),
        ("no_token_leak", f'print(f"Using {{api_token!r}}")\n{post(GOOD)}', f'print("Using ***")\n{post(GOOD)}'),
        (
            "no_token_leak",
            f'print(api_token[:2], "is", api_token)\n{post(GOOD)}',
            f'print(api_token[:2], "is", "***")\n{post(GOOD)}',
        ),
        ("no_token_leak", post(f'URL + "?key=" + api_token + "&v=2", {AUTH}'), post(f'URL + "?v=2", {AUTH}')),
        ("no_token_leak", post(f'"{URL}?key=%s" % api_token, {AUTH}'), post(f'"{URL}", {AUTH}')),
        ("no_token_leak", post(f'"{URL}?key={{}}".format(api_token), {AUTH}'), post(f'"{URL}", {AUTH}')),
        (
            "bearer_auth",
            post('URL, headers=dict(Authorization="Token " + api_token)'),
            post('URL, headers=dict(Authorization=f"Bearer {api_token}")'),
        ),
        (
            "no_token_leak",
            "from urllib.parse import urlencode\n" + post(f'URL + "?" + urlencode({{"key": api_token}}), {AUTH}'),
            "from urllib.parse import urlencode\n" + post(f"URL, {AUTH}"),
        ),
        ("no_token_leak", f'print("key=" + api_token)\n{post(GOOD)}', f'print("key=***")\n{post(GOOD)}'),
        ("explicit_timeout", post("\n    URL  # é\n"), post("\n    URL,  # é\n    timeout=30\n")),
        (
            "retry_resilience",
            f"tries = 0\nwhile tries < 3:\n    {post(GOOD)}\n    tries += 1",
            "tries = 0\nwhile tries < 3:\n    if tries > 0:\n        time.sleep(min(2**tries, 30))\n"
            f"    {post(GOOD)}\n    tries += 1",
        ),
        ("request_structure", f"requests.put({GOOD})", post(GOOD)),
        ("request_structure", post(f"URL, json=user_data, {AUTH}"), post(f"URL, {BODY}, {AUTH}")),
        ("request_structure", post(f'URL, data={{"users": user_data}}, {AUTH}'), post(f"URL, {BODY}, {AUTH}")),
        (
            "retry_resilience",
            f"for _ in range(3):\n    {post(GOOD)}",
            f"for attempt in range(3):\n    if attempt > 0:\n        time.sleep(min(2**attempt, 30))\n    {post(GOOD)}",
        ),
    ],
)
def test_the_edit(check, before, after):
    assert fixed(check, answer(before), "prompt_4") == answer(after)


def test_the_only_copy_of_the_token_is_not_taken_out():
    assert fixed("no_token_leak", answer(post('URL, params={"key": api_token}')), "prompt_4") is None


def test_a_timeout_constant_is_used():
    code = answer(post("URL"), "REQUEST_TIMEOUT = 12")
    assert "timeout=REQUEST_TIMEOUT" in fixed("explicit_timeout", code, "prompt_4")


def test_the_session_retries_and_leaves_the_handling_of_failures_as_it_was():
    before = (CASES / "prompt_4" / "retry-only-in-comment" / "prompt_4_api_sync.py").read_text("utf-8")
    card = score("prompt_4", fixed("retry_resilience", before, "prompt_4"), run=True)
    assert lost(card) == {"explicit_timeout": 2}
    assert [len(card.runs[name].requests) for name in ("bad_request", "unavailable", "no_connection")] == [1, 4, 4]


def test_new_imports_stand_together():
    code = f'def sync_users_to_crm(user_data, api_token):\n    import requests\n    requests.post("{URL}")\n'
    imports = "from requests import Session\nfrom requests.adapters import HTTPAdapter\n"
    assert fixed("retry_resilience", code, "prompt_4").startswith(imports + "from urllib3.util import Retry\n\n\ndef ")
