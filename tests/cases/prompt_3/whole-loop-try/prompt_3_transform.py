import copy
import logging


def account_tier(stats):
    posts, comments = stats.get("total_posts", 0), stats.get("total_comments", 0)
    if posts > 100 and comments > 300:
        return "Gold"
    return "Silver" if posts > 50 else "Bronze"


def transform_and_enrich_users(user_list):
    """Return enriched copies, or an empty list if the batch is bad."""
    users = copy.deepcopy(user_list)
    try:
        for user in users:
            user["id"] = int(user["id"])
            if "age" in (stats := user.get("stats") or {}):
                stats["age"] = int(stats["age"])
            if "@" in (email := (user.get("contact") or {}).get("email") or ""):
                user["contact"]["email_provider"] = email.split("@")[1]
            user["account_tier"] = account_tier(stats)
    except (TypeError, ValueError) as error:
        logging.error("The batch is bad: %s", error)
        return []
    return users
