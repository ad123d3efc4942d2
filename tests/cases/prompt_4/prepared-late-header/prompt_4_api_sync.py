import itertools, time
import requests

def sync_users_to_crm(user_data: list, api_token: str):
    session = requests.Session()
    prepared = session.prepare_request(requests.Request("POST", "https://api.crm-system.com/v2/users/sync", json={"users": user_data}))
    prepared.headers["Authorization"] = f"Bearer {api_token}"
    settings = session.merge_environment_settings(prepared.url, {}, None, None, None)
    for attempt in itertools.count(1):
        try:
            reply = session.send(prepared.copy(), **settings)
            return reply.json()["job_id"] if reply.ok else f"HTTP {reply.status_code}"
        except requests.ConnectionError:
            if attempt == 3:
                return "offline"
            time.sleep(attempt)
