"""Attributes, items, and the instances of the answer's own classes."""

from __future__ import annotations

import ast
from http import HTTPStatus

from rubriclens.analyzers.http.source.names import canonical, is_exception, is_inert
from rubriclens.analyzers.http.source.operators import elements
from rubriclens.analyzers.http.source.paths import LostTrack
from rubriclens.analyzers.http.source.state import State
from rubriclens.analyzers.http.source.values import (
    ABSENT,
    Arguments,
    Class,
    Closure,
    Imported,
    Instance,
    Items,
    Json,
    Method,
    Object,
    Partial,
    Response,
    Session,
    Table,
    Value,
    is_plain,
)
from rubriclens.analyzers.python import FUNCTIONS, UNKNOWN

METHOD_KINDS = ("builtins.staticmethod", "builtins.classmethod", "builtins.property", "functools.cached_property")
_STATUS_NAMESPACES = ("http.HTTPStatus", "requests.codes")


def attribute(state: State, owner: Value, name: str) -> Value:
    match owner:
        case Imported():
            if owner.name in _STATUS_NAMESPACES and name.upper() in HTTPStatus.__members__:
                return HTTPStatus[name.upper()].value
            return Imported(canonical(f"{owner.name}.{name}"))
        case Response():
            return {"status_code": owner.status, "ok": owner.status < 400}.get(name, Method(owner, name))
        case Class():
            return _member(state, owner, owner, name)
        case Object():
            if (own := state.read(owner.attributes, name)) is not ABSENT:
                return own
            return _member(state, owner.kind, owner, name) if isinstance(owner, Instance) else Method(owner, name)
        case Closure() | Partial():
            return UNKNOWN if name in ("__name__", "__doc__") else state.forget(owner)
    return Method(owner, name) if isinstance(owner, str | Json | Table | Items) else state.forget(owner)


def _member(state: State, kind: Class | Imported, receiver: Value, name: str) -> Value:
    found = find_member(state, kind, name)
    if found is ABSENT:
        return UNKNOWN if isinstance(kind, Imported) or name == "args" else state.forget(receiver)
    if not (isinstance(found, Closure) and isinstance(found.node, FUNCTIONS)):
        return found
    decorators = {state.module.resolve(each) for each in found.node.decorator_list}
    if "builtins.classmethod" in decorators:
        return Partial(found, Arguments(found.node, (kind,)))
    if "builtins.staticmethod" in decorators or receiver is kind:
        return found
    bound = Arguments(found.node, (receiver,))
    if "functools.cached_property" in decorators:
        state.write(receiver.attributes, name, state.call(found, bound))
        return state.read(receiver.attributes, name)
    return state.call(found, bound) if "builtins.property" in decorators else Partial(found, bound)


def find_member(state: State, kind: Class | Imported, name: str) -> Value:
    classes = [each for each in kind.lineage if isinstance(each, Class)] if isinstance(kind, Class) else []
    return next((found for each in classes if (found := state.read(each.members, name)) is not ABSENT), ABSENT)


def set_attribute(state: State, owner: Value, name: str, value: Value, node: ast.AST | None) -> None:
    if isinstance(owner, Session) and name in ("request", "send", "prepare_request", "get_adapter", "adapters"):
        raise LostTrack  # Its other methods go through these.
    if isinstance(owner, Object | Class):
        state.write(owner.attributes if isinstance(owner, Object) else owner.members, name, value, node)
    else:
        state.forget(owner, value)


def item(state: State, owner: Value, key: Value) -> Value:
    if isinstance(owner, Table) and is_plain(key):
        found = state.read(owner, key, must_exist=True)
        return UNKNOWN if found is ABSENT else found
    values = elements(owner)
    if values is not None and isinstance(key, int) and -len(values) <= key < len(values):
        return values[key]
    return any_item(state, owner)


def any_item(state: State, owner: Value) -> Value:
    """Take something out of a container, which is itself left as it is."""
    if isinstance(owner, Table):
        return state.forget(*(write.value for writes in owner.writes.values() for write in writes))
    values = elements(owner)
    return state.forget(owner) if values is None else state.forget(*values)


def set_item(state: State, owner: Value, key: Value, value: Value, node: ast.AST | None) -> None:
    if isinstance(owner, Table) and is_plain(key):
        state.write(owner, key, value, node)
    else:
        state.forget(owner, key, value)


def instantiate(state: State, kind: Class, arguments: Arguments) -> Value:
    foreign = [each.name for each in kind.lineage if isinstance(each, Imported)]
    if not all(map(is_inert, foreign)) or find_member(state, kind, "__new__") is not ABSENT:
        raise LostTrack
    made = Instance(state.table(), kind)
    if find_member(state, kind, "__init__") is not ABSENT:
        state.call(attribute(state, made, "__init__"), arguments)
    elif not any(map(is_exception, foreign)):
        _fill_fields(state, made, kind, arguments)
    elif find_member(state, kind, "__str__") is ABSENT:
        made.text = state.texts(arguments.positional)
        state.forget(*arguments.values)
    return made


def _fill_fields(state: State, made: Instance, kind: Class, arguments: Arguments) -> None:
    """Do what a dataclass or a named tuple does."""
    bodies = [each.node.body for each in reversed(kind.lineage) if isinstance(each, Class)]
    fields = [ast.unparse(each.target) for body in bodies for each in body if isinstance(each, ast.AnnAssign)]
    if arguments.is_vague or len(arguments.positional) > len(fields):
        state.forget(made, *arguments.values)
    for name, value in arguments.by_name(*dict.fromkeys(fields)).items():
        state.write(made.attributes, name, value)
    if find_member(state, kind, "__post_init__") is not ABSENT:
        state.call(attribute(state, made, "__post_init__"), Arguments(arguments.node))
