import requests

async def sync_users_to_crm(user_data: list, api_token: str):
    return requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5).json()["job_id"]
