import time
import requests

def sync_users_to_crm(user_data, api_token):
    """Sync."""
    errors = []
    for attempt in range(3):
        try:
            reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
        except requests.ConnectionError:
            errors.append(OSError("The CRM is unreachable"))
        else:
            if reply.ok:
                return reply.json()["job_id"]
            errors.append(RuntimeError(f"The CRM answered {reply.status_code}"))
        time.sleep(attempt + 1)
    raise ExceptionGroup("Sync failed", errors)
