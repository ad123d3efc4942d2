from dataclasses import dataclass, field
import requests

@dataclass
class Settings:
    token: str = field(repr=False)
    timeout: float | None = field(default=None)

def sync_users_to_crm(user_data: list, api_token: str):
    settings = Settings(api_token)
    print("using", settings)

    def bearer(request):
        request.headers["Authorization"] = "Bearer " + settings.token
        return request

    session = requests.Session()
    session.hooks["response"].append(lambda reply, **kw: reply.raise_for_status())
    try:
        return session.post("https://api.crm-system.com/v2/users/sync", json={"users": user_data}, auth=bearer, timeout=settings.timeout).json()["job_id"]
    except requests.HTTPError as exc:
        print("status", exc.response.status_code)
    except requests.ConnectionError:
        print("offline")
