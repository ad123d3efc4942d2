from contextlib import ExitStack
import requests

def sync_users_to_crm(user_data: list, api_token: str):
    with ExitStack() as stack:
        session = stack.enter_context(requests.Session())
        session.headers = {"Authorization": api_token}
        try:
            reply = session.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data})
        except requests.ConnectionError:
            return "offline"
    return reply.json()["job_id"] if reply.ok else f"HTTP {reply.status_code}"
