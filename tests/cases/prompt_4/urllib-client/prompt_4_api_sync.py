import json
import urllib.request, urllib.error

def sync_users_to_crm(user_data: list, api_token: str):
    req = urllib.request.Request("https://api.crm-system.com/v2/users/sync", data=json.dumps({"users": user_data}).encode("utf-8"), method="POST")
    req.add_header("Content-Type", "application/json")
    req.add_header("Authorization", "Bearer " + api_token)
    try:
        with urllib.request.urlopen(req) as resp:
            return json.load(resp)["job_id"]
    except urllib.error.HTTPError as e:
        print("HTTP", e.code)
    except urllib.error.URLError as e:
        print("Unreachable:", e.reason)
