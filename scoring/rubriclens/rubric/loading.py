"""Reads a rubric file, and merges it with the built-in one."""

from __future__ import annotations

import hashlib
import json
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from rubriclens.checks import find_check
from rubriclens.execution.model import HttpReply, HttpScript, Mode, Scenario
from rubriclens.model import Tier
from rubriclens.rubric.model import Category, CheckUse, Grade, Prompt, Rubric, Signature

BUILTIN = Path(__file__).parent / "builtin" / "builtin.yaml"
Data = dict[str, Any]


@cache
def builtin_rubric() -> Rubric:
    return _build(_read(BUILTIN), None)


def load_rubric(path: Path, text: str | None = None) -> Rubric:
    """Load a rubric or a problems file. `text` stands in for the file's content. Raises `RubriclensError`."""
    base, own = _read(BUILTIN), _read(path, text)
    if own.get("extends") != "builtin":
        base["prompts"] = {}
    return _build(_merge(base, own), path)


def nearest_rubric_file(start: Path) -> Path | None:
    """Return the `rubriclens.yaml` at or above a file or folder."""
    start = start.absolute()
    return next((file for folder in (start, *start.parents) if (file := folder / "rubriclens.yaml").is_file()), None)


def _read(path: Path, text: str | None = None) -> Data:
    data: Data = yaml.safe_load(path.read_text("utf-8") if text is None else text)
    for name, prompt in data.get("prompts", {}).items():
        folder = path.parent
        if isinstance(prompt, str):
            folder = (folder / prompt).parent
            prompt = yaml.safe_load((path.parent / prompt).read_text("utf-8"))
        if "reference" in prompt:
            prompt["reference"] = str(folder / prompt["reference"])
        data["prompts"][name] = _inline(prompt, folder)
    return data


def _inline(value: Any, folder: Path) -> Any:
    if isinstance(value, dict) and list(value) == ["from_file"]:
        return (folder / value["from_file"]).read_text("utf-8")
    if isinstance(value, dict) and list(value) == ["from_json"]:
        return json.loads((folder / value["from_json"]).read_text("utf-8"))
    if isinstance(value, dict) and isinstance(value.get("test"), str) and "points" in value:
        file, function = value["test"].split("::")
        return {**value, "test": {"file_name": file, "code": (folder / file).read_text("utf-8"), "function": function}}
    if isinstance(value, dict):
        return {key: _inline(item, folder) for key, item in value.items()}
    return [_inline(item, folder) for item in value] if isinstance(value, list) else value


def _merge(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    return {**base, **{key: _merge(base.get(key), value) for key, value in own.items()}}


def _number(value: Any) -> Fraction:
    return Fraction(str(value))


def _build(data: Data, path: Path | None) -> Rubric:
    grades = tuple(Grade(name, _number(each["from"]), each["meaning"]) for name, each in data["grades"].items())
    prompts = {name: _prompt(name, prompt, data, grades) for name, prompt in data["prompts"].items()}
    digest = hashlib.sha256(repr(data).encode()).hexdigest()[:16]
    return Rubric(prompts, _number(data["pass_percent"]), grades, digest, path)


def _prompt(name: str, data: Data, top: Data, grades: tuple[Grade, ...]) -> Prompt:
    rules = {rule: spec for rule_set in top["rule_sets"].values() for rule, spec in rule_set.items()}
    function = None
    if "function" in data:
        head, _, rest = data["function"].partition("(")
        function = Signature(head, tuple(rest.rstrip(")").replace(",", " ").split()))
    advice = {rule: {} for each in top["advice"] for rule in top["rule_sets"].get(each, [each])}
    advice = {**(advice if data["files"][0].endswith(".py") else {}), **data.get("advice", {})}
    return Prompt(
        id=name,
        title=data.get("title", name),
        files=tuple(data["files"]),
        total=_number(data["total"]),
        categories=tuple(_category(key, each, top, rules) for key, each in data["categories"].items()),
        pass_percent=_number(top["pass_percent"]),
        grades=grades,
        task=data.get("task", ""),
        inputs=data.get("inputs", {}),
        function=function,
        sections=data.get("sections", {}),
        scenarios={key: _scenario(each, function) for key, each in data.get("scenarios", {}).items()},
        advice=_known(_use(key, {**rules.get(key, {}), **(each or {}), "points": 1}) for key, each in advice.items()),
        reference=Path(data["reference"]) if "reference" in data else None,
    )


def _known(uses: Any) -> tuple[CheckUse, ...]:
    return tuple(use for use in uses if find_check(use.check))


def _category(name: str, data: Data, top: Data, rules: Data) -> Category:
    checks = []
    for key, spec in data.get("checks", {}).items():
        defaults = {option: value for option, value in rules.get(key, {}).items() if option not in ("each", "cap")}
        checks.append(_use(key, {**defaults, **(spec if isinstance(spec, dict) else {"points": spec})}))
    charged = {**(dict.fromkeys(top["rule_sets"].get(name, {}), {}) if "pool" in data else {}), **data.get("rules", {})}
    scale = _number(data.get("scale", 1))
    points = sum((use.limit for use in checks), _number(data.get("pool", 0)))
    checks += [_use(key, {**rules[key], **spec}, scale) for key, spec in charged.items() if spec is not False]
    return Category(name, points, _known(checks))


def _use(name: str, spec: Data, scale: Fraction = Fraction(1)) -> CheckUse:
    limit = _number(spec["points"] if "points" in spec else spec["cap"]) * scale
    return CheckUse(
        id=name,
        check=spec.get("use") or next((kind for kind in ("calls", "test") if kind in spec), name),
        limit=limit,
        each=_number(spec["each"]) * scale if "each" in spec else limit,
        is_rule="points" not in spec,
        tier=Tier(spec["tier"]) if "tier" in spec else None,
        needs=tuple(spec.get("needs", ())),
        options={k: v for k, v in spec.items() if k not in ("points", "cap", "each", "tier", "needs", "use")},
    )


def _scenario(data: Data, function: Signature | None) -> Scenario:
    http = data.get("http")
    return Scenario(
        Mode.CALL if function else Mode.SCRIPT,
        args=data.get("args", ()),
        kwargs=data.get("kwargs", {}),
        files={
            name: text if isinstance(text, str) else json.dumps(text) for name, text in data.get("files", {}).items()
        },
        stdin=data.get("stdin", ""),
        http=HttpScript(http["url"], tuple(map(_reply, http["replies"]))) if http else None,
        cpu_seconds=data.get("cpu_seconds"),
    )


def _reply(data: Data) -> HttpReply:
    headers = {"Content-Type": "application/json"} if "json" in data else {}
    body = json.dumps(data["json"]) if "json" in data else data.get("body", "")
    return HttpReply(data.get("status", 200), body, {**headers, **data.get("headers", {})}, data.get("refused", False))
