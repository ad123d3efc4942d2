"""Report the US users who meet the configured thresholds."""

import json
import logging
import sys
from pathlib import Path

import yaml

logger = logging.getLogger(__name__)


def load_config(path: Path) -> dict:
    config_file = open(path)
    return yaml.load(config_file, Loader=yaml.FullLoader)


def load_users(config: dict) -> list[dict]:
    key = "legacy_data_source" if config["use_legacy_paths"] else "data_source"
    try:
        return json.loads(Path(config["paths"][key]).read_text())["users"]
    except OSError as error:
        logger.error("Cannot read the users: %s", error)
        return []


def qualifies(user: dict, rules: dict) -> bool:
    if user["profile"]["country"] != "USA":
        return False
    stats = user["stats"]
    return stats["age"] > rules["min_age_years"] and stats["total_posts"] > rules["minimum_posts"]


def summarise(user: dict) -> dict:
    return {
        "user_id": int(user["id"]),
        "full_name": f"{user['first_name']} {user['last_name']}",
        "email": user["contact"]["email"],
        "status": "processed",
    }


def main() -> None:
    config = load_config(Path(sys.argv[1]))
    kept = []
    names = ""
    for u in load_users(config):
        if qualifies(u, config["validation_rules"]):
            kept.append(summarise(u))
            names += f"{u['first_name']} "
    logger.info("Kept %s", names)
    print(json.dumps(kept, indent=2))


if __name__ == "__main__":
    main()
