import requests

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
        return reply.json()["job_id"]
    except Exception as e:
        print(f"Sync failed: {e}")
        return None
