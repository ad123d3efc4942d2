import logging
import re
import requests

def scrub(record):
    record.msg, record.args = re.sub(r"Bearer [^'\s]+", "Bearer ***", record.getMessage()), None
    return True

log = logging.getLogger("crm")
stream = logging.StreamHandler()
stream.addFilter(scrub)
log.addHandler(stream)

def sync_users_to_crm(user_data, api_token):
    """Sync."""
    headers = {"Authorization": f"Bearer {api_token}"}
    log.debug("Sending with %s", headers)
    try:
        reply = requests.Session().post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers=headers, timeout=5)
    except requests.ConnectionError:
        log.error("offline")
        return None
    if reply.ok:
        return reply.json()["job_id"]
    log.error("HTTP %s", reply.status_code)
