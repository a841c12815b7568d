"""What a model is told of the organising that it asked for."""

from ledger.ledger import Ledger
from librarian.note import INBOX
from nodes.playbooks.organize.report import OrganizeReport
from provider.messages import Json
from state.runs import Run

MOST_ITEMS = 40


def organised(ledger: Ledger, run: Run) -> Json:
    items = OrganizeReport(ledger, run)
    shown = [item for item in items.all if INBOX + item.source not in (items.withheld or ())]
    left_out = {"id"}
    if items.withheld is not None:
        # A reason may quote any note, and a guessed folder may be named from the words of private ones.
        left_out |= {"reason", "topic"}
    listed = [item.model_dump(exclude=left_out, exclude_none=True) for item in shown[:MOST_ITEMS]]
    private = {"private_and_not_listed": len(items.all) - len(shown)} if len(shown) < len(items.all) else {}
    more = {"more_items_not_listed": len(shown) - MOST_ITEMS} if len(shown) > MOST_ITEMS else {}
    data = {"summary": items.sentence(), "items": listed, **more, **private}
    return {"status": "ok", "data": data, "hint": "Notes that the call left out are untouched, and not counted here."}
