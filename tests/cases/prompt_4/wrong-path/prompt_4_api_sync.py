import requests

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        response = requests.post("https://api.crm-system.com/v1/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
    except requests.RequestException:
        print("offline")
        return None
    if response.status_code == 401:
        print("bad token", api_token)
    elif not response.ok:
        print("failed", response.status_code)
    else:
        return response.json()["job_id"]
