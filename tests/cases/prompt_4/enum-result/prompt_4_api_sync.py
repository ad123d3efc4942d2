from __future__ import annotations
import enum
from dataclasses import dataclass, field
from typing import Any, Optional
import requests

class Status(enum.Enum):
    OK = enum.auto()
    BAD = 400
    AUTH = 401
    DOWN = 503
    NETWORK = -1

    @property
    def label(self) -> str:
        return self.name.title()

@dataclass(slots=True)
class Result:
    status: Status
    job_id: Optional[str] = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, reply) -> Result:
        if reply.ok:
            return cls(Status.OK, reply.json()["job_id"])
        return cls(Status(reply.status_code))

def sync_users_to_crm(user_data: list[dict[str, Any]], api_token: str) -> Result:
    try:
        reply = requests.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"})
    except requests.ConnectionError:
        return Result(Status.NETWORK)
    return Result.of(reply)
