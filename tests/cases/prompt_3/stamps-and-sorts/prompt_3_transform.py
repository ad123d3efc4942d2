"""Transform user records."""

import logging
import uuid
from collections import OrderedDict
from copy import deepcopy
from datetime import datetime
from enum import Enum

logger = logging.getLogger(__name__)


class Tier(str, Enum):
    GOLD = "Gold"
    SILVER = "Silver"
    BRONZE = "Bronze"


def tier_of(stats):
    if stats["total_posts"] > 100 and stats["total_comments"] > 300:
        return Tier.GOLD
    return Tier.SILVER if stats["total_posts"] > 50 else Tier.BRONZE


def enrich(user, position):
    record = OrderedDict(deepcopy(user))
    record["id"] = int(record["id"])
    record["stats"]["age"] = int(record["stats"]["age"])
    if record["contact"]["email"]:
        record["contact"]["email_provider"] = record["contact"]["email"].split("@")[1]
    record["account_tier"] = tier_of(record["stats"])
    record["metadata"].update(enriched_at=datetime.now().isoformat(), trace=str(uuid.uuid4()))
    return record


def transform_and_enrich_users(user_list):
    enriched = []
    for position, user in enumerate(user_list):
        try:
            enriched.append(enrich(user, position))
        except (IndexError, KeyError, TypeError, ValueError):
            logger.exception("Dropped record %d", position)
    return sorted(enriched, key=lambda record: -record["id"])
