from __future__ import annotations

import argparse
import asyncio
import json
import logging
from collections.abc import AsyncIterator
from pathlib import Path

import yaml

log = logging.getLogger("pipeline").getChild("users")


async def slurp(path: Path) -> str:
    return await asyncio.to_thread(path.read_text, encoding="utf-8")


async def records(config: dict) -> AsyncIterator[dict]:
    key = "legacy_data_source" if config["use_legacy_paths"] in (True, "true") else "data_source"
    for record in json.loads(await slurp(Path(config["paths"][key])))["users"]:
        yield record


def judge(record: dict, rules: dict) -> dict | None:
    match record:
        case {"profile": {"country": "USA"}, "stats": {"age": age, "total_posts": posts}}:
            if int(age) > rules["min_age_years"] and posts > rules["minimum_posts"]:
                name = f"{record['first_name']} {record['last_name']}"
                return {"user_id": record["id"], "full_name": name, "email": record["contact"]["email"], "status": "ok"}
    return None


async def run(path: Path) -> None:
    config = yaml.safe_load(await slurp(path))
    rows = []
    async for record in records(config):
        try:
            if row := judge(record, config["validation_rules"]):
                rows.append(row)
        except* ValueError:
            log.exception("bad record")
    print(json.dumps(rows, indent=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("config", nargs="?", type=Path, default=Path("config.yaml"))
    asyncio.run(run(parser.parse_args().config))
