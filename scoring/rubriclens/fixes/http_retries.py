"""Rewrites that make a client try again, and wait before it does."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from rubriclens.analyzers.http.source import Send
from rubriclens.analyzers.python import Module
from rubriclens.checks import Fix
from rubriclens.fixes.editing import (
    first_line,
    free_name,
    imported,
    indent_unit,
    indentation,
    insert_lines,
    owns_its_lines,
    replace_node,
    string_literal,
)
from rubriclens.model import Edit

# `read=False`: a request that the server may have acted on is not sent again, and a timeout stays a `Timeout`.
# `raise_on_status=False`: the last 503 is handed on as a reply, so the code that handles it still runs.
_SESSION = """\
def {factory}() -> {session_class}:
\tretry = {retry}(
\t\ttotal=3, read=False, backoff_factor=0.5, status_forcelist=[503], allowed_methods=None, raise_on_status=False
\t)
\tsession = {session_class}()
\tsession.mount({scheme}, {adapter}(max_retries=retry))
\treturn session


{constant} = {factory}()


"""


def add_retrying_session(module: Module, send: Send) -> Fix | None:
    call = send.call
    if not isinstance(call, ast.Call) or not (module.called(call) or "").startswith("requests."):
        return None
    caution = "a failing call takes longer, and the request may be sent up to four times"
    return Fix("Send through a Session that retries", lambda: _session_edits(module, call, send), False, caution)


def _session_edits(module: Module, call: ast.Call, send: Send) -> Iterator[Edit]:
    owner = next(each for each in module.tree.body if module.contains(each, call))
    session_class, session_import = imported(module, "requests.Session", owner)
    adapter, adapter_import = imported(module, "requests.adapters.HTTPAdapter", owner, by_name=True)
    retry, retry_import = imported(module, "urllib3.util.Retry", owner, by_name=True)
    constant = free_name(module, "SESSION", "HTTP_SESSION")
    definition = _SESSION.replace("\t", indent_unit(module)).format(
        factory=free_name(module, "_retrying_session"),
        session_class=session_class,
        retry=retry,
        scheme=string_literal(module, "http://" if send.url.startswith("http://") else "https://"),
        adapter=adapter,
        constant=constant,
    )
    yield from (*session_import, *adapter_import, *retry_import)
    yield insert_lines(first_line(module, owner), definition)
    yield replace_node(module, call.func, f"{constant}.{(module.called(call) or '').rpartition('.')[2]}")


def add_backoff(module: Module, send: Send) -> Fix | None:
    """Wait at the start of each later round of a `for attempt in range(n)` round the request."""
    sender = module.function_of(send.call)
    calls = [send.call, *(each for each in module.answer_nodes(ast.Call) if sender and module.callee(each) is sender)]
    loop = next(filter(None, (module.enclosing(each, ast.For) for each in calls)), None)
    match loop:
        case ast.For(target=ast.Name(), iter=ast.Call(args=[_] | [ast.Constant(value=0 | 1), _]) as rounds) if (
            module.called(rounds) == "builtins.range"
            and _counts_tries(module, loop)
            and owns_its_lines(module, loop.body[0])
        ):
            start = module.constant(rounds.args[0]) if rounds.args[1:] else 0
            caution = "a failing call takes longer"
            return Fix("Wait between tries", lambda: _backoff_edits(module, loop, start), False, caution)
    return None


def _counts_tries(module: Module, loop: ast.For) -> bool:
    """A loop that picks its data by its counter sends something new each time."""
    counter = ast.unparse(loop.target)
    subscripts = module.within(loop, ast.Subscript)
    return not any(name.id == counter for each in subscripts for name in module.within(each.slice, ast.Name))


def _backoff_edits(module: Module, loop: ast.For, start: int) -> Iterator[Edit]:
    counter = module.text(loop.target)
    if counter == "_":
        counter = free_name(module, "attempt", "try_number")
        yield replace_node(module, loop.target, counter)
    sleep, edits = imported(module, "time.sleep", loop)
    margin = indentation(module, loop.body[0])
    text = f"{margin}if {counter} > {start}:\n{margin}{indent_unit(module)}{sleep}(min(2**{counter}, 30))\n"
    yield from edits
    yield insert_lines(first_line(module, loop.body[0]), text)
