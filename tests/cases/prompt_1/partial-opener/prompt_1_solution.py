import gzip, json, logging, sys
from functools import partial
from pathlib import Path
import yaml

read = partial(open, encoding="utf-8")


class Logged:
    @property
    def log(self) -> logging.Logger:
        return logging.getLogger(type(self).__name__)


class Job(Logged):
    def __call__(self, name: Path) -> list:
        with read(name) as stream:
            rules = yaml.safe_load(stream)["validation_rules"]
        opener = gzip.open if name.suffix == ".gz" else open
        with opener("user_data.json", "rt") as stream:
            return [user for user in json.load(stream)["users"] if self.keep(user, rules)]

    def keep(self, user: dict, rules: dict) -> bool:
        try:
            return user["profile"]["country"] == "USA" and int(user["stats"]["age"]) > 21 and user["stats"]["total_posts"] > 5
        except KeyError:
            self.log.info("skip")
            return False


if __name__ == "__main__":
    print(json.dumps([{"email": u["contact"]["email"]} for u in Job()(Path(sys.argv[1]))]))
