import json

class Enricher:
    def enrich(self, user):
        try:
            stats = user["stats"]
            user["id"], stats["age"] = int(user["id"]), int(stats["age"])
            gold = stats["total_posts"] > 100 and stats["total_comments"] > 300
            user["account_tier"] = "Gold" if gold else "Silver" if stats["total_posts"] > 50 else "Bronze"
            user["contact"]["email_provider"] = user["contact"]["email"].split("@")[1]
        except Exception as e:
            print(e)
        return user

    @staticmethod
    def load_sample(p):
        with open(p) as f:
            return json.load(f)

def transform_and_enrich_users(user_list):
    return [Enricher().enrich(user) for user in user_list]

if __name__ == "__main__":
    print(transform_and_enrich_users(Enricher.load_sample("users.json")))
