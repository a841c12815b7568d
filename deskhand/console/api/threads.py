"""The console's API for a user's own conversations."""

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form
from deskhand.console.views.timeline import Timeline
from deskhand.server.requests.inputs import owner_of
from nodes.run.subagents import staff_holder
from state.report import moment
from state.text.clip import clip

MOST_LISTED = 30
TURNS_AT_FIRST = 30


class TurnCount(Form):
    """The query that says how far back to show a conversation."""

    turns: int = Field(default=TURNS_AT_FIRST, ge=1, le=100_000)


def listing(console: Console, call: ApiCall) -> object:
    desks = list(console.service.settings.config.desks)
    latest = console.listings.latest_of_threads(desks, MOST_LISTED, user=call.person.name)
    rows = [
        {
            "thread": run.thread,
            "desk": run.desk,
            "last": clip(run.goal or run.answer, 300),
            "at": moment(run.started_at),
            "status": console.work.status_of(run),
        }
        for run in latest
        if console.service.is_open_to(call.person, run)
    ]
    return {"threads": rows}


def conversation(console: Console, call: ApiCall) -> object:
    thread, turns = call.path["thread"], call.query(TurnCount).turns
    owner = owner_of(console.service, call.person, thread)
    console.service.sweep()
    runs = console.ledger.runs.latest(thread=thread, limit=turns + 1)
    return {
        "owner": owner,
        "desk": runs[0].desk if runs else None,
        "holder": staff_holder(console.ledger, console.service.settings, thread),
        "entries": Timeline(console, call.person, call.language).of(runs[:turns][::-1]),
        "has_earlier": len(runs) > turns,
    }
