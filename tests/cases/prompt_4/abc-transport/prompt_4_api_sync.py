from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Protocol, TypedDict
import requests

class Reply(Protocol):
    def json(self) -> dict: ...

class Payload(TypedDict):
    users: list

class Api(ABC):
    def __init__(self, token):
        self.token = token

    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    @abstractmethod
    def send(self, users) -> Reply: ...

class Crm(Api):
    def __init__(self, token):
        super().__init__(token)

    def headers(self):
        return {**super().headers(), "Accept": "application/json"}

    def send(self, users):
        return requests.post("https://api.crm-system.com/v2/users/sync", json=Payload(users=users), headers=self.headers())

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        reply = Crm(api_token).send(user_data)
    except OSError:
        return "offline"
    return reply.json()["job_id"] if reply.ok else f"HTTP {reply.status_code}"
