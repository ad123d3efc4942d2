import functools, time, random, logging
import requests
logger = logging.getLogger("crm")

def retry(times=3, delay=0.5):
    def decorate(func):
        @functools.wraps(func)
        def wrapper(*args, **kwargs):
            for attempt in range(1, times + 1):
                try:
                    return func(*args, **kwargs)
                except requests.ConnectionError:
                    if attempt == times:
                        raise
                    time.sleep(delay * 2 ** attempt + random.random())
        return wrapper
    return decorate

@retry(times=4)
def _post(payload, token):
    return requests.post("https://api.crm-system.com/v2/users/sync", json=payload, headers={"Authorization": token}, timeout=(3, 10))

def sync_users_to_crm(user_data: list, api_token: str):
    try:
        response = _post({"users": user_data}, api_token)
        response.raise_for_status()
        return response.json()["job_id"]
    except Exception:
        logger.exception("Sync failed")
        return None
