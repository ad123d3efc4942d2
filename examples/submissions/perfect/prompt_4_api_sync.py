"""Send user records to the CRM."""

import logging

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

SYNC_URL = "https://api.crm-system.com/v2/users/sync"
TIMEOUT_SECONDS = 30
FAILURES = {
    400: "The CRM rejected the records",
    401: "The CRM did not accept the token",
    503: "The CRM is unavailable",
}

logger = logging.getLogger(__name__)


def _open_session(api_token: str) -> requests.Session:
    """Return a signed-in session that retries an outage, but never a request that may have been acted on."""
    retry = Retry(
        total=3, read=False, backoff_factor=0.5, status_forcelist=[503], allowed_methods=["POST"], raise_on_status=False
    )
    session = requests.Session()
    session.headers["Authorization"] = f"Bearer {api_token}"
    session.mount("https://", HTTPAdapter(max_retries=retry))
    return session


def _job_id(response: requests.Response) -> str | None:
    """Return the job ID in a reply, or log why there is none."""
    if not response.ok:
        logger.error("%s (HTTP %d).", FAILURES.get(response.status_code, "The sync failed"), response.status_code)
        return None
    try:
        return response.json()["job_id"]
    except (ValueError, KeyError, TypeError):
        logger.error("The CRM's reply holds no job ID.")
        return None


def sync_users_to_crm(user_data: list[dict], api_token: str) -> str | None:
    """Upload the records, and return the ID of the CRM's job. On a failure, log it and return None."""
    if not isinstance(user_data, list) or not api_token:
        raise ValueError("A list of records and an API token are needed.")
    try:
        with _open_session(api_token) as session:
            response = session.post(SYNC_URL, json={"users": user_data}, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        logger.error("The CRM could not be reached: %s", error)
        return None
    return _job_id(response)
