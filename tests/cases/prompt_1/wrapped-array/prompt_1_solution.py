import json
import logging
import sys
from pathlib import Path

import yaml

logger = logging.getLogger(__name__)


def qualifies(user: dict, rules: dict) -> bool:
    stats = user.get("stats", {})
    if user.get("profile", {}).get("country") != "USA":
        return False
    return int(stats.get("age", 0)) > rules["min_age_years"] and stats.get("total_posts", 0) > rules["minimum_posts"]


def main() -> int:
    try:
        config = yaml.safe_load(Path(sys.argv[1]).read_text())
        users = json.loads(Path(config["paths"]["legacy_data_source"]).read_text())["users"]
    except OSError as error:
        logger.error("Cannot read the input: %s", error)
        return 1
    kept = [user for user in users if qualifies(user, config["validation_rules"])]
    print(json.dumps({"count": len(kept), "users": kept}, indent=2))
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
