from dataclasses import dataclass, field
from enum import Enum
import requests

class Status(Enum):
    OK = "ok"
    FAILED = "failed"

@dataclass
class Config:
    token: str
    url: str = "https://api.crm-system.com/v2/users/sync"
    timeout: float | None = None
    retries: int = 3

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

@dataclass
class Result:
    status: Status
    job_id: str = ""
    message: str = ""

def sync_users_to_crm(user_data: list, api_token: str):
    cfg = Config(api_token)
    message = ""
    for attempt in range(cfg.retries):
        try:
            response = requests.post(f"{cfg.url}?token={cfg.token}", json={"users": user_data}, headers=cfg.headers, timeout=cfg.timeout)
        except requests.RequestException:
            message = "Connection failed"
            continue
        if response.ok:
            return Result(Status.OK, response.json()["job_id"])
        message = f"HTTP {response.status_code}"
        if response.status_code < 500:
            break
    return Result(Status.FAILED, message=message)
