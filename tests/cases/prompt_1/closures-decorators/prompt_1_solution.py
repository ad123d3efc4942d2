import functools, json, logging, sys
import pathlib as pl
from contextlib import suppress as ignoring
import yaml as y

RULES = {}


def rule(fn):
    RULES[fn.__name__] = fn
    return fn


@rule
def american(user: dict, _limits) -> bool:
    return user["profile"]["country"] == "USA"


@rule
def seasoned(user: dict, limits) -> bool:
    return int(user["stats"]["age"]) > limits["min_age_years"] and user["stats"]["total_posts"] > limits["minimum_posts"]


def judge(limits):
    def passes(user) -> bool:
        with ignoring(KeyError, ValueError):
            return all(test(user, limits) for test in RULES.values())
        logging.getLogger(__name__).info("skip")
        return False
    return passes


if __name__ == "__main__":
    with pl.Path(sys.argv[1]).open() as f, open("user_data.json") as g:
        c = y.safe_load(f)
        users = json.load(g)["users"]
    print(json.dumps([dict(user_id=u["id"], full_name=u["first_name"] + " " + u["last_name"], email=u["contact"]["email"], status="a") for u in filter(judge(c["validation_rules"]), users)]))
