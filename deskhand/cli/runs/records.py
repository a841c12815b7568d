"""Commands that read the ledger."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output.terminal import clock, plain, print_json, print_table, say, shorten
from deskhand.cli.output.words import run_status, word
from deskhand.cli.session import AsJson, DryRun, Latest, RunId, Session, User, most_listed
from state.i18n import join, msg

if TYPE_CHECKING:
    from deskhand.services.trace import TraceEntry

Limit = Annotated[int, typer.Option(min=0, help="How many of the latest to show. 0 is all.")]
MOST_ALIKE = 10


def runs(limit: Limit = 50, user: User = None, as_json: AsJson = False) -> None:
    """List runs, newest first."""
    from deskhand.cli.output.reports import STATUS_STYLES
    from state.report import RunSummary

    session = Session(as_json, user)
    found = session.service.runs(session.person, limit or None)
    if as_json:
        print_json([RunSummary.of(run) for run in found])
    elif not found:
        say(msg("No runs yet. Try: deskhand demo"))
    else:
        rows = []
        for run in found:
            styled = plain(run_status(run.status, run.reason), STATUS_STYLES.get(run.status, ""))
            asker = f"{run.user} ({run.client})" if run.client else run.user
            rows.append((run.id, clock(run.started_at), styled, run.desk, asker, shorten(run.goal, 100)))
        print_table([msg("Run"), msg("Started"), msg("Status"), msg("Desk"), msg("User"), msg("Goal")], rows)


def trace(
    run: RunId,
    full: Annotated[bool, typer.Option("--full", help="Every row, with its whole text.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="JSON Lines, with every prompt and reply.")] = False,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Show a run step by step: nodes, verdicts, decisions and calls."""
    from itertools import groupby

    from deskhand.services.trace import json_lines, trace_of

    session = Session(as_json, user)
    found = session.service.run(session.person, run)
    if jsonl:
        sys.stdout.writelines(json_lines(session.service.ledger, found, session.person))
        return
    entries = trace_of(session.service.ledger, found, session.person)
    if as_json:
        print_json(entries)
        return
    rows = []
    for (kind, name, _), group in groupby(entries, key=lambda entry: (entry.kind, entry.name, entry.status)):
        alike = list(group)
        listed = alike if full else alike[:MOST_ALIKE]
        for entry in listed:
            what = plain(name, "bold") if kind == "node" else plain("  " + _what(entry) + " " + word(entry.status))
            took = f"{entry.ms:.0f} ms" if entry.ms is not None else ""
            rows.append((str(entry.step or ""), what, took, entry.action or "", _detail(entry, full)))
        if hidden := len(alike) - len(listed):
            rows.append(("", plain("  " + msg("and {count} more (--full)", count=hidden), "dim"), "", "", ""))
    print_table([msg("Step"), msg("What"), msg("Took"), msg("Id"), msg("Detail")], rows)


def audit(
    run: Annotated[str | None, typer.Option(help="Only this run's.")] = None,
    user: Annotated[str | None, typer.Option(help="Only what this user asked for or decided.")] = None,
    limit: Latest = None,
    as_json: AsJson = False,
) -> None:
    """Show who asked for what, who decided, and what came of it."""
    from deskhand.services.trace import entries_of

    session = Session(as_json)
    ledger = session.service.ledger
    if run:
        ledger.runs.get(run)
    most = most_listed(limit, as_json)
    entries = entries_of(ledger, ledger.events.audit(run=run, user=user, limit=most), session.person)
    if as_json:
        print_json(entries)
        return
    rows = []
    for each in entries:
        when, what = clock(each.at.timestamp()), _what(each)
        rows.append((when, each.user, what, word(each.status), each.action or each.run, _detail(each, full=False)))
    print_table([msg("When"), msg("Who"), msg("What"), msg("Status"), msg("Id"), msg("Detail")], rows)


def prune(
    days: Annotated[int, typer.Option(min=0, max=36_500, help="Keep traces and conversations this long.")] = 30,
    audit_days: Annotated[
        int | None, typer.Option(max=36_500, help="Also delete runs this old, with their audit. At least 90.")
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Delete old traces, conversations and checkpoints. The audit, undo and what waits are kept."""
    from deskhand.services import retention

    pruned = retention.prune(Session(as_json).service, days, audit_days, dry_run)
    if as_json:
        print_json(pruned)
    else:
        records = msg("the traces of {count} runs", count=pruned.traces)
        if audit_days:
            records = msg("{traces}, and {count} runs with their audit", traces=records, count=pruned.runs)
        say(msg("Would delete {records}.", records=records) if dry_run else msg("Deleted {records}.", records=records))


def _what(entry: "TraceEntry") -> str:
    return word(entry.kind) + " " + (word(entry.name) if entry.kind == "end" else entry.name)


def _detail(entry: "TraceEntry", full: bool) -> str:
    from deskhand.cli.output.approvals import arguments

    parts = [arguments(entry.args) if entry.kind == "verdict" else "", entry.text]
    if full and entry.result:
        parts.append(entry.result.model_dump_json(exclude_defaults=True))
    detail = join("\n", parts)
    return detail if full else shorten(detail, 120)
