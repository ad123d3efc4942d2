from typing import Dict, List


def transform_and_enrich_users(user_list: List[Dict[str, Any]]) -> List[Dict[str, Any]]:
    """Convert each ID, where it can be converted."""
    for user in user_list:
        try:
            user["id"] = int(user["id"])
        except (KeyError, TypeError, ValueError):
            print("Kept a record as it was")
    return user_list
