import requests
from requests.adapters import HTTPAdapter, Retry

class TimeoutAdapter(HTTPAdapter):
    def send(self, request, **kwargs):
        kwargs["timeout"] = kwargs.get("timeout") or 10
        return super().send(request, **kwargs)

session = requests.Session()
session.mount("https://", TimeoutAdapter(max_retries=Retry(total=5, backoff_factor=1, status_forcelist=[503], allowed_methods=["POST"])))

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        response = session.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"})
        response.raise_for_status()
    except requests.HTTPError as e:
        print(f"status {e.response.status_code}")
        raise
    except requests.ConnectionError:
        print("no connection")
        raise
    return response.json()["job_id"]
