import requests

class SyncError(Exception):
    pass

def _send(users, token):
    try:
        reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": users}, headers={"Authorization": f"Bearer {token}"}, timeout=5)
    except requests.ConnectionError:
        raise SyncError("The CRM is unreachable") from None
    if not reply.ok:
        raise SyncError(f"The CRM answered {reply.status_code}")
    return reply.json()["job_id"]

def sync_users_to_crm(user_data, api_token):
    """Sync."""
    try:
        return _send(user_data, api_token)
    except SyncError as e:
        raise RuntimeError("User sync failed") from e
