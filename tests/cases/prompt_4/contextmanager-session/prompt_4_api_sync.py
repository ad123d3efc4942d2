from contextlib import contextmanager
import requests

class SyncError(RuntimeError):
    def __init__(self, message, status=None):
        super().__init__(message)
        self.status = status

@contextmanager
def crm(token):
    session = requests.Session()
    session.headers.update(Authorization=f"Token {token}")
    try:
        yield session
    finally:
        session.close()

@contextmanager
def translated():
    try:
        yield
    except requests.HTTPError as exc:
        raise SyncError(f"CRM returned {exc.response.status_code}") from exc
    except requests.ConnectionError as exc:
        raise SyncError("CRM unreachable") from exc

def sync_users_to_crm(user_data: list, api_token: str):
    with translated(), crm(api_token) as session:
        reply = session.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data})
        reply.raise_for_status()
        return reply.json()["job_id"]
