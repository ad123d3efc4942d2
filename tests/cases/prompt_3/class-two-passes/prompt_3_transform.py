class Pipeline:
    def __init__(self, users):
        self.users = list(users)

    def run(self):
        for user in self.users:
            self.numbers(user)
        position = 0
        while position < len(self.users):
            self.derive(self.users[position])
            position += 1
        return self.users

    def numbers(self, user):
        try:
            user["id"] = int(user["id"])
            user["stats"]["age"] = int(user["stats"]["age"])
        except (KeyError, ValueError):
            print("bad record")

    def derive(self, user):
        email = (user.get("contact") or {}).get("email") or ""
        if "@" in email:
            user["contact"]["email_provider"] = email.split("@")[1]
        stats = user.get("stats", {})
        posts = stats.get("total_posts", 0)
        gold = posts > 100 and stats.get("total_comments", 0) > 300
        user["account_tier"] = "Gold" if gold else "Silver" if posts > 50 else "Bronze"


def transform_and_enrich_users(user_list):
    return Pipeline(user_list).run()
