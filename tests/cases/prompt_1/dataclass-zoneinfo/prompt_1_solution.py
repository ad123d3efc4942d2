#!/usr/bin/env python3
"""Process user records."""
from __future__ import annotations

import argparse
import json
import logging
from dataclasses import asdict, dataclass
from datetime import datetime, timezone
from functools import reduce
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import yaml

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Summary:
    user_id: str
    full_name: str
    email: str
    status: str


def lookup(record: dict[str, Any], dotted: str) -> Any:
    return reduce(lambda node, key: node.get(key) if isinstance(node, dict) else None, dotted.split("."), record)


def status_of(record: dict[str, Any]) -> str:
    zone = ZoneInfo(record["profile"]["timezone"])
    seen = datetime.strptime(record["metadata"]["last_login"], "%Y-%m-%d").replace(tzinfo=zone)
    return "active" if (datetime.now(timezone.utc) - seen).days < 30 else "inactive"


def process(records: list[dict[str, Any]], rules: dict[str, Any]) -> list[Summary]:
    kept = []
    for record in records:
        missing = [name for name in rules["required_fields"] if not lookup(record, name)]
        if missing:
            logger.warning("User %s lacks %s", record.get("id"), missing)
            continue
        age, posts = int(lookup(record, "stats.age") or 0), int(lookup(record, "stats.total_posts") or 0)
        if lookup(record, "profile.country") == "USA" and age >= rules["min_age_years"] and posts >= rules["minimum_posts"]:
            name = f"{record['first_name']} {record['last_name']}"
            kept.append(Summary(record["id"], name, record["contact"]["email"], status_of(record)))
    return kept


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("config", type=Path)
    config_path = parser.parse_args().config.resolve()
    config = yaml.safe_load(config_path.read_text())
    log_file = Path(config["paths"]["log_file"])
    log_file.parent.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(filename=log_file, level=logging.INFO)
    key = "legacy_data_source" if config["use_legacy_paths"] is True else "data_source"
    records = json.loads((config_path.parent / config["paths"][key]).read_text())["users"]
    print(json.dumps([asdict(each) for each in process(records, config["validation_rules"])], indent=2))


if __name__ == "__main__":
    main()
