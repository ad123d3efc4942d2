import requests

class Call:
    def __init__(self, url):
        self._options = {"url": url, "headers": {}}

    def header(self, name, value):
        self._options["headers"][name] = value
        return self

    def set(self, **options):
        self._options.update(options)
        return self

    def run(self, verb):
        return getattr(requests, verb.lower())(**self._options)

def sync_users_to_crm(user_data: list, api_token: str):
    call = Call("https://api.crm-system.com/v2/users/sync").header("Authorisation", f"Bearer {api_token}")
    try:
        reply = call.set(json={"users": user_data}, timeout=5).run("PATCH")
    except requests.ConnectionError:
        return "offline"
    return reply.json()["job_id"] if reply.ok else f"HTTP {reply.status_code}"
