import logging
from http import HTTPStatus
from urllib.parse import urlencode, urljoin
import requests

log = logging.getLogger(__name__)

def _ok(reply):
    return reply.json().get("job_id")

def _other(reply):
    log.error("Unexpected %d", reply.status_code)

HANDLERS = {
    HTTPStatus.OK: _ok,
    HTTPStatus.BAD_REQUEST: lambda reply: log.error("Bad data: %s", reply.text),
    HTTPStatus.UNAUTHORIZED: lambda reply: log.error("Bad token"),
}

def sync_users_to_crm(user_data: list, api_token: str):
    url = urljoin("https://api.crm-system.com/v2/", "users/sync") + "?" + urlencode({"token": api_token})
    try:
        reply = requests.post(url, json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5)
    except requests.RequestException:
        log.error("No network")
        return None
    return HANDLERS.get(reply.status_code, _other)(reply)
