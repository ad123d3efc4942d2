"""Pick the established US members out of a user export."""

import json
import logging
import sys
from datetime import date
from pathlib import Path

import yaml

logger = logging.getLogger(__name__)
COUNTRY = "USA"


def read_settings(path: str) -> dict:
    with Path(path).open(encoding="utf-8") as handle:
        return yaml.safe_load(handle)


def read_users(settings: dict) -> list:
    legacy = str(settings.get("use_legacy_paths")).lower() == "true"
    source = settings["paths"]["legacy_data_source" if legacy else "data_source"]
    with Path(source).open(encoding="utf-8") as handle:
        return json.load(handle)["users"]


def qualifies(user: dict, rules: dict) -> bool:
    if user["profile"]["country"] != COUNTRY:
        return False
    old_enough = int(user["stats"]["age"]) > rules["min_age_years"]
    return old_enough and int(user["stats"]["total_posts"]) > rules["minimum_posts"]


def summarise(user: dict) -> dict:
    away = date.today() - date.fromisoformat(user["metadata"]["last_login"])
    return {
        "user_id": str(user["id"]),
        "full_name": f"{user['first_name']} {user['last_name']}",
        "email": user["contact"]["email"],
        "status": "active" if away.days < 30 else "idle",
    }


def choose(users: list, rules: dict) -> list:
    chosen = []
    for user in users:
        try:
            if qualifies(user, rules):
                chosen.append(summarise(user))
        except (KeyError, TypeError, ValueError) as error:
            logger.warning("Skipped a record: %r", error)
    return chosen


DEFAULT_FIELDS = ["id", "email"]


class Rules:
    def __init__(self) -> None:
        self.fields = DEFAULT_FIELDS


class Report:
    def __init__(self) -> None:
        self.fields = []


def extend(report: Report) -> None:
    report.fields.append("status")


def main() -> None:
    logging.basicConfig(level=logging.INFO)
    settings = read_settings(sys.argv[1] if len(sys.argv) > 1 else "config.yaml")
    chosen = choose(read_users(settings), settings["validation_rules"])
    print(json.dumps(chosen, indent=2))


if __name__ == "__main__":
    main()
