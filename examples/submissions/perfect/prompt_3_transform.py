"""Normalise user records, and add the fields that follow from them."""

import logging
from typing import Any

GOLD_POSTS = 100
GOLD_COMMENTS = 300
SILVER_POSTS = 50

logger = logging.getLogger(__name__)


def convert_id(user: dict[str, Any]) -> None:
    """Make the ID an integer."""
    user["id"] = int(user["id"])


def convert_age(user: dict[str, Any]) -> None:
    """Make the age an integer."""
    user["stats"]["age"] = int(user["stats"]["age"])


def add_provider(user: dict[str, Any]) -> None:
    """Add the part of the email that follows the `@`."""
    _, provider = user["contact"]["email"].rsplit("@", 1)
    user["contact"]["email_provider"] = provider


def add_tier(user: dict[str, Any]) -> None:
    """Add the tier that the user's posts and comments earn."""
    posts = user["stats"]["total_posts"]
    if posts > GOLD_POSTS and user["stats"]["total_comments"] > GOLD_COMMENTS:
        user["account_tier"] = "Gold"
    elif posts > SILVER_POSTS:
        user["account_tier"] = "Silver"
    else:
        user["account_tier"] = "Bronze"


def transform_and_enrich_users(user_list: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Change the records in place, and return them. A step that a record's data does not allow is skipped."""
    for position, user in enumerate(user_list, start=1):
        for step in (convert_id, convert_age, add_provider, add_tier):
            try:
                step(user)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                logger.warning("Skipped %s for record %d: %r", step.__name__, position, error)
    return user_list
