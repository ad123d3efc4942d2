"""Builds short answers to prompt 4."""

from textwrap import dedent, indent

URL = "https://api.crm-system.com/v2/users/sync"
GOOD = 'URL, json={"users": user_data}, headers={"Authorization": f"Bearer {api_token}"}, timeout=5'


def answer(body, top=""):
    """In `body`, `GOOD` stands for the arguments of a flawless request."""
    head = f'import json, logging, sys, time\nimport requests\n\nURL = "{URL}"\n{dedent(top)}\n\n'
    function = "def sync_users_to_crm(user_data: list, api_token: str):\n" + indent(dedent(body).strip("\n"), "    ")
    return (head + function + "\n").replace("GOOD", GOOD)
