"""Moves work that gives the same result in every round out of its loop."""

from __future__ import annotations

import ast

from rubriclens.analyzers.dataflow.order import body_of
from rubriclens.analyzers.dataflow.usage import assigned_name, is_read
from rubriclens.analyzers.python import Module
from rubriclens.checks import Fix
from rubriclens.fixes.editing import replace_node
from rubriclens.fixes.rewriting import (
    can_remove,
    insert_before,
    is_editable,
    local_name,
    place_before_loops,
    remove_statement,
)


def hoist_fix(module: Module, call: ast.Call, title: str, wanted_name: str) -> Fix | None:
    place = place_before_loops(module, call, call)
    if place is None or not is_editable(module, call) or isinstance(body_of(module, call), ast.ClassDef):
        return None
    statement, name = module.statement_of(call), assigned_name(module, call)
    if name and _is_set_only_here(module, name) and can_remove(module, statement) and statement is not place:
        edits = [insert_before(module, place, module.text(statement)), remove_statement(module, statement)]
    else:
        fresh = local_name(module, call, wanted_name)
        edits = [insert_before(module, place, f"{fresh} = {module.text(call)}"), replace_node(module, call, fresh)]
    return Fix(title, lambda: edits, safe=False, caution="it then runs even if the loop never gets to it")


def _is_set_only_here(module: Module, name: ast.Name) -> bool:
    variable = module.variable(name)
    return (
        variable is not None
        and all(
            each is name or (is_read(module, each) and module.order(each) > module.order(name))
            for each in module.occurrences(*variable)
        )
        and len(module.bindings(name)) == 1
    )
