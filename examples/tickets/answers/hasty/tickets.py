import time

import requests

URL = "https://desk.example.test/v2/tickets"


def open_tickets(project, api_token):
    headers = {"Authorization": f"Bearer {api_token}"}
    ids, cursor, throttled = [], None, 0
    while throttled < 3:
        reply = requests.get(URL, params={"project": project, "cursor": cursor}, headers=headers)
        if reply.status_code == 429:
            throttled += 1
            time.sleep(2**throttled)
            continue
        if not reply.ok:
            raise RuntimeError(f"Request failed: {reply.status_code}")
        page = reply.json()
        ids += [ticket["id"] for ticket in page["tickets"] if ticket["open"]]
        cursor, throttled = page["next"], 0
        if not cursor or not page["tickets"]:
            return ids
    raise RuntimeError("Too many requests")
