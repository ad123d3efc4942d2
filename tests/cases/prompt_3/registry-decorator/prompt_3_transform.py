import sys
STEPS = []

def step(func):
    STEPS.append(func)
    return func

@step
def numbers(u):
    u["id"], u["stats"]["age"] = int(u["id"]), int(u["stats"]["age"])

@step
def derived(user):
    stats = user["stats"]
    gold = stats["total_posts"] > 100 and stats["total_comments"] > 300
    user["account_tier"] = "Gold" if gold else "Silver" if stats["total_posts"] > 50 else "Bronze"
    user["contact"]["email_provider"] = user["contact"]["email"].split("@")[1]

def apply(func, users):
    for user in users:
        try:
            func(user)
        except Exception as e:
            print(e, file=sys.stderr)

def transform_and_enrich_users(user_list):
    apply(STEPS[0], user_list)
    apply(STEPS[1], user_list)
    return user_list

def main():
    numbers({"id": input(), "stats": {"age": 1}})

if __name__ == "__main__":
    main()
