"""Swaps a dangerous call for its harmless relative: `yaml.safe_load`, `ast.literal_eval`, a command with no shell."""

from __future__ import annotations

import ast
import re
import shlex
import warnings

from rubriclens.analyzers.files import last_name
from rubriclens.analyzers.origins import trace
from rubriclens.analyzers.python import Module
from rubriclens.analyzers.security.calls import SUBPROCESS, Use
from rubriclens.checks import Fix
from rubriclens.fixes.blocks import has_comment, without_unused_imports
from rubriclens.fixes.editing import imported, replace_node, string_literal
from rubriclens.model import Edit, Span

_SHELL_SYNTAX = re.compile(r"[|&;<>()$`\\*?\[\]{}~#!%\n]|^\s*\w+=")
_SHELL_BUILTINS = frozenset({
    "cd", "exit", "export", "set", "unset", "source", ".", ":", "alias", "eval", "exec", "read", "type", "ulimit",
    "umask", "wait", "command", "trap", "dir", "cls", "copy", "del", "pause",
})  # fmt: skip
_YAML_EXTENSIONS = ("add_constructor", "add_multi_constructor", "YAMLObject")


def load_yaml_safely(module: Module, use: Use) -> Fix | None:
    call = use.call
    if not use.function.startswith("yaml.") or not use.direct or not call.args or _loses_comment(module, call):
        return None
    loaders = [*call.args[1:], *(each.value for each in call.keywords)]
    extended = any(each.attr in _YAML_EXTENSIONS for each in module.nodes(ast.Attribute))
    if extended or isinstance(call.args[0], ast.Starred) or not all(map(module.resolve, loaders)):
        return None
    target = "yaml.safe_load_all" if use.function.endswith("_all") else "yaml.safe_load"
    text = module.constant(call.args[0])
    if isinstance(text, str) and "!" in text:
        return None

    def edits() -> list[Edit]:
        name, imports = imported(module, target, call, by_name=isinstance(call.func, ast.Name))
        changes = [*imports, replace_node(module, call, f"{name}({module.text(call.args[0])})")]
        return without_unused_imports(module, changes, [call.func, *loaders])

    works_today = bool(loaders) or use.function not in ("yaml.load", "yaml.load_all")
    return Fix(f"Use {target}", edits, isinstance(text, str) and works_today, "refuses !!python tags")


def evaluate_literal(module: Module, use: Use) -> Fix | None:
    call = use.call
    if use.name != "eval" or not use.direct or len(call.args) != 1 or _may_be_code(module, call.args[0]):
        return None

    def edits() -> list[Edit]:
        name, imports = imported(module, "ast.literal_eval", call)
        return without_unused_imports(module, [*imports, replace_node(module, call.func, name)], [call.func])

    is_fixed = isinstance(module.constant(call.args[0]), str)
    return Fix("Use ast.literal_eval", edits, is_fixed, "accepts only literals, not expressions")


def _may_be_code(module: Module, text: ast.expr) -> bool:
    """Tell whether the source itself puts an expression into some text, which `literal_eval` would refuse."""
    queue = [text]
    for node in queue:
        for value in trace(module, node).values:
            if isinstance(value, ast.Constant) and isinstance(value.value, str) and not _is_literal(value.value):
                return True
            if isinstance(value, ast.JoinedStr | ast.BinOp | ast.Starred) or module.called(value) == "builtins.compile":
                return True
            queue += [each for each in _sources(module, value) if each not in queue]
    return False


def _sources(module: Module, value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.Subscript():
            return [value.value]
        case ast.Call(func=ast.Attribute(value=receiver)) if last_name(value.func) not in ("read", "read_text"):
            return [receiver, *value.args[1:]]
        case ast.Dict():
            return value.values
        case ast.List() | ast.Tuple() | ast.Set():
            return value.elts
        case ast.Name():
            loops = (module.enclosing(each.node, ast.For, ast.comprehension) for each in module.bindings(value))
            return [each.iter for each in loops if isinstance(each, ast.For | ast.comprehension)]
    return []


def _is_literal(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return False
    return True


def run_without_shell(module: Module, use: Use) -> Fix | None:
    call = use.call
    command = _fixed_command(module, call.args[0]) if use.direct and call.args else None
    shell = next((each for each in call.keywords if each.arg == "shell"), None)
    is_bare_system = use.function == "os.system" and isinstance(module.parent(call), ast.Expr)
    if not command or not (is_bare_system or (use.function in SUBPROCESS and shell)) or _loses_comment(module, call):
        return None
    if any(each.arg in ("executable", None) for each in call.keywords):
        return None

    def edits() -> list[Edit]:
        listed = f"[{', '.join(string_literal(module, word) for word in command)}]"
        if shell:
            return [replace_node(module, call.args[0], listed), _remove_keyword(module, call, shell)]
        name, imports = imported(module, "subprocess.run", call)
        changes = [*imports, replace_node(module, call, f"{name}({listed}, check=False)")]
        return without_unused_imports(module, changes, [call.func])

    return Fix("Run the command without a shell", edits, safe=False, caution="a missing program now raises")


def _fixed_command(module: Module, node: ast.expr) -> list[str] | None:
    text = module.constant(node)
    if not isinstance(text, str) or _SHELL_SYNTAX.search(text):
        return None
    try:
        command = shlex.split(text)
    except ValueError:
        return None
    return command if command and command[0] not in _SHELL_BUILTINS else None


def _remove_keyword(module: Module, call: ast.Call, keyword: ast.keyword) -> Edit:
    place = module.span(keyword)
    before = max(span for each in (*call.args, *call.keywords) if (span := module.span(each)) < place)
    return Edit(Span(*before.end, *place.end), "")


def _loses_comment(module: Module, call: ast.Call) -> bool:
    span = module.span(call)
    return has_comment(module, span.line, span.end_line - 1)
