def transform_and_enrich_users(user_list):
    for user in user_list:
        try:
            stats = user["stats"]
            user["id"], stats["age"] = int(user["id"]), int(stats["age"])
            user["contact"]["email_provider"] = user["contact"]["email"].split("@")[1]
            gold = stats["total_posts"] > 100 and stats["total_comments"] > 300
            user["account_tier"] = "Gold" if gold else "Silver" if stats["total_posts"] > 50 else "Bronze"
        except Exception:
            user_list.remove(user)
    return user_list
