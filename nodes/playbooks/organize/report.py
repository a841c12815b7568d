"""The organise report: one item for each inbox file, from the ledger's receipts."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ledger.ledger import Ledger
from librarian.changes.folders import is_archived
from librarian.files.disk import as_path
from librarian.note import INBOX
from librarian.subfolders import is_subfolder
from librarian.wording import comma_list
from nodes.playbooks.organize.imports import brings_notes, item_for
from nodes.playbooks.organize.worklist import Task, Worklist
from state.actions import OPEN, Action, Call
from state.actions import ActionStatus as Status
from state.i18n import join, msg, plural
from state.report import Item
from state.runs import Run
from tools.notes.changes.filing import FileNote
from tools.notes.changes.merges import MergeNotes
from tools.notes.changes.setting_aside import SetAside

_DONE = {FileNote.name: "filed", SetAside.name: "duplicate", MergeNotes.name: "merged"}
_STATES = {Status.UNDONE: "undone", Status.FAILED: "failed", Status.DENIED: "failed"} | dict.fromkeys(OPEN, "pending")
_NOT_MOVED = {
    Status.REJECTED: msg("You rejected the proposal. To be asked again: deskhand organize --ask-again"),
    Status.UNDONE: msg("It was undone."),
}


class OrganizeReport:
    """What became of each inbox file in a run, and a sentence that counts them."""

    def __init__(self, ledger: Ledger, run: Run, loaded: Sequence[Action] | None = None) -> None:
        self._run = run
        self._work = Worklist(ledger, run, loaded)
        tasks = self._work.tasks.values()
        earlier = ledger.actions.followed(
            ledger.actions.by_id([task.held_by for task in tasks if task.held_by]).values()
        )
        self.still_waiting = [action for action in earlier.values() if action.status == Status.WAITING]
        self._followers = _followers(task.action for task in tasks)
        actions = ((task, task.action or earlier.get(task.held_by or "")) for task in tasks)
        items = (item for task, action in actions for item in _by_file(self._item(task, action), task, action))
        self.all = list(map(self._unless_gone, items))

    @property
    def withheld(self) -> set[str] | None:
        """The inbox notes that no model may learn of. None if nothing is listed as private."""
        listed = [survey.withheld for survey in self._work.found if survey.withheld is not None]
        if not listed:
            return None
        # A person may have chosen a private folder for a note.
        moves = {note: task.action for note, task in self._work.tasks.items() if task.action}
        bound = {note for note, action in moves.items() if (action.call.change or {}).get("private")}
        names = bound.union(*listed)
        return names.union(*(task.finding.files for note, task in self._work.tasks.items() if note in names))

    @property
    def left_alone(self) -> list[str]:
        """The files that a call was told to leave, and that no other call took."""
        left = {name for survey in self._work.found for name in survey.left} - self._work.tasks.keys()
        return sorted(name.removeprefix(INBOX) for name in left)

    def sentence(self) -> str:
        question = self._work.consent
        if question and question.status == Status.WAITING:
            return msg("Nothing has been sent or moved yet.")
        return join(" ", [self._counted(), self._about_the_model(), self._about_links()])

    def _about_links(self) -> str:
        count = sum(item.action == "filed" for item in self.all if item.related)
        if not count or not self._run.job or self._run.dry_run:
            return ""
        return plural(
            "1 is related to a note that you have, and both were kept. To link them: deskhand tidy --only links",
            "{count} are related to notes that you have, and both were kept. To link them: deskhand tidy --only links",
            count,
        )

    def _about_the_model(self) -> str:
        found = self._work.found
        if found and (offer := found[-1].offer):
            return msg(
                "The model was not used: sending notes to {host} needs your yes, as with --use-model.", host=offer.host
            )
        if failure := next((survey.failure for survey in found if survey.failure), None):
            return join(" ", [msg("The model failed, so the job was finished without it."), failure])
        unanswered = sum(survey.unanswered for survey in found)
        return msg("{count} of them went without the model's help.", count=unanswered) if unanswered else ""

    def _counted(self) -> str:
        if not self.all:
            if any(survey.all_filtered_out for survey in self._work.found):
                return msg("The filter leaves no inbox file to organise, so nothing was changed.")
            return msg("The inbox is empty.") if self._work.found else ""
        tally = _tally(Counter(item.state if item.state in ("pending", "gone") else item.action for item in self.all))
        outcome = plural("1 file: {tally}.", "{count} files: {tally}.", len(self.all), tally=tally)
        return (
            msg("Dry run, so nothing was changed. It would be {outcome}", outcome=outcome)
            if self._run.dry_run
            else outcome
        )

    def _item(self, task: Task, action: Action | None) -> Item:
        item = {"source": task.finding.note.removeprefix(INBOX), "action": "skipped", "reason": task.finding.reason}
        item |= {"rule": task.finding.rule} if task.finding.rule else {}
        if task.finding.kind == "skipped" and task.finding.note in self._followers:
            return Item.model_validate(item | self._followers[task.finding.note])
        if action is None:
            return Item.model_validate(
                item | ({"reason": msg("Not handled yet."), "state": "pending"} if task.is_unplanned else {})
            )
        asks = action.status == Status.WAITING or (action.status == Status.PREVIEWED and action.why)
        if asks:
            match = next((option for option in action.options if option.tool in (MergeNotes.name, SetAside.name)), None)
            outcome = {"action": "merge" if match else "unsure", "reason": action.why, **self._places(action, match)}
        elif action.status in (Status.DONE, Status.PREVIEWED) and brings_notes(action):
            outcome = item_for(action)
        elif action.status in (Status.DONE, Status.PREVIEWED):
            outcome = {"action": _DONE[action.call.tool], "path": action.call.change["path"], **self._places(action)}
            if action.decided_by:
                outcome["reason"] = msg("Approved by {user}.", user=action.decided_by)
        else:
            outcome = {"reason": _why_not(action), "state": _STATES.get(action.status)}
        related = task.finding.related and self._in_library(self._work.current_name(task.finding.related))
        return Item.model_validate(item | outcome | {"id": action.id, "related": related})

    def _unless_gone(self, item: Item) -> Item:
        """A file that the run left may have gone since, by hand or in a later run. An unplugged inbox has lost none."""
        inbox = Path(str(self._run.inbox))
        if item.action != "skipped" or os.path.lexists(inbox / as_path(item.source)) or not os.path.lexists(inbox):
            return item
        return item.model_copy(
            update={"state": "gone", "reason": msg("It has since been moved or deleted, and not by this run.")}
        )

    def _places(self, action: Action, option: Call | None = None) -> dict[str, str | None]:
        call = option or action.call
        args = call.args
        if call.tool == FileNote.name:
            return {"topic": args["topic"]}
        if brings_notes(action):
            return {}
        other = self._work.current_name(args.get("into") or args["copy_of"])
        if other.startswith(INBOX):
            return {"duplicate_of": self._in_library(other)}
        return {"duplicate_of": other, "topic": other.rpartition("/")[0] or None}

    def _in_library(self, name: str) -> str:
        """As a path from the library."""
        if not name.startswith(INBOX):
            return name
        path = Path(str(self._run.inbox), name.removeprefix(INBOX))
        return Path(os.path.relpath(path, self._run.library)).as_posix()


def _tally(counts: Counter[str]) -> str:
    words = {
        "filed": msg("{count} filed", count=counts["filed"]),
        "duplicate": msg("{count} set aside", count=counts["duplicate"]),
        "merged": msg("{count} merged", count=counts["merged"]),
        "merge": msg("{count} to merge", count=counts["merge"]),
        "unsure": msg("{count} unsure", count=counts["unsure"]),
        "skipped": msg("{count} left in the inbox", count=counts["skipped"]),
        "pending": msg("{count} not handled yet", count=counts["pending"]),
        "gone": msg("{count} no longer in the inbox", count=counts["gone"]),
    }
    return comma_list(told for action, told in words.items() if counts[action])


def _by_file(item: Item, task: Task, action: Action | None) -> list[Item]:
    """Files that move as one have an item each."""
    paths = action.call.change.get("followers", {}) if action and item.path else {}
    items, subfolder = [], item.source if is_subfolder(task.finding.note) else None
    for file in task.finding.files:
        own = {"source": file.removeprefix(INBOX), "subfolder": subfolder, "path": paths.get(file)}
        if item.path and file not in paths:
            own |= {
                "action": "skipped",
                "reason": msg("It did not move with the others: it is a link, closed to you or gone."),
            }
        elif is_archived(f"/{own['path']}"):
            own |= {"action": "duplicate", "reason": msg("The library has it already, in the same place.")}
        items.append(item.model_copy(update=own))
    return items or [item]


def _followers(actions: Iterable[Action | None]) -> dict[str, dict[str, str]]:
    """For each attachment that left with its note, its item."""
    ran = (action for action in actions if action and action.status in (Status.DONE, Status.PREVIEWED))
    return {
        name: {
            "id": action.id,
            "action": "duplicate" if action.call.tool == SetAside.name else "filed",
            "path": path,
            "reason": msg(
                "It is an attachment, and went with {note}.", note=action.call.args["note"].removeprefix(INBOX)
            ),
        }
        for action in ran
        if action.status == Status.DONE or not action.why
        for name, path in action.call.change.get("followers", {}).items()
    }


def _why_not(action: Action) -> str:
    if action.status in OPEN:
        return msg("Not handled yet.")
    if action.status in _NOT_MOVED:
        return _NOT_MOVED[action.status]
    if action.result:
        return action.result.summary
    return action.remark or (action.why if action.status != Status.WITHDRAWN else msg("It was withdrawn."))
