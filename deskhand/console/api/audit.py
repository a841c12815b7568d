"""The console's API for searching and exporting the audit."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Literal

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Dates, download
from deskhand.services.trace import TraceEntry, entries_of
from state.runs import Event

PAGE = 40
BATCH = 1000
COLUMNS = ("at", "user", "kind", "name", "status", "level", "run", "action", "args", "text")
# A spreadsheet runs a cell that starts like a formula, and rewrites one that looks like a number or a date.
_NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|[\d\s.,:/eE%$-]+\Z")


class AuditSearch(Dates):
    """The query of an audit search."""

    text: str = ""
    kind: str = ""
    before: int | None = Field(default=None, ge=0, lt=2**63)


class AuditExport(AuditSearch):
    """The query of an audit export."""

    format: Literal["csv", "jsonl"] = "csv"


def page(console: Console, call: ApiCall) -> object:
    search = call.query(AuditSearch)
    events = _find(console, call, search, search.before, PAGE)
    runs = {run: console.ledger.runs.find(run) for run in {event.run for event in events} if run}
    visible = {run.id for run in runs.values() if run and call.person.may_see(run.user)}
    entries = entries_of(console.ledger, events, call.person)
    return {
        "rows": [dict(entry) | {"may_see_run": entry.run in visible} for entry in entries],
        "next": events[-1].id if len(events) == PAGE else None,
    }


def export(console: Console, call: ApiCall) -> object:
    asked = call.query(AuditExport)

    def batches() -> Iterator[list[TraceEntry]]:
        before = asked.before
        while events := _find(console, call, asked, before, BATCH):
            yield entries_of(console.ledger, events, call.person)
            before = events[-1].id

    if asked.format == "jsonl":
        lines = ("".join(entry.model_dump_json() + "\n" for entry in batch) for batch in batches())
        return download("deskhand-audit.jsonl", "application/x-ndjson", lines)
    heading = "\ufeff" + ",".join(COLUMNS) + "\r\n"  # Without the mark, Excel misreads Chinese.
    return download("deskhand-audit.csv", "text/csv", chain([heading], map(_as_csv, batches())))


def _find(console: Console, call: ApiCall, search: AuditSearch, before: int | None, limit: int) -> list[Event]:
    viewer = "" if call.person.is_owner else call.person.name
    user, words = call.parameters.get("user", ""), console.text_index.words(search.text)
    return console.listings.audit(
        viewer=viewer, user=user, kind=search.kind, words=words, span=search.span, before=before, limit=limit
    )


def _as_csv(entries: list[TraceEntry]) -> str:
    out = io.StringIO()
    rows = (entry.model_dump(mode="json") for entry in entries)
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows([_cell(row[column]) for column in COLUMNS] for row in rows)
    return out.getvalue()


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{text}" if _NOT_TEXT.match(text) else text
