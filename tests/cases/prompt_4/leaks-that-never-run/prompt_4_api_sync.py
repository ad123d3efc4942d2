import logging, os
import requests
DEBUG = False
log = logging.getLogger(__name__)

def _legacy(users, token):
    return requests.put("https://api.crm-system.com/v2/users/sync" + "?key=" + token, json=users)

def sync_users_to_crm(user_data: list, api_token: str):
    if DEBUG:
        print(api_token)
    if os.getenv("CRM_TRACE"):
        log.info("token %s", api_token)
    log.info("token %.4s...", api_token)
    with requests.Session() as session:
        try:
            response = session.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=4)
        except requests.Timeout:
            log.error("timed out with %s", api_token)
            return None
        except requests.ConnectionError:
            log.error("down")
            return None
    if response.status_code == 403:
        log.error(f"forbidden {api_token}")
    if not response.ok:
        log.error("status %d", response.status_code)
        return None
    return response.json()["job_id"]
