import json
from urllib import error, request


class BadRecords(Exception): ...
class BadToken(Exception): ...
class Down(Exception): ...


ERRORS = {400: (BadRecords, "records rejected"), 401: (BadToken, "token rejected"), 503: (Down, "down")}


def sync_users_to_crm(user_data: list, api_token: str):
    req = request.Request("https://api.crm-system.com/v2/users/sync", data=json.dumps({"users": user_data}).encode())
    req.add_header("Content-Type", "application/json; charset=utf-8")
    req.add_header("Authorization", "Bearer " + api_token)
    try:
        with request.urlopen(req) as reply:
            return json.loads(reply.read())["job_id"]
    except error.HTTPError as exc:
        kind, text = ERRORS.get(exc.code, (RuntimeError, "other"))
        raise kind(text) from None
    except error.URLError as exc:
        raise Down(f"cannot connect: {exc.reason}") from None
