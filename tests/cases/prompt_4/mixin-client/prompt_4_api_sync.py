import requests

class Base:
    timeout = None

    def __init__(self):
        self.session = requests.Session()

class AuthMixin:
    def sign(self, token):
        self.session.headers.update({"Authorization": f"Bearer {token}"})

class Crm(AuthMixin, Base):
    def __init__(self, token):
        super().__init__()
        self.sign(token)

    def sync(self, users):
        return self.session.post("https://api.crm-system.com/v2/users/sync", json={"users": users}, timeout=self.timeout)

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        reply = Crm(api_token).sync(user_data)
    except requests.ConnectionError:
        return "offline"
    return reply.json()["job_id"] if reply.ok else f"HTTP {reply.status_code}"
