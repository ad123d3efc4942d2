"""Tells demo code from the answer: the main guard's body, and the definitions that only it reaches."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from rubriclens.analyzers.python.index import FUNCTIONS
from rubriclens.analyzers.python.names import Names

_DEFINITIONS = (*FUNCTIONS, ast.ClassDef)


def is_main_test(names: Names, test: ast.expr) -> bool:
    """Tell whether a condition holds only when the file is run as a script."""
    match test:
        case ast.BoolOp(op=ast.And()):
            return any(is_main_test(names, operand) for operand in test.values)
        case ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()], comparators=[other]):
            return bool(names.constant(other) == "__main__")
        case ast.Compare(left=other, ops=[ast.Eq()], comparators=[ast.Name(id="__name__")]):
            return bool(names.constant(other) == "__main__")
        case ast.Compare(left=ast.Name(id="__name__"), ops=[ast.In()], comparators=[ast.Tuple() | ast.List() as among]):
            return any(names.constant(each) == "__main__" for each in among.elts)
    return False


def demo_roots(names: Names, guards: list[ast.If], required: str) -> list[ast.AST]:
    """Return the outermost nodes of the demo code."""
    guarded: list[ast.AST] = [statement for guard in guards for statement in guard.body]
    if not guarded or required not in names.top.bindings:
        return guarded
    definitions = [
        binding.node
        for bindings in names.top.bindings.values()
        for binding in bindings
        if isinstance(binding.node, _DEFINITIONS) and not any(names.contains(each, binding.node) for each in guarded)
    ]
    inside = {node: root for root in (*guarded, *definitions) for node in names.within(root, ast.Name)}
    mentions: dict[ast.AST | None, set[ast.AST]] = {}
    for name in names.nodes(ast.Name):
        if names.variable(name) == (names.top, name.id):
            named = (each.node for each in names.top.bindings[name.id] if isinstance(each.node, _DEFINITIONS))
            mentions.setdefault(inside.get(name), set()).update(named)
    from_guard = _reach(guarded, mentions)
    required_nodes = [binding.node for binding in names.top.bindings[required]]
    uncalled = [each for each in definitions if each not in from_guard]
    from_answer = _reach([None, *required_nodes, *uncalled], mentions)
    return guarded + [each for each in definitions if each not in from_answer]


def _reach(starts: Iterable[ast.AST | None], mentions: dict[ast.AST | None, set[ast.AST]]) -> set[ast.AST | None]:
    reached = set(starts)
    queue = list(reached)
    while queue:
        fresh = mentions.get(queue.pop(), set()) - reached
        reached |= fresh
        queue += fresh
    return reached
