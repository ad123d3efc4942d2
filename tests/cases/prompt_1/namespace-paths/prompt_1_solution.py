import argparse, json, logging, pathlib, types
import yaml


def arguments():
    parser = argparse.ArgumentParser()
    parser.add_argument("config", type=pathlib.Path)
    return parser.parse_args()


def parse(location, reader):
    with location.open() as stream:
        return reader(stream)


def keep(user, rules):
    try:
        return user["profile"]["country"] == "USA" and int(user["stats"]["age"]) > rules.min_age_years and user["stats"]["total_posts"] > rules.minimum_posts
    except KeyError as e:
        logging.root.warning("no %s", e)


def main():
    config_at = arguments().config
    config = parse(config_at, yaml.safe_load)
    rules = types.SimpleNamespace(**config["validation_rules"])
    users = parse(config_at.with_name("user_data.json"), json.load)["users"]
    print(json.dumps([{"email": u["contact"]["email"]} for u in users if keep(u, rules)]))


if __name__ == "__main__":
    main()
