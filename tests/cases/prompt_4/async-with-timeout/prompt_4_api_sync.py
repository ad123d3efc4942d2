import asyncio
from functools import partial
import requests

async def _sync(users, token):
    post = partial(requests.post, "https://api.crm-system.com/v2/users/sync", headers={"Authorization": f"Bearer {token}"})
    async with asyncio.timeout(10):
        return await asyncio.to_thread(post, json={"users": users})

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        reply = asyncio.run(_sync(user_data, api_token))
    except requests.ConnectionError:
        return "offline"
    return reply.json()["job_id"] if reply.ok else f"HTTP {reply.status_code}"
