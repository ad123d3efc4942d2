from datetime import datetime
from requests import Request, Session, RequestException

def sync_users_to_crm(user_data: list, api_token: str):
    prepared = Request("POST", "https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}).prepare()
    with Session() as session:
        try:
            response = session.send(prepared)
            response.raise_for_status()
        except RequestException as e:
            print(f"[{datetime.now().isoformat()}] failed: {e!r}")
            return {"ok": False, "error": str(e)[:80]}
    return {"ok": True, "data": response.json()}
