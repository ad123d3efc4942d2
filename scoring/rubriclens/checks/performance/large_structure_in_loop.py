from __future__ import annotations

import ast
from collections.abc import Iterator

from rubriclens.analyzers.dataflow.identity import VIEWS, field_owner
from rubriclens.analyzers.dataflow.kinds import kind_of
from rubriclens.analyzers.dataflow.usage import is_only_read
from rubriclens.analyzers.loops import growths_in_loops, is_unchanging, repeating_loop
from rubriclens.analyzers.python import Module
from rubriclens.checks import Miss, check
from rubriclens.model import Tier

_COPIERS = ("builtins.list", "builtins.set", "builtins.dict", "copy.copy", "copy.deepcopy")


@check("large_structure_in_loop", tier=Tier.ADVANCED)
def large_structure_in_loop(module: Module) -> Iterator[Miss]:
    """A collection is copied in every round of a loop, to no purpose.

    The copy costs as much as a pass over the collection, and every round gets the same one.

    Charged: `list(x)`, `set(x)`, `dict(x)`, `x.copy()` or `deepcopy(x)` of something that the loop does not change,
    when the copy is only read; and a list that grows by `x = x + […]`. Not charged: a copy of the loop's own item,
    and a copy that is changed, kept or handed to code outside the answer.

    Bad:
        def allowed(users, blocked):
            return [user for user in users if user["email"] not in set(blocked)]

    Good:
        def allowed(users, blocked):
            blocked_set = set(blocked)
            return [user for user in users if user["email"] not in blocked_set]

    Fix:
        Makes the copy once, before the loop. That is unsafe, since it is then made even when the loop is empty.
        A growing list gets `append` or `extend`, which is safe when nothing else can hold the list.
    """
    yield from _copies(module)
    for growth, loop in module.fact(growths_in_loops):
        if isinstance(growth.statement, ast.Assign) and kind_of(module, growth.operands[0]) == "list":
            name = ast.unparse(growth.target)
            yield Miss(
                module.span(growth.statement),
                f"`{name} = {name} + …` copies the whole list each time round the loop "
                f"at line {loop.head(module).line}.",
                f"Grow the list in place:\n\n```python\n{name}.extend({ast.unparse(growth.operands[0])})\n```",
            )


def _copies(module: Module) -> Iterator[Miss]:
    for call in module.answer_nodes(ast.Call):
        original = _original(module, call)
        loop = repeating_loop(module, call) if original else None
        if original and loop and is_unchanging(module, loop, original) and is_only_read(module, call):
            yield Miss(
                module.span(call),
                f"{module.quote(call)} makes the same copy each time round the loop at line {loop.head(module).line}.",
                f"Make the copy once, before the loop:\n\n```python\nsnapshot = {ast.unparse(call)}\n```",
            )


def _original(module: Module, call: ast.Call) -> ast.expr | None:
    match call:
        case ast.Call(args=[original], keywords=[]) if module.called(call) in _COPIERS:
            return original if _is_stored(original) else None
        case ast.Call(func=ast.Attribute(value=original, attr="copy"), args=[]) if not module.callee(call):
            return original if _is_stored(original) else None
    return None


def _is_stored(node: ast.expr) -> bool:
    """Tell a variable, a field or a view of one from a value that is made on the spot."""
    match node:
        case ast.Call(func=ast.Attribute(value=mapping, attr=view)) if view in VIEWS:
            return _is_stored(mapping)
    owner = field_owner(node)
    return _is_stored(owner) if owner else isinstance(node, ast.Name)
