import logging
import re
import requests

class Redacting(logging.Formatter):
    def format(self, record):
        return re.sub(r"Bearer [^'\s]+", "Bearer ***", super().format(record))

log = logging.getLogger("crm")
stream = logging.StreamHandler()
stream.setFormatter(Redacting("%(asctime)s %(levelname)s %(message)s"))
log.addHandler(stream)
log.setLevel(logging.INFO)
log.propagate = False

def sync_users_to_crm(user_data, api_token):
    """Sync."""
    headers = {"Authorization": f"Bearer {api_token}"}
    log.info("Sending with %s", headers)
    try:
        reply = requests.Session().post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers=headers, timeout=5)
    except requests.ConnectionError:
        log.error("offline")
        return None
    if reply.ok:
        return reply.json()["job_id"]
    log.error("HTTP %s", reply.status_code)
