import requests

def sync_users_to_crm(user_data: list, api_token: str):
    headers = {"X-API-Key": api_token, "Content-Type": "application/json"}
    try:
        response = requests.post("https://api.crm-system.com/v2/users/sync", data={"users": user_data}, headers=headers, timeout=5)
    except requests.RequestException:
        return {"error": "network"}
    if response.status_code != 200:
        return {"error": "http", "status_code": response.status_code}
    return response.json()
