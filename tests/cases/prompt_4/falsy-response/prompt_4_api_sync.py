import requests

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        response = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=3)
        response.raise_for_status()
        return response.json()["job_id"]
    except requests.RequestException as e:
        status = e.response.status_code if e.response else "unknown"
        print(f"Sync failed ({status})")
