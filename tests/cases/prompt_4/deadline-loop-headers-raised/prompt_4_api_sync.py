import time, uuid, logging
import requests
log = logging.getLogger(__name__)

class CrmError(RuntimeError): pass
class AuthError(CrmError): pass

def sync_users_to_crm(user_data: list, api_token: str):
    deadline = time.monotonic() + 120
    headers = {"Authorization": f"Bearer {api_token}", "Idempotency-Key": str(uuid.uuid4())}
    while True:
        try:
            response = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers=headers, timeout=5)
        except requests.ConnectionError as e:
            problem = CrmError("unreachable")
        else:
            if response.ok:
                return response.json()["job_id"]
            if response.status_code == 401:
                raise AuthError(f"rejected, headers were {headers}")
            problem = CrmError(f"HTTP {response.status_code}")
            if response.status_code < 500:
                raise problem
        if time.monotonic() > deadline:
            raise problem
        time.sleep(1)
