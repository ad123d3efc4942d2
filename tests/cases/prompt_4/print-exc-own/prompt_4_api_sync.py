import traceback
import requests

def sync_users_to_crm(user_data, api_token):
    """Sync."""
    try:
        try:
            reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
        except requests.ConnectionError:
            raise RuntimeError("The CRM is unreachable") from None
        if not reply.ok:
            raise RuntimeError(f"The CRM answered {reply.status_code}")
        return reply.json()["job_id"]
    except RuntimeError:
        traceback.print_exc()
