import time

import requests

URL = "https://desk.example.test/v2/tickets"
MAX_TRIES = 3


def fetch_page(query, api_token):
    headers = {"Authorization": f"Bearer {api_token}"}
    for _ in range(MAX_TRIES):
        reply = requests.get(URL, params=query, headers=headers, timeout=10)
        if reply.status_code != 429:
            break
        time.sleep(int(reply.headers["Retry-After"]))
    if not reply.ok:
        raise RuntimeError(f"The help desk answered {reply.status_code}.")
    return reply.json()


def open_tickets(project, api_token):
    query = {"project": project}
    ids = []
    while True:
        page = fetch_page(query, api_token)
        ids.extend(ticket["id"] for ticket in page["tickets"] if ticket["open"])
        if page["next"] is None:
            return ids
        query["cursor"] = page["next"]
