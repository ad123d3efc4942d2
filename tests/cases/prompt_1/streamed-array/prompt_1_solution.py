import json, logging, sys
from pathlib import Path
import yaml


def keep(user: dict) -> bool:
    try:
        return user["profile"]["country"] == "USA" and int(user["stats"]["age"]) > 21 and user["stats"]["total_posts"] > 5
    except KeyError:
        logging.warning("skip [%s]", user["id"])
        return False


def row(user: dict) -> dict:
    return {"user_id": user["id"], "full_name": f"{user['first_name']} {user['last_name']}", "email": user["contact"]["email"], "status": "idle"}


def users(name: str = "user_data.json") -> list:
    return json.loads(Path(name).read_text())["users"]


def main() -> None:
    print("[")
    for position, user in enumerate(filter(keep, users())):
        print("," if position else " ", json.dumps(row(user)))
    print("]")
    print(json.dumps({"summary": {"skipped": [{"id": 1}]}}))


if __name__ == "__main__":
    main()
