"""The figures behind the overview's charts."""

from collections import Counter, defaultdict

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form
from ledger.queries.stats import LAST_STEP, MOST_DAYS, WAITS, Key


class Period(Form):
    """The query that says how many days to chart."""

    days: int = Field(default=7, ge=1, le=MOST_DAYS)


def figures(console: Console, call: ApiCall) -> object:
    """`totals[figure][about][part]` over the period, and the runs and tokens of each day."""
    days = console.stats.by_day(call.query(Period).days, call.user)
    total: Counter[Key] = Counter()
    for counts in days.values():
        total.update(counts)
    totals: dict[str, dict[str | int, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for (figure, about, part), amount in total.items():
        totals[figure][about][part] = amount
    daily = [
        {"day": day, **{part: amount for (figure, _, part), amount in counts.items() if figure in ("runs", "tokens")}}
        for day, counts in days.items()
    ]
    return {"totals": totals, "days": daily, "last_step": LAST_STEP, "waits": WAITS}
