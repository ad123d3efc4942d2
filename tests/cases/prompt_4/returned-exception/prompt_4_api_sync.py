import requests

class CrmError(Exception):
    message = "The CRM failed"
    def __str__(self):
        return self.message
class BadData(CrmError):
    message = "The data was rejected"
class BadToken(CrmError):
    message = "The token was rejected"
class Offline(CrmError):
    message = "The CRM is unreachable"

def sync_users_to_crm(user_data, api_token):
    """Return (job ID, error), Go style."""
    try:
        reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
    except requests.ConnectionError:
        return None, Offline()
    if reply.ok:
        return reply.json()["job_id"], None
    return None, {400: BadData, 401: BadToken}.get(reply.status_code, CrmError)()
