from functools import wraps


def listify(func):
    @wraps(func)
    def wrapper(*args, **kwargs):
        return list(func(*args, **kwargs))
    return wrapper


def tier(stats):
    match stats:
        case {"total_posts": posts, "total_comments": comments} if posts > 100 and comments > 300:
            return "Gold"
        case {"total_posts": posts} if posts > 50:
            return "Silver"
        case _:
            return "Bronze"


@listify
def transform_and_enrich_users(user_list):
    for user in user_list:
        try:
            user["id"] = int(user["id"])
            user["stats"]["age"] = int(user["stats"]["age"])
            user["account_tier"] = tier(user["stats"])
            user["contact"]["email_provider"] = user["contact"]["email"].split("@")[1]
        except Exception:
            pass
        yield user
