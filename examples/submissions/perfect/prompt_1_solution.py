"""Print the established US users of an export, as a JSON array."""

import argparse
import json
import logging
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import yaml

COUNTRY = "USA"
ACTIVE_DAYS = 30

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """What the script needs of the config file."""

    data_file: Path
    min_age: int
    min_posts: int


def load_settings(path: Path) -> Settings:
    """Read the config file, whose booleans and numbers may be written as strings."""
    config = yaml.safe_load(path.read_text(encoding="utf-8"))
    legacy = str(config["use_legacy_paths"]).lower() == "true"
    source = config["paths"]["legacy_data_source" if legacy else "data_source"]
    rules = config["validation_rules"]
    return Settings(Path(source), int(rules["min_age_years"]), int(rules["minimum_posts"]))


def qualifies(user: dict[str, Any], settings: Settings) -> bool:
    """Tell whether a user is in the country, and exceeds both thresholds."""
    if user["profile"]["country"] != COUNTRY:
        return False
    stats = user["stats"]
    return int(stats["age"]) > settings.min_age and int(stats["total_posts"]) > settings.min_posts


def summarise(user: dict[str, Any]) -> dict[str, Any]:
    """Return the object that is printed for a user."""
    absence = date.today() - date.fromisoformat(user["metadata"]["last_login"])
    return {
        "user_id": user["id"],
        "full_name": f"{user['first_name']} {user['last_name']}",
        "email": user["contact"]["email"],
        "status": "active" if absence.days < ACTIVE_DAYS else "inactive",
    }


def select(users: list[dict[str, Any]], settings: Settings) -> list[dict[str, Any]]:
    """Summarise the users who qualify. A record that cannot be judged is logged and left out."""
    summaries = []
    for position, user in enumerate(users, start=1):
        try:
            if qualifies(user, settings):
                summaries.append(summarise(user))
        except (KeyError, TypeError, ValueError) as error:
            logger.warning("Left out record %d: %r", position, error)
    return summaries


def main() -> int:
    """Run the script, and return its exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", type=Path, default=Path("config.yaml"))
    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
    try:
        settings = load_settings(parser.parse_args().config)
        users = json.loads(settings.data_file.read_text(encoding="utf-8"))["users"]
    except (OSError, KeyError, TypeError, ValueError, yaml.YAMLError) as error:
        logger.error("Cannot load the input: %r", error)
        return 1
    print(json.dumps(select(users, settings), indent=2))
    return 0


if __name__ == "__main__":
    sys.exit(main())
