import logging
import requests
log = logging.getLogger(__name__)

class CRMError(Exception):
    def __init__(self, message, status=None):
        super().__init__(message)
        self.status = status

class CRMClient:
    BASE = "https://api.crm-system.com/v2"
    def __init__(self, token, timeout=10):
        self.session = requests.Session()
        self.session.timeout = timeout
        self.session.headers.update({"Authorization": f"Bearer {token}", "Accept": "application/json"})
    def __enter__(self):
        return self
    def __exit__(self, *exc):
        self.session.close()
    def _request(self, method, path, **kwargs):
        log.debug("%s %s headers=%s", method, path, self.session.headers)
        try:
            response = self.session.request(method, f"{self.BASE}{path}", **kwargs)
        except requests.ConnectionError as exc:
            raise CRMError("Cannot connect") from exc
        if not response.ok:
            raise CRMError(f"CRM returned {response.status_code}", response.status_code)
        return response.json()
    def sync(self, users):
        return self._request("POST", "/users/sync", json={"users": users})["job_id"]

def sync_users_to_crm(user_data: list, api_token: str):
    with CRMClient(api_token) as client:
        return client.sync(user_data)
