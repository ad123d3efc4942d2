import json, ssl
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

def sync_users_to_crm(user_data: list, api_token: str):
    request = Request("https://api.crm-system.com/v2/users/sync", headers={"Authorization": f"Bearer {api_token}"})
    try:
        with urlopen(request, bytes(json.dumps({"users": user_data}), "utf-8"), 7, context=ssl.create_default_context()) as reply:
            return json.load(reply)["job_id"]
    except HTTPError as exc:
        print("HTTP", exc.code, exc.read().decode())
    except URLError:
        print("offline")
