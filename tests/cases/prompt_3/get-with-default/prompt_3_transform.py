from typing import Any, Dict, List


def transform_and_enrich_users(user_list: List[Dict[str, Any]]) -> List[Dict[str, Any]]:
    """Clean and enrich the user records."""
    for user in user_list:
        email = user.get("contact", {}).get("email")
        if email and "@" in email:
            user["contact"]["email_provider"] = email.split("@")[1]
        stats = user.get("stats", {})
        for holder, key in ((user, "id"), (stats, "age")):
            try:
                holder[key] = int(holder[key])
            except (KeyError, ValueError):
                print(f"Warning: cannot convert {key}")
        posts, comments = stats.get("total_posts", 0), stats.get("total_comments", 0)
        if posts > 100 and comments > 300:
            user["account_tier"] = "Gold"
        else:
            user["account_tier"] = "Silver" if posts > 50 else "Bronze"
    return user_list
