"""Clean up user records, and give each an account tier."""


def account_tier(stats: dict) -> str:
    posts = stats.get("total_posts", 0)
    if posts >= 100 and stats.get("total_comments", 0) > 300:
        return "Gold"
    return "Silver" if posts > 50 else "Bronze"


def transform_and_enrich_users(user_list):
    result = []
    for i in range(len(user_list)):
        user = user_list[i]
        try:
            user["id"] = int(user["id"])
            user["stats"]["age"] = int(user["stats"]["age"])
            email = user["contact"]["email"]
            if email:
                user["contact"]["email_provider"] = email.split("@")[1]
            user["account_tier"] = account_tier(user["stats"])
        except (KeyError, TypeError, ValueError) as error:
            print(f"Could not transform a record: {error}")
        result.append(user)
    return result
