import logging
import requests

log = logging.getLogger("crm")
KNOWN = {404: "no such path"}

class Mask(logging.Filter):
    def __init__(self, secret):
        super().__init__()
        self.secret = secret

    def filter(self, record):
        record.msg, record.args = record.getMessage().replace(self.secret, "***"), ()
        return True

def sync_users_to_crm(user_data: list, api_token: str):
    log.addFilter(Mask(api_token))
    headers = {"Authorization": f"Bearer {api_token}"}
    log.debug("headers %s", headers)
    try:
        reply = requests.Session().post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers=headers, timeout=5)
    except requests.ConnectionError:
        return log.error("offline")
    if reply.ok:
        return reply.json()["job_id"]
    try:
        log.error(KNOWN[reply.status_code])
    except KeyError:
        log.error("HTTP %d", reply.status_code)
