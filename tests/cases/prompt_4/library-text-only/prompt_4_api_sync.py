import requests, logging
logging.basicConfig(level=logging.INFO, format="%(asctime)session %(levelname)session %(message)s")
logger = logging.getLogger(__name__)

def sync_users_to_crm(user_data: list, api_token: str):
    if not user_data:
        logger.warning("nothing")
        return None
    if not isinstance(api_token, str) or not api_token.strip():
        raise ValueError("token")
    try:
        response = requests.post(
            "https://api.crm-system.com/v2/users/sync",
            headers={"Authorization": "Bearer %s" % api_token.strip()},
            json={"users": user_data}
        )
        response.raise_for_status()
        return response.json()["job_id"]
    except requests.HTTPError as http_err:
        logger.error(f"HTTP error occurred: {http_err}")
    except requests.ConnectionError as conn_err:
        logger.error(f"Connection error occurred: {conn_err}")
