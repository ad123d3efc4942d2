import requests

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        return requests.post("https://crm.example.invalid/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5).json()["job_id"]
    except requests.RequestException:
        print("offline")
