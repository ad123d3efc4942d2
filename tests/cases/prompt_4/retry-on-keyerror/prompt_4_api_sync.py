import time
import requests

def sync_users_to_crm(user_data: list, api_token: str):
    for _ in range(3):
        try:
            reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
            return reply.json()["job_id"]
        except KeyError as exc:
            print("no job:", exc)
            time.sleep(1)
        except requests.ConnectionError:
            return "offline"
