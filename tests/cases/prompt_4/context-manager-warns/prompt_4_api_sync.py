from contextlib import contextmanager
from functools import partial
import warnings
import requests

@contextmanager
def crm(token):
    session = requests.Session()
    session.request = partial(session.request, timeout=10)
    session.headers.update(Authorization=f"Bearer {token}")
    try:
        yield session
    except requests.HTTPError as e:
        warnings.warn({400: "bad", 401: "who", 503: "later"}.get(e.response.status_code, "other"))
    except requests.ConnectionError:
        warnings.warn("offline")
    finally:
        session.close()

def sync_users_to_crm(user_data: list, api_token: str):
    with crm(api_token) as session:
        response = session.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data})
        response.raise_for_status()
        return response.json()["job_id"]
