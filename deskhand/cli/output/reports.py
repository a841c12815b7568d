"""Prints reports, receipts and the result of an undo."""

import posixpath
from collections.abc import Iterable, Iterator

from deskhand.cli.output.approvals import show_approval
from deskhand.cli.output.terminal import padded, plain, print_table, say, say_preview, shorten
from deskhand.cli.output.words import run_status, word
from state.i18n import msg
from state.report import Item, Receipt, Report, UndoReport

MOST_ROWS = 30
STATUS_STYLES = {
    **dict.fromkeys(("done", "filed", "merged", "approved"), "green"),
    **dict.fromkeys(("waiting", "merge", "unsure", "interrupted", "unknown", "stopped"), "yellow"),
    **dict.fromkeys(("failed", "denied", "rejected", "skipped"), "red"),
    "duplicate": "cyan",
}


def show_report(report: Report) -> None:
    if report.items is not None and not _asks(report):
        _show_items(report)
    elif report.receipts:
        for receipt in report.receipts[-MOST_ROWS:]:
            show_receipt(receipt)
        say()
    if report.answer:
        say(report.answer, "red" if report.status == "failed" else "")
    show_ending(report)


def show_ending(report: Report) -> None:
    """What is still to be done, the status, and the commands that go on from here."""
    if report.items is None:
        for preview in report.previews:
            say(msg("Not done, since this is a dry run:"), "yellow")
            say_preview(preview.preview)
    if report.approvals and (report.items is None or _asks(report)):
        for approval in report.approvals[:MOST_ROWS]:
            show_approval(approval)
    status = run_status(report.status, report.reason)
    say("\n" + msg("Run {run}: {status}", run=report.run, status=status), STATUS_STYLES.get(report.status, ""))
    for purpose, command in _next_steps(report):
        say(f"  {padded(purpose, 22)} deskhand {command}", "dim")


def _asks(report: Report) -> bool:
    """A question comes before the notes are handled, and has no row among them."""
    return any(approval.kind == "question" for approval in report.approvals)


def _next_steps(report: Report) -> list[tuple[str, str]]:
    steps = []
    if report.approvals:
        first = report.approvals[0]
        answer = " --answer TEXT" if first.needs_words else ""
        steps += [(msg("See what waits:"), "approvals --review"), (msg("Approve one:"), f"approve {first.id}{answer}")]
        if first.args.get("yes_or_no"):
            steps.append((msg("Say no:"), f"reject {first.id}"))
    if sum(item.action == "unsure" for item in _by_group(report.items or ())) > 1 and report.approvals:
        steps.append((msg("Take every best guess:"), "approve --all --tool file_note"))
    if report.status == "interrupted" or (report.status == "failed" and report.items is None and not report.proposals):
        steps.append((msg("Carry on:"), f"resume {report.run}"))
    if report.proposals and len(report.approvals) > 1 and len({each.run for each in report.approvals}) == 1:
        steps.append((msg("Approve them all:"), f"approve --all --run {report.approvals[0].run}"))
    applied = any(each.status == "done" for each in report.proposals or ())
    if applied or (any(item.path for item in report.items or ()) and not report.dry_run):
        steps.append((msg("Take it back:"), f"undo {report.run}"))
    return steps


def _show_items(report: Report) -> None:
    """A long report shows a few rows of each kind, and every file that could not be handled."""
    items = sorted(_by_group(report.items or ()), key=lambda item: item.action)
    if not items:
        return
    kinds: dict[str, list[Item]] = {}
    for item in items:
        kinds.setdefault(item.action, []).append(item)
    most = len(items) if report.dry_run or len(items) <= MOST_ROWS else MOST_ROWS // len(kinds)
    rows = []
    for action, group in kinds.items():
        listed = group if action == "skipped" else group[:most]
        status = plain(word(action), STATUS_STYLES[action])
        rows += [(plain(item.source), status, _where(item), _waiting_id(item, report)) for item in listed]
        if hidden := len(group) - len(listed):
            rows.append((plain(msg("and {count} more", count=hidden), "dim"), status, "", ""))
    print_table([msg("Note"), msg("Action"), msg("Where or why"), msg("Id")], rows)
    say()


def _by_group(items: Iterable[Item]) -> Iterator[Item]:
    """One row for the files of a subfolder that fared alike, and for those that wait for one answer."""
    groups: dict[tuple[str, str], list[Item]] = {}
    for item in items:
        group = item.subfolder or (item.action == "unsure" and item.id) or item.source
        groups.setdefault((group, item.action), []).append(item)
    for first, *rest in groups.values():
        if not rest:
            yield first
            continue
        if not first.subfolder:
            source = msg("{first} and {count:,} more", first=first.source, count=len(rest))
            yield first.model_copy(update={"source": source})
            continue
        inside = (each.path or "" for each in (first, *rest) if each.source.startswith(str(first.subfolder)))
        path = first.path and f"{posixpath.commonpath([*map(posixpath.dirname, inside)] or [''])}/"
        source = msg("{folder} ({count:,} files)", folder=first.subfolder, count=len(rest) + 1)
        yield first.model_copy(update={"source": source, "path": path})


def _where(item: Item) -> str:
    if item.action == "duplicate" and item.duplicate_of:
        return msg("a copy of {note}", note=item.duplicate_of)
    if item.action in ("merge", "merged"):
        return msg("with {note}", note=item.duplicate_of)
    where = (item.topic or msg("the top folder")) + "?" if item.action == "unsure" else item.path or item.reason
    if item.rule and item.action != "skipped":  # There the reason names it.
        where += msg(" (rule “{rule}”)", rule=item.rule)
    return msg("{where} (related to {related})", where=where, related=item.related) if item.related else where


def _waiting_id(item: Item, report: Report) -> str:
    return item.id or "" if item.action in ("merge", "unsure") and not report.dry_run else ""


def show_receipt(receipt: Receipt, aside: bool = False) -> None:
    say(f"  {padded(word(receipt.outcome), 7)} {receipt.tool}: {shorten(receipt.summary, 110)}", "dim", aside)


def show_undo(report: UndoReport) -> None:
    if report.partial:
        say(msg("The undo of run {run} is partial. These could not be taken back:", run=report.run), "yellow")
        print_table(
            [msg("Id"), msg("Tool"), msg("Why")], [(each.id, each.tool, each.summary) for each in report.not_undone]
        )
        say()
    undone, withdrawn = len(report.undone), len(report.withdrawn)
    say(
        msg(
            "Took back {undone} and withdrew {withdrawn} of run {run}'s actions.",
            undone=undone,
            withdrawn=withdrawn,
            run=report.run,
        )
    )
    for rule in report.rules:
        say(msg("Removed the rule that it made: {rule}", rule=rule))
