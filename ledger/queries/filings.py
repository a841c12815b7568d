"""Finds where Deskhand last put a library's notes."""

import json
import math
from pathlib import Path

from sqlalchemy import or_, select

from ledger.database import Database
from ledger.ledger import Ledger
from ledger.schema import actions, runs
from ledger.tables.contents import text_of
from state.actions import Action, ActionStatus, Arguments, Level
from state.runs import Run

MOST_FILINGS = 500


def filed_paths(database: Database, tool: str, library: Path, user: str) -> dict[str, str]:
    """For the latest calls of the filing tool that still stand, each action's id by the note's path."""
    query = select(actions.c.id, text_of(actions.c.result_ref, "result")).join(runs)
    query = query.where(runs.c.library == str(library), runs.c.user == user)
    query = query.where(actions.c.tool == tool, actions.c.status == ActionStatus.DONE)
    rows = database.read(query.order_by(actions.c.started_at.desc()).limit(MOST_FILINGS))
    results = ((json.loads(row["result"] or "{}").get("data"), row["id"]) for row in reversed(rows))
    return {data["path"]: action for data, action in results if isinstance(data, dict) and "path" in data}


def overruled_filings(database: Database, tool: str, run: Run) -> list[str]:
    """The latest calls of the filing tool in the run's library whose first option may not have been taken."""
    done = actions.c.status == ActionStatus.DONE
    chosen_otherwise = (
        done & actions.c.decided_by.is_not(None) & or_(actions.c.chosen > 0, actions.c.replaces.is_not(None))
    )
    never_run = actions.c.status.in_([ActionStatus.SUPERSEDED, ActionStatus.REJECTED, ActionStatus.EXPIRED])
    query = select(actions.c.id).join(runs).where(runs.c.library == str(run.library), runs.c.user == run.user)
    query = query.where(actions.c.tool == tool, chosen_otherwise | never_run)
    return [row["id"] for row in database.read(query.order_by(actions.c.created_at.desc()).limit(MOST_FILINGS))]


def changes_to(ledger: Ledger, library: Path, note: str, user: str) -> list[Action]:
    """What brought a note to its place or rewrote it, also under its earlier names, latest first."""
    changes: dict[str, Action] = {}
    name, before = note, math.inf
    while name and not name.startswith("inbox:"):
        mention = json.dumps(name, ensure_ascii=False)
        query = select(actions.c.id).join(runs).where(runs.c.library == str(library), actions.c.level != Level.READ)
        query = query.where(
            actions.c.status.in_((ActionStatus.DONE, ActionStatus.UNDONE)), actions.c.started_at < before
        )
        query = query.where(text_of(actions.c.call_ref, "call").contains(mention, autoescape=True))
        rows = ledger.database.read(query.where(runs.c.user == user) if user else query)
        found = ledger.actions.by_id([row["id"] for row in rows]).values()
        current, name = name, ""
        for action in sorted(found, key=lambda each: -(each.started_at or 0)):
            args, change = action.call.args, action.call.change if isinstance(action.call.change, dict) else {}
            if current in (change.get("path"), *change.get("followers", {}).values(), *_values_in(args)):
                changes[action.id] = action
            if action.status == ActionStatus.DONE and "topic" in args and change.get("path") == current:
                name, before = str(args.get("note", "")), action.started_at or 0  # Before that, it was elsewhere.
                break
    return list(changes.values())


def _values_in(args: Arguments) -> list[object]:
    return [each for value in args.values() for each in (value if isinstance(value, list) else [value])]
