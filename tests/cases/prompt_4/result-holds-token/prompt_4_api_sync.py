from types import SimpleNamespace
import requests

class CrmError(Exception):
    def __init__(self, status):
        self.status = status

    def __str__(self):
        return f"CRM error {self.status or 'offline'}"

def sync_users_to_crm(user_data: list, api_token: str):
    headers = {"Authorization": f"Bearer {api_token}"}
    try:
        reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers=headers, timeout=5)
    except requests.ConnectionError:
        raise CrmError(None)
    if not reply.ok:
        raise CrmError(reply.status_code)
    return SimpleNamespace(job=reply.json()["job_id"], sent=headers)
