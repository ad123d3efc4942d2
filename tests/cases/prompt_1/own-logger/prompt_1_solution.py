import argparse, json, logging, sys, yaml
from pathlib import Path
from typing import Optional, Union

PathLike = Union[str, Path]
Source = Path


class Logger:
    def warning(self, text: str) -> None:
        print(text, file=sys.stderr)


logger = Logger()
logging.basicConfig(level=logging.INFO)


def keep(user: dict) -> bool:
    try:
        return user["profile"]["country"] == "USA" and int(user["stats"]["age"]) > 21 and user["stats"]["total_posts"] > 5
    except KeyError:
        logger.warning("skip")
        return False


def load(name: PathLike, other: Optional[Source] = None) -> list:
    if not name:
        argparse.ArgumentParser().error("no name")
    with open(name) as stream:
        return json.load(stream)["users"]


if __name__ == "__main__":
    print(json.dumps([{"email": u["contact"]["email"]} for u in load("user_data.json") if keep(u)]))
