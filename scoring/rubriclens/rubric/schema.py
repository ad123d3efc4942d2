"""The JSON Schema of rubric files. `python -m rubriclens.rubric.schema` prints it."""

from __future__ import annotations

import json
import sys

from rubriclens.analyzers.config.values import TYPE_NAMES
from rubriclens.checks import check_ids
from rubriclens.rubric.check_table import COMMON_KEYS, entry_options, summary_of
from rubriclens.rubric.entries import NAMED_BY_THEIR_OPTION, Role
from rubriclens.rubric.format import RUBRIC
from rubriclens.rubric.shapes import AMOUNT, INCLUDED, NOTHING, OFF, TEXT, Record, Schema


def rubric_schema() -> Schema:
    """It describes each key alone. Sums, names of files and scenarios, and required keys need `rubric check`."""
    definitions = {"included": _included(), "section": _section()}
    for role in Role:
        definitions[f"{role.value}_table"] = _table(role)
        definitions[f"{role.value}_keys"] = {"properties": Record(COMMON_KEYS[role]).schema()["properties"]}
    definitions["no_options"] = {}
    for check in filter(entry_options, check_ids()):
        definitions[f"{check}_options"] = {"properties": Record(entry_options(check)).schema()["properties"]}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Rubriclens rubric"}
    return {**head, **RUBRIC.schema(), "$defs": definitions}


def schema_text() -> str:
    return json.dumps(rubric_schema(), indent=1, ensure_ascii=False) + "\n"


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _options_of(check: str) -> Schema:
    return _ref(f"{check}_options" if entry_options(check) else "no_options")


def _table(role: Role) -> Schema:
    """Keys are checks. Whichever check an entry uses, by its name, `use` or `calls` and the like, gives its options."""
    short_forms = [OFF.schema(), (AMOUNT if role is Role.CHECK else NOTHING).schema(), INCLUDED]
    borrowed = [{"required": [name], **_options_of(name)} for name in NAMED_BY_THEIR_OPTION]
    borrowed.append({"required": ["use"], "properties": {"use": {"enum": check_ids()}}})
    borrowed += [
        {"required": ["use"], "properties": {"use": {"const": check}}, **_options_of(check)}
        for check in filter(entry_options, check_ids())
    ]
    own = {"type": "object", **_ref(f"{role.value}_keys"), "anyOf": borrowed, "unevaluatedProperties": False}

    def entry(check: str) -> Schema:
        full = {"type": "object", "allOf": [_ref(f"{role.value}_keys"), _options_of(check)]}
        forms = [_ref(f"{role.value}_table/$defs/any"), {**full, "unevaluatedProperties": False}]
        return {"description": summary_of(check), "anyOf": forms}

    return {
        "type": "object",
        "properties": {check: entry(check) for check in check_ids()},
        "additionalProperties": {"anyOf": [OFF.schema(), own]},
        "$defs": {"any": {"anyOf": [*short_forms, _ref(f"{role.value}_table/additionalProperties")]}},
    }


def _included() -> Schema:
    properties = {
        "from_file": {"description": "Stands for this file's text.", **TEXT.schema()},
        "from_json": {"description": "Stands for this JSON file's data.", **TEXT.schema()},
    }
    one_key = {"additionalProperties": False, "minProperties": 1, "maxProperties": 1}
    return {"type": "object", "properties": properties, **one_key}


def _section() -> Schema:
    one_type = {"type": "array", "items": _ref("section"), "minItems": 1, "maxItems": 1}
    types_by_key = {"type": "object", "additionalProperties": _ref("section"), "minProperties": 1}
    return {"anyOf": [{"enum": list(TYPE_NAMES)}, one_type, types_by_key]}


if __name__ == "__main__":
    sys.stdout.buffer.write(schema_text().encode())
