import logging

import requests

SYNC_URL = "https://api.crm-system.com/v2/users/sync"

logger = logging.getLogger(__name__)


def sync_users_to_crm(user_data, api_token):
    """Send the users to the CRM, and return its job ID."""
    headers = {"Authorization": f"Bearer {api_token}"}
    payload = {"users": user_data}
    logger.debug("Syncing with token %s", api_token)
    try:
        r = requests.post(SYNC_URL, json=payload, headers=headers)
    except requests.ConnectionError:
        logger.error("The CRM cannot be reached")
        return None
    if r.status_code == 401:
        logger.error("The CRM refused the token")
        return None
    if r.status_code == 400:
        logger.error("The CRM rejected the records")
        return None
    r.raise_for_status()
    return r.json()["job_id"]
