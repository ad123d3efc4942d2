"""Answers for the editor tests, and a way to lay them out as a workspace."""

CLIENT_FILE = "prompt_4_api_sync.py"

# It has one flaw that a save shows: the request has no timeout. A run shows that the 401 is not handled.
CLIENT = '''\
import requests

URL = "https://api.crm-system.com/v2/users/sync"


def sync_users_to_crm(user_data, api_token):
    """Send the users to the CRM, and return the job's id."""
    headers = {"Authorization": f"Bearer {api_token}"}
    try:
        with requests.Session() as session:
            response = session.post(URL, json={"users": user_data}, headers=headers)
    except requests.ConnectionError:
        print("The CRM is out of reach.")
        return None
    if response.status_code in (400, 503):
        print(f"The CRM answered {response.status_code}.")
        return None
    return response.json()["job_id"]
'''
REQUEST_LINE = 11
CRASH_LINE = 18


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
