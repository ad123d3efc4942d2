"""A save charges what the source proves, and never more than a run does."""

import pytest

from tests.checks.http.answers import answer
from tests.support import lost, score

BODY = 'json={"users": user_data}'
AUTH = 'headers={"Authorization": "Bearer " + api_token}'
TIMED = (
    "class Timed(requests.adapters.HTTPAdapter):\n    def send(self, request, **options):\n"
    "        return super().send(request, **{**options, 'timeout': 5})"
)

PROVEN = {
    "timeout left out of kwargs": (
        "explicit_timeout",
        f"options = dict({BODY}, {AUTH})\nrequests.post(URL, **options)",
        "",
    ),
    "timeout None by default": (
        "explicit_timeout",
        "send(user_data, api_token)",
        f"def send(user_data, api_token, timeout=None):\n    requests.post(URL, {BODY}, {AUTH}, timeout=timeout)",
    ),
    "timeout set on the session": (
        "explicit_timeout",
        f"session = requests.Session()\nsession.timeout = 5\nsession.post(URL, {BODY}, {AUTH})",
        "",
    ),
    "scheme kept on self": (
        "bearer_auth",
        "Client(api_token).send(user_data)",
        "class Client:\n    def __init__(self, key):\n        self.headers = {'Authorization': 'Token %s' % key}\n"
        f"    def send(self, user_data):\n        requests.post(URL, {BODY}, headers=self.headers, timeout=5)",
    ),
    "forgotten f": (
        "bearer_auth",
        f"requests.post(URL, {BODY}, headers={{'Authorization': 'Bearer {{api_token}}'}}, timeout=5)",
        "",
    ),
    "method by alias": ("request_structure", "send(GOOD)", "from requests import patch as send"),
    "form": ("request_structure", f"requests.post(URL, data={{'users': user_data}}, {AUTH}, timeout=5)", ""),
    "token logged after a guard": (
        "no_token_leak",
        "if not isinstance(user_data, list):\n    return None\nlogging.debug('%s', api_token)\nrequests.post(GOOD)",
        "",
    ),
    "token in a handler": (
        "no_token_leak",
        "try:\n    requests.post(GOOD).raise_for_status()\nexcept requests.HTTPError:\n    print(api_token)",
        "",
    ),
    "token returned": ("no_token_leak", "requests.post(GOOD)\nreturn {'token': api_token}", ""),
    "session made but not used": ("retry_resilience", "requests.Session()\nrequests.post(GOOD)", ""),
    "loop that never repeats": ("retry_resilience", "for _ in range(3):\n    return requests.post(GOOD)", ""),
    "retries in a helper that nothing calls": (
        "retry_resilience",
        "requests.post(GOOD)",
        "def again(url):\n    while not requests.Session().get(url, timeout=5):\n        time.sleep(1)",
    ),
    "a table of handlers": (
        "retry_resilience",
        "reply = requests.post(GOOD)\n{400: lambda got: print('bad')}.get(reply.status_code, other)(reply)",
        "def other(reply):\n    logging.error('%s', reply.request.url)",
    ),
    "only a timeout is retried": (
        "retry_resilience",
        "for _ in range(3):\n    try:\n        return requests.post(GOOD)\n"
        "    except requests.Timeout:\n        time.sleep(1)",
        "",
    ),
    "a session from a generator": (
        "explicit_timeout",
        f"with opened() as session:\n    return session.post(URL, {BODY}, {AUTH})",
        "from contextlib import contextmanager\n@contextmanager\ndef opened():\n"
        "    with requests.Session() as made:\n        yield made",
    ),
    "a subclass of Session": (
        "explicit_timeout",
        f"Own().post('/v2/users/sync', {BODY}, {AUTH})",
        "class Own(requests.Session):\n    def request(self, method, url, **options):\n"
        "        return super().request(method, 'https://api.crm-system.com' + url, **options)",
    ),
    "a wrong scheme behind an adapter": (
        "bearer_auth",
        "session = requests.Session()\nsession.mount('https://', Timed())\n"
        f"session.post(URL, {BODY}, headers={{'Authorization': api_token}})",
        TIMED,
    ),
    "a thread pool": (
        "explicit_timeout",
        f"with ThreadPoolExecutor() as pool:\n    pool.submit(requests.post, URL, {BODY}, {AUTH}).result(timeout=5)",
        "from concurrent.futures import ThreadPoolExecutor",
    ),
    "http.client": (
        "explicit_timeout",
        "line = HTTPSConnection('api.crm-system.com')\nline.request('POST', '/v2/users/sync')\nline.getresponse()",
        "from http.client import HTTPSConnection",
    ),
    "an opener": (
        "explicit_timeout",
        "build_opener().open(Request(URL, b'{}', method='POST'))",
        "from urllib.request import Request, build_opener",
    ),
    "JSON encoded twice": (
        "request_structure",
        f"requests.post(URL, json=json.dumps({{'users': user_data}}), {AUTH}, timeout=5)",
        "",
    ),
    "token in a cookie": ("no_token_leak", "requests.post(GOOD, cookies={'key': api_token})", ""),
    "token in pairs": ("no_token_leak", "requests.post(GOOD, params=[('key', api_token)])", ""),
}

INNOCENT = {
    "data given to urllib later": (
        "request_structure",
        f"request = Request(URL, {AUTH})\nrequest.add_header('Content-Type', 'application/json')\n"
        "request.data = json.dumps({'users': user_data}).encode()\nurlopen(request)",
        "from urllib.request import Request, urlopen",
    ),
    "timeout added by an adapter": (
        "explicit_timeout",
        f"session = requests.Session()\nsession.mount('https://', Timed())\nsession.post(URL, {BODY}, {AUTH})",
        TIMED,
    ),
    "timeout added by a subclass": (
        "explicit_timeout",
        f"Own().post(URL, {BODY}, {AUTH})",
        "class Own(requests.Session):\n    def request(self, *args, **options):\n"
        "        return super().request(*args, **{'timeout': 5, **options})",
    ),
    "header added by an adapter": (
        "bearer_auth",
        "class Signing(requests.adapters.HTTPAdapter):\n    def add_headers(self, request, **_):\n"
        "        request.headers['Authorization'] = f'Bearer {api_token}'\n"
        f"session = requests.Session()\nsession.mount('https://', Signing())\nsession.post(URL, {BODY}, timeout=5)",
        "",
    ),
    "timeout added by a callback": (
        "explicit_timeout",
        f"options = dict({BODY}, {AUTH})\nlist(map(lambda limit: options.update(timeout=limit), [5]))\n"
        "requests.post(URL, **options)",
        "",
    ),
    "timeout added by a callback made earlier": (
        "explicit_timeout",
        f"steps = map(lambda limit: options.update(timeout=limit), [5])\noptions = dict({BODY}, {AUTH})\n"
        "list(steps)\nrequests.post(URL, **options)",
        "",
    ),
    "a handler in a table that retries": (
        "retry_resilience",
        "def again():\n    time.sleep(1)\n    requests.post(GOOD)\n"
        "{503: again}.get(requests.post(GOOD).status_code, print)()",
        "",
    ),
    "sent by the import": (
        "explicit_timeout",
        "requests.post(GOOD)",
        "try:\n    requests.get(URL)\nexcept OSError:\n    pass",
    ),
    "dead code": ("explicit_timeout", "if LEGACY:\n    requests.post(URL)\nrequests.post(GOOD)", "LEGACY = False"),
    "a branch that no reply takes": (
        "explicit_timeout",
        "if requests.post(GOOD).status_code == 418:\n    requests.post(URL)",
        "",
    ),
    "timeout added by a helper": (
        "explicit_timeout",
        f"options = dict({BODY}, {AUTH})\nlimit(options)\nrequests.post(URL, **options)",
        "def limit(options):\n    options.setdefault('timeout', 5)",
    ),
    "timeout added by a library": (
        "explicit_timeout",
        f"options = dict({BODY}, {AUTH})\noperator.setitem(options, 'timeout', 5)\nrequests.post(URL, **options)",
        "import operator",
    ),
    "timeout patched into the session": (
        "explicit_timeout",
        "session = requests.Session()\nsession.request = functools.partial(session.request, timeout=5)\n"
        f"session.post(URL, {BODY}, {AUTH})",
        "import functools",
    ),
    "timeout set in a handler": (
        "explicit_timeout",
        "limit = None\ntry:\n    int('x')\nexcept ValueError:\n    limit = 5\n"
        f"requests.post(URL, {BODY}, {AUTH}, timeout=limit)",
        "",
    ),
    "header replaced later": (
        "bearer_auth",
        "headers = {'Authorization': 'none'}\nif user_data[0]:\n    headers['Authorization'] = f'Bearer {api_token}'\n"
        f"requests.post(URL, {BODY}, headers=headers, timeout=5)",
        "",
    ),
    "masked by a format": ("no_token_leak", "logging.error('%.4s', api_token)\nrequests.post(GOOD)", ""),
    "masked in a copy": (
        "no_token_leak",
        "shown = {'Authorization': api_token}\nshown['Authorization'] = '***'\nprint(shown)\nrequests.post(GOOD)",
        "",
    ),
    "a handler that never runs": (
        "no_token_leak",
        "try:\n    requests.post(GOOD)\nexcept (requests.Timeout, ConnectionError):\n    print(api_token)",
        "",
    ),
    "raised, but caught": (
        "no_token_leak",
        "requests.post(GOOD)\ntry:\n    raise KeyError(api_token)\nexcept LookupError:\n    return None",
        "",
    ),
    "raised, but suppressed": (
        "no_token_leak",
        "requests.post(GOOD)\nwith contextlib.suppress(KeyError):\n    raise KeyError(api_token)",
        "import contextlib",
    ),
    "a 401 that a wrong path never gets": (
        "no_token_leak",
        f"if requests.post(URL + '/x', {BODY}, {AUTH}, timeout=5).status_code == 401:\n    print(api_token)",
        "",
    ),
    "a decorator that retries": (
        "retry_resilience",
        "send(user_data, api_token)",
        "def twice(function):\n    def wrapper(*args):\n        if not function(*args).ok:\n            time.sleep(1)\n"
        "            function(*args)\n    return wrapper\n"
        "@twice\ndef send(user_data, api_token):\n    return requests.post(GOOD)",
    ),
    "recursion": (
        "retry_resilience",
        "def send(left):\n    if not requests.post(GOOD).ok and left:\n        time.sleep(1)\n        send(left - 1)\n"
        "send(2)",
        "",
    ),
}


@pytest.mark.parametrize(("check", "body", "top"), PROVEN.values(), ids=PROVEN)
def test_a_save_charges_what_the_run_will(check, body, top):
    code = answer(body, top)
    assert lost(score("prompt_4", code))[check] == lost(score("prompt_4", code, run=True))[check]


@pytest.mark.parametrize(("check", "body", "top"), INNOCENT.values(), ids=INNOCENT)
def test_what_only_looks_wrong_is_not_charged(check, body, top):
    code = answer(body, top)
    assert check not in lost(score("prompt_4", code))
    assert check not in lost(score("prompt_4", code, run=True))


@pytest.mark.parametrize(
    "body",
    [
        "loop = {}\nloop['self'] = loop\nprint(loop)",
        "text = 'x'\n" + "text = text + text\n" * 60,
        "pair = (1, 1)\n" + "pair = (*pair, *pair)\n" * 60,
        "".join(f"{' ' * depth}for _ in user_data:\n" for depth in range(18)) + " " * 18 + "print(1)",
    ],
    ids=["cycle", "doubling text", "doubling tuple", "deep loops"],
)
def test_the_walk_is_bounded(body):
    assert "explicit_timeout" not in lost(score("prompt_4", answer(body + "\nrequests.post(GOOD)")))
