"""What an organise run learned: which notes belong together, which version is newest, and what the user corrected."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ledger.ledger import Ledger
from librarian.wording import comma_list, folder_or_top
from nodes.playbooks.organize.worklist import Task, Worklist
from state.actions import Action
from state.actions import ActionStatus as Status
from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import msg
from state.memories import Memory
from state.runs import Run
from tools.contract import Context
from tools.notes.changes.filing import FileNote
from tools.notes.changes.merges import MergeNotes
from tools.notes.rules.corrections import first_proposed, moved_by_hand
from tools.notes.rules.offers import offer_rules
from tools.notes.workspace import Workspace

MOST_NAMED = 12
MOST_OF_A_KIND = 50


def memories_of_run(context: Context, actions: Sequence[Action]) -> list[Memory]:
    """Each has an id of its own, so that a later pause or an undo rewrites it. They name notes and quote none."""
    ledger, run, workspace = context.ledger, context.run, Workspace(context)
    with suppress(DeskhandError):
        offer_rules(workspace)
    work, private = Worklist(ledger, run, actions), workspace.privacy
    # A memory may reach a model, so none names a private note.
    withheld = {note for survey in work.found for note in survey.withheld or ()}
    tasks = [
        task
        for task in work.tasks.values()
        if task.action
        and task.finding.note not in withheld
        and not private.hides_path(task.action.call.args.get("topic", ""))
    ]
    topics: dict[str, list[str]] = defaultdict(list)
    for task in tasks:
        action = task.action
        if action and action.call.tool == FileNote.name and action.status in (Status.DONE, Status.UNDONE):
            topics[action.call.args["topic"]] += [action.call.change["path"]] * (action.status == Status.DONE)
    together = {f"topic {topic}": _together(topic, paths) for topic, paths in topics.items()}
    versions = {f"version {task.finding.note}": text for task in tasks for text in _version(task, work)}
    corrections = {f"correction {task.finding.note}": text for task in tasks for text in _correction(task, ledger)}
    return [
        _memory(run, f"run-{run.id}-{fingerprint(about)[:6]}", text)
        for kind in (together, versions, corrections)
        for about, text in list(kind.items())[:MOST_OF_A_KIND]
    ] + _moved_by_hand(workspace)


def _memory(run: Run, name: str, text: str) -> Memory:
    place = {"user": run.user, "thread": run.thread, "run": run.id, "at": run.started_at}
    return Memory(id=name, kind="episode", origin="organized", text=text, **place)


def _moved_by_hand(workspace: Workspace) -> list[Memory]:
    return [
        _memory(
            workspace.context.run,
            f"moved-{action}",
            msg("The user corrected the filing of {note} by hand: it belongs at {path}.", note=old, path=new),
        )
        for action, old, new in moved_by_hand(workspace)
        if not (workspace.is_private(new) or workspace.privacy.hides_path(old))
    ][:MOST_OF_A_KIND]


def _together(topic: str, paths: list[str]) -> str:
    folder = folder_or_top(topic)
    if not paths:
        return msg("The filings under {folder} were undone.", folder=folder)
    notes = comma_list(paths[:MOST_NAMED])
    if more := len(paths[MOST_NAMED:]):
        notes = msg("{notes} and {count} more", notes=notes, count=more)
    return msg("Notes that belong together, filed under {folder}: {notes}.", folder=folder, notes=notes)


def _version(task: Task, work: Worklist) -> Iterator[str]:
    finding, action = task.finding, task.action
    if finding.kind != "match" or action is None:
        return
    other = work.current_name(str(finding.other))
    if action.status == Status.DONE and action.call.tool == MergeNotes.name:
        yield msg("{note} was merged into {other}, which is now the newest version.", note=finding.note, other=other)
        return
    is_filed = action.status == Status.DONE and action.call.tool == FileNote.name
    note = work.current_name(finding.note) if is_filed else finding.note
    if action.status == Status.DONE and not is_filed:
        yield msg("{note} was set aside, and {other} is the version that stays.", note=note, other=other)
    else:
        newest = note if finding.newer else other
        yield msg(
            "{note} and {other} are versions of one note. The newest is {newest}.",
            note=note,
            other=other,
            newest=newest,
        )


def _correction(task: Task, ledger: Ledger) -> Iterator[str]:
    action, note = task.action, task.finding.note
    if action is None:
        return
    first = first_proposed(ledger, action)
    if action.status == Status.UNDONE:
        yield msg("The user took back the move of {note}: {label}.", note=note, label=action.call.label)
    elif action.status == Status.REJECTED:
        yield msg("The user rejected the proposal for {note}: {label}.", note=note, label=first.label)
    elif action.status == Status.DONE and action.call.label != first.label:
        yield msg(
            "The user corrected the filing of {note}: {chosen}. The proposal was: {proposed}.",
            note=note,
            chosen=action.call.label,
            proposed=first.label,
        )
