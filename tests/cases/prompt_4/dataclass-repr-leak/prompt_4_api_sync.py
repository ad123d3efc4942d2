import logging
from dataclasses import dataclass, field
import requests

@dataclass
class Client:
    token: str
    url: str = "https://api.crm-system.com/v2/users/sync"
    session: requests.Session = field(default_factory=requests.Session)

    def sync(self, users):
        logging.info("syncing with %r", self)
        return self.session.post(self.url, json={"users": users}, headers={"Authorization": f"Bearer {self.token}"})

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        reply = Client(api_token).sync(user_data)
    except OSError:
        return None, "offline"
    return (reply.json()["job_id"], None) if reply.ok else (None, f"HTTP {reply.status_code}")
