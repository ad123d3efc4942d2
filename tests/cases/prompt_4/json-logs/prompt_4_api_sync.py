import json, logging, sys, time, uuid
import requests

class JsonFormatter(logging.Formatter):
    def format(self, record):
        return json.dumps({"ts": record.created, "event": record.getMessage(), "status": getattr(record, "status", None)})

log = logging.getLogger("crm")
handler = logging.StreamHandler(sys.stdout)
handler.setFormatter(JsonFormatter())
log.addHandler(handler)
log.propagate = False

def sync_users_to_crm(user_data, api_token):
    """Sync."""
    try:
        reply = requests.Session().post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}", "X-Request-ID": uuid.uuid4().hex}, timeout=5)
    except requests.ConnectionError:
        log.error("network_error")
        return None
    if reply.ok:
        return reply.json()["job_id"]
    log.error("http_error", extra={"status": reply.status_code})
