import json
import logging
import sys
from pathlib import Path

import yaml

logger = logging.getLogger(__name__)


def eligible(users: list[dict], rules: dict):
    for user in users:
        try:
            if user["profile"]["country"] != "USA":
                continue
            if user["stats"]["age"] > rules["min_age_years"] and user["stats"]["total_posts"] > rules["minimum_posts"]:
                yield user
        except (KeyError, TypeError) as error:
            logger.warning("Skipping %s: %s", user.get("id"), error)


def main() -> None:
    config = yaml.safe_load(Path(sys.argv[1]).read_text())
    users = json.loads(Path(config["paths"]["legacy_data_source"]).read_text())["users"]
    print("--- PROCESSED USERS ---")
    print("[")
    rows = [json.dumps({"user_id": user["id"], "email": user["contact"]["email"]}) for user in eligible(users, config["validation_rules"])]
    print(",\n".join(rows))
    print("]")
    print("--- END ---")


if __name__ == "__main__":
    main()
