"""Rate limits, counted in the ledger so that they hold across processes."""

import math
import time

from ledger.ledger import Ledger
from state.i18n import msg


def over_rate_limit(ledger: Ledger, desk: str, tool: str, rate_limit: str | None) -> str | None:
    """Why one more call may not start now."""
    if rate_limit is None:
        return None
    from limits import parse_many

    now = time.time()
    for limit in parse_many(rate_limit):
        starts = ledger.actions.starts(desk, tool, since=now - limit.get_expiry())
        if len(starts) >= limit.amount:
            seconds = math.ceil((starts[-limit.amount] if starts else now) + limit.get_expiry() - now)
            return msg(
                "{tool} has reached its rate limit of {rate_limit}. It can be called again in {seconds} s.",
                tool=tool,
                rate_limit=rate_limit,
                seconds=seconds,
            )
    return None


def seconds_between_calls(rate_limit: str | None) -> float:
    """The shortest steady interval that keeps within it."""
    if rate_limit is None:
        return 0
    from limits import parse_many

    return max(limit.get_expiry() / max(limit.amount, 1) for limit in parse_many(rate_limit))
