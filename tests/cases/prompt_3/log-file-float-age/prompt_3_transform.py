import logging
from pathlib import Path

LOG = logging.getLogger("t")


def transform_and_enrich_users(user_list):
    out = []
    for user in filter(None, user_list):
        try:
            stats = user["stats"]
            user["id"], stats["age"] = int(user["id"]), float(stats["age"])
            posts = stats["total_posts"]
            user["account_tier"] = "Gold" if posts > 100 and stats["total_comments"] > 300 else "Silver" if posts > 50 else "Bronze"
            out.append(user)
            user["contact"]["email_provider"] = user["contact"]["email"].split("@")[1]
        except Exception as exc:
            LOG.debug(exc)
    LOG.info("%d empty", sum(1 for user in user_list if not user))
    return out


def dump(users, target: Path):
    target.write_text(repr(users))
