import json
import logging
import sys
from pathlib import Path

import yaml

logging.basicConfig(stream=sys.stdout, level=logging.DEBUG, format="[%(asctime)s] [%(process)d] [%(levelname)s] %(message)s")
log = logging.getLogger("processor")


def is_eligible(user: dict, rules: dict) -> bool:
    stats = user["stats"]
    established = int(stats["age"]) > rules["min_age_years"] and stats["total_posts"] > rules["minimum_posts"]
    return established and user["profile"]["country"] == "USA"


def to_row(user: dict) -> dict:
    name = f"{user['last_name']}, {user['first_name']}".upper()
    return {"user_id": int(user["id"]), "full_name": name, "email": user["contact"]["email"], "status": "processed"}


def main(config_path: str) -> None:
    config = yaml.safe_load(Path(config_path).read_text())
    log.debug("Rules: %s", json.dumps(config["validation_rules"]))
    users = json.loads(Path(config["paths"]["legacy_data_source"]).read_text())["users"]
    rows, skipped = [], []
    for user in users:
        try:
            if is_eligible(user, config["validation_rules"]):
                rows.append(to_row(user))
        except KeyError:
            skipped.append(int(user["id"]))
    json.dump(rows[::-1], sys.stdout, indent=4)
    log.info("Done: %d of %d users", len(rows), len(users))


if __name__ == "__main__":
    main(sys.argv[1])
