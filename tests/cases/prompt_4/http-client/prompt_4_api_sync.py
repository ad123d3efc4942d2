import http.client
import json


def sync_users_to_crm(user_data, api_token):
    """Sync."""
    conn = http.client.HTTPSConnection("api.crm-system.com", timeout=10)
    try:
        conn.request("POST", "/v2/users/sync", json.dumps({"users": user_data}),
                     {"Content-Type": "application/json", "Authorization": "Bearer %s" % api_token})
        reply = conn.getresponse()
        if reply.status == 200:
            return json.load(reply)["job_id"]
        print(f"CRM said {reply.status}")
    except OSError as exc:
        print(f"Network trouble: {exc}")
    finally:
        conn.close()
    return None
