"""Loops: a `for`, a `while` or a comprehension's clause; what each goes over, and what it repeats."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from rubriclens.analyzers.dataflow.identity import VIEWS, copied, is_bound_within, is_pure, measured
from rubriclens.analyzers.dataflow.order import always_runs, block_of, holds, path_apart, reaching, source_of
from rubriclens.analyzers.dataflow.usage import changes_within
from rubriclens.analyzers.python import FUNCTIONS, Module
from rubriclens.analyzers.python.scopes import COMPREHENSIONS
from rubriclens.model import Span

LoopNode = ast.For | ast.AsyncFor | ast.While | ast.comprehension

_WRAPPERS = ("builtins.enumerate", "builtins.reversed", "builtins.sorted", "builtins.iter", "itertools.islice")
_ZIPS = ("builtins.zip", "itertools.zip_longest")
_REORDERERS = ("builtins.list", "builtins.reversed", "builtins.sorted")


@dataclass(frozen=True)
class Loop:
    node: LoopNode
    whole: ast.AST
    """The statement, or the comprehension that the clause belongs to."""

    @property
    def iterable(self) -> ast.expr | None:
        return None if isinstance(self.node, ast.While) else self.node.iter

    @property
    def target(self) -> ast.expr | None:
        return None if isinstance(self.node, ast.While) else self.node.target

    def head(self, module: Module) -> Span:
        is_clause = isinstance(self.node, ast.comprehension)
        return module.span(self.node) if is_clause else module.head_span(self.node)


def loop_at(module: Module, node: LoopNode) -> Loop:
    return Loop(node, (module.parent(node) or node) if isinstance(node, ast.comprehension) else node)


def answer_loops(module: Module) -> list[Loop]:
    nodes = module.answer_nodes(ast.For, ast.AsyncFor, ast.While, ast.comprehension)
    return [loop_at(module, node) for node in nodes if isinstance(node, LoopNode)]


def loops_around(module: Module, node: ast.AST) -> Iterator[Loop]:
    """Yield the loops of the same function that evaluate a node in every round, innermost first."""
    for parent in module.ancestors(node):
        if isinstance(parent, FUNCTIONS):
            return
        if isinstance(parent, COMPREHENSIONS):
            clauses = parent.generators
            position = clauses.index(node) if isinstance(node, ast.comprehension) else len(clauses)
            yield from (Loop(clause, parent) for clause in reversed(clauses[:position]))
        elif isinstance(parent, LoopNode) and _repeats(module, parent, node):
            yield loop_at(module, parent)
        node = parent


def _repeats(module: Module, loop: LoopNode, child: ast.AST) -> bool:
    if isinstance(loop, ast.comprehension):
        return child in loop.ifs
    return child is getattr(loop, "test", None) or holds(module, loop.body, child)


def innermost_loop(module: Module, node: ast.AST) -> Loop | None:
    return next(loops_around(module, node), None)


def repeating_loop(module: Module, node: ast.AST) -> Loop | None:
    """Return the innermost loop that can come back to a node. None does to `return sorted(found)`."""
    for loop in loops_around(module, node):
        blocks = [block_of(module, each) for each in path_apart(module, node, loop.node)]
        endings = [block[-1] for block in blocks if block]
        if any(isinstance(each, ast.Return) for each in endings):
            return None
        if not any(isinstance(each, ast.Raise | ast.Break) for each in endings):
            return loop
    return None


def range_of(module: Module, loop: Loop) -> ast.Call | None:
    """Return the `range(…)` that a loop counts through."""
    node, seen = loop.iterable, set()
    while node and (node := source_of(module, node)) not in seen and isinstance(node, ast.Call):
        seen.add(node)
        if module.called(node) == "builtins.range":
            return node
        node = node.args[0] if node.args and module.called(node) in (*_WRAPPERS, "builtins.list") else None
    return None


def takes_strides(module: Module, counted: ast.Call) -> bool:
    """Tell whether a range has a step other than one, as a loop over batches has."""
    return len(counted.args) == 3 and module.constant(counted.args[2]) not in (1, -1)


def stepped_names(module: Module, loop: Loop) -> list[ast.Name]:
    """Return the variables that a loop counts up or down."""
    steps = filter(None, map(growth_of, module.within(loop.whole, ast.AugAssign, ast.Assign)))
    return [
        step.target
        for step in steps
        if isinstance(step.target, ast.Name) and type(module.constant(step.operands[0])) is int
    ]


@dataclass(frozen=True)
class Growth:
    """`target += operand`, or `target = target + operand + …`; the same with a minus."""

    statement: ast.Assign | ast.AugAssign
    target: ast.expr
    before: ast.expr
    """The node that reads the old value."""
    operands: list[ast.expr]
    adds: bool


def growth_of(statement: ast.AST) -> Growth | None:
    match statement:
        case ast.AugAssign(op=ast.Add() | ast.Sub()):
            adds = isinstance(statement.op, ast.Add)
            return Growth(statement, statement.target, statement.target, [statement.value], adds)
        case ast.Assign(targets=[target], value=ast.BinOp(op=ast.Add() | ast.Sub() as operator)):
            first, operands = statement.value, list[ast.expr]()
            while isinstance(first, ast.BinOp) and type(first.op) is type(operator):
                operands.insert(0, first.right)
                first = first.left
            if type(first) is type(target) and ast.unparse(first) == ast.unparse(target):
                return Growth(statement, target, first, operands, isinstance(operator, ast.Add))
    return None


def growths_in_loops(module: Module) -> list[tuple[Growth, Loop]]:
    """Return what is added to in a loop and lives on from one round to the next, with the innermost loop."""
    found = []
    for statement in module.answer_nodes(ast.AugAssign, ast.Assign):
        growth = growth_of(statement)
        loop = innermost_loop(module, statement) if growth and growth.adds else None
        if growth and loop and _is_carried(module, growth, loop):
            found.append((growth, loop))
    return found


def _is_carried(module: Module, growth: Growth, loop: Loop) -> bool:
    if isinstance(growth.before, ast.Name):
        if any(
            each.kind == "for" and module.contains(loop.whole, each.node) for each in module.bindings(growth.before)
        ):
            return False
    elif any(is_bound_within(module, name, loop.whole) for name in module.within(growth.before, ast.Name)):
        return False
    written = ast.unparse(growth.target)
    restarts: set[ast.stmt] = {
        statement
        for statement in module.within(loop.whole, ast.Assign, ast.AnnAssign)
        if isinstance(statement, ast.stmt) and _restarts(module, statement, written)
    }
    # A start in the growth's own block, or in one round it, leaves nothing over from the round before.
    path = path_apart(module, growth.statement, loop.node)
    beside = (each for step in path for each in block_of(module, step))
    return not any(
        any(module.contains(each, start) for start in restarts) and always_runs(each, restarts) for each in beside
    )


def _restarts(module: Module, statement: ast.stmt, written: str) -> bool:
    """Tell whether an assignment gives a target a value that owes nothing to the old one."""
    kind = type(ast.parse(written, mode="eval").body)
    mentions = [each for each in module.within(statement, kind) if ast.unparse(each) == written]
    return bool(mentions) and all(isinstance(getattr(each, "ctx", None), ast.Store) for each in mentions)


def collections_of(module: Module, loop: Loop) -> list[ast.expr]:
    """Return what a loop goes over, and every collection of which that is a slice, a view, a copy or the indexes."""
    if isinstance(loop.node, ast.While):
        queue = [each for _, bound in index_tests(module, loop) for each in measured(module, bound)]
    elif counted := range_of(module, loop):
        queue = [each for bound in counted.args[:2] for each in measured(module, bound)]
    else:
        queue = [loop.node.iter]
    for node in queue:
        queue += [each for each in _underlying(module, source_of(module, node)) if each not in queue]
    return queue


def _underlying(module: Module, node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Call() if module.called(node) in _ZIPS:
            return node.args
        case ast.Call() if module.called(node) in _WRAPPERS:
            return node.args[:1]
        case ast.Call(func=ast.Attribute(value=owner, attr=view), args=[]) if view in VIEWS:
            return [owner]
        case ast.Subscript(slice=ast.Slice()):
            return [node.value]
        case ast.BoolOp(op=ast.Or(), values=[first, ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[])]):
            return [first]
    original = copied(module, node)
    return [original] if original else []


def index_tests(module: Module, loop: Loop) -> list[tuple[ast.Name, ast.expr]]:
    """Return `(i, len(x))` for a `while i < len(x)` that steps `i`."""
    if not isinstance(loop.node, ast.While):
        return []
    stepped = {name.id for name in stepped_names(module, loop)}
    return [
        (index, bound)
        for test in module.within(loop.node.test, ast.Compare)
        for side in (test.left, *test.comparators)
        for index in module.within(side, ast.Name)
        if index.id in stepped
        for bound in (test.left, *test.comparators)
        if bound is not side
    ]


def is_fixed_for(module: Module, loop: Loop, node: ast.expr) -> bool:
    """Tell whether an expression gives the same object in every round, though that object may change."""
    names = (name for name in module.within(node, ast.Name) if not is_bound_within(module, name, node))
    return is_pure(module, node) and not any(_is_rebound(module, loop, name) for name in names)


def _is_rebound(module: Module, loop: Loop, name: ast.Name) -> bool:
    return any(module.contains(loop.whole, each.node) for each in reaching(module, name))


def is_unchanging(module: Module, loop: Loop, node: ast.expr) -> bool:
    """Tell whether an expression gives the same value in every round."""
    return is_fixed_for(module, loop, node) and not any(
        any(changes_within(module, loop.whole, data)) for data in data_in(module, node)
    )


def data_in(module: Module, node: ast.expr) -> list[ast.expr]:
    """Return the variables and fields that an expression reads, each as far as it is spelled out."""
    paths = [each for each in module.within(node, ast.Name, ast.Attribute, ast.Subscript) if isinstance(each, ast.expr)]
    called = {call.func for call in module.within(node, ast.Call)}
    owners = {getattr(each, "value", None) for each in paths if each not in called and not _is_slice(each)}
    return [each for each in paths if each not in called and each not in owners and not _is_slice(each)]


def _is_slice(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)


def paired_iterable(module: Module, target: ast.AST) -> ast.expr | None:
    """Return what one name of a loop's target takes its values from, through `zip` and `enumerate`.

    For the position that `enumerate` gives, that is the `enumerate` call itself.
    """
    parent = module.parent(target)
    if isinstance(parent, ast.For | ast.AsyncFor | ast.comprehension):
        return parent.iter
    if not (isinstance(parent, ast.Tuple | ast.List) and isinstance(target, ast.expr)):
        return None
    pairs, position = paired_iterable(module, parent), parent.elts.index(target)
    pairs = pairs and source_of(module, pairs)
    while isinstance(pairs, ast.Call) and pairs.args and module.called(pairs) in _REORDERERS:
        pairs = pairs.args[0]
    if not (isinstance(pairs, ast.Call) and pairs.args):
        return None
    if module.called(pairs) == "builtins.enumerate":
        return pairs.args[0] if position else pairs
    if module.called(pairs) in (*_ZIPS, "itertools.product", "itertools.combinations", "itertools.permutations"):
        is_one_pool = (module.called(pairs) or "").endswith("tions") or len(pairs.args) == 1
        return pairs.args[0] if is_one_pool else next(iter(pairs.args[position:]), None)
    return None
