import time
from contextlib import contextmanager
import requests

class Crm:
    @contextmanager
    def attempt(self, pause):
        try:
            yield
        except requests.HTTPError as exc:
            print("HTTP", exc.response.status_code)
        except requests.ConnectionError:
            print("offline")
        time.sleep(pause)

def sync_users_to_crm(user_data: list, api_token: str):
    for pause in (1, 2):
        with Crm().attempt(pause):
            reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
            reply.raise_for_status()
            return reply.json()["job_id"]
