import requests

CONFIG = {"url": "https://api.crm-system.com/v2/users/sync", "timeout_seconds": 10}

def sync_users_to_crm(user_data: list, api_token: str):
    job = None
    try:
        reply = requests.post(CONFIG["url"], json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=CONFIG.get("timeout"))
        reply.raise_for_status()
        job = reply.json()["job_id"]
    except* requests.HTTPError:
        print("HTTP", reply.status_code)
    except* OSError:
        print("offline")
    return job
