import asyncio

import requests

URL = "https://api.crm-system.com/v2/users/sync"


async def _send(users, token):
    problem = None
    for attempt in range(3):
        try:
            reply = await asyncio.to_thread(requests.post, URL, json={"users": users}, headers={"Authorization": f"Bearer {token}"}, timeout=9)
        except requests.ConnectionError:
            problem = "offline"
        else:
            if reply.ok:
                return {"ok": True, "data": reply.json()}
            problem = f"status {reply.status_code}"
            if reply.status_code < 500:
                break
        await asyncio.sleep(5 * 2**attempt)
    return {"ok": False, "error": problem}


def sync_users_to_crm(user_data, api_token):
    """Sync."""
    return asyncio.run(_send(user_data, api_token))
