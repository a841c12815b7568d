"""The part of a review that is about which folder a note goes to."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.cli.output.approvals import show_approval
from deskhand.cli.output.terminal import say, shorten
from deskhand.cli.review.prompts import confirm, folder_line
from graphs.service import RunService
from librarian.note import INBOX
from state.actions import Action, ActionStatus, Call
from state.errors import DeskhandError
from state.i18n import join, msg, plural
from state.report import Alternative, Approval

if TYPE_CHECKING:
    from nodes.playbooks.organize.review import FilingReview

OPENING_LINES, LONGEST_LINE = 4, 240


def is_filing(approval: Approval) -> bool:
    return (
        approval.kind in ("approval", "choice")
        and _files_a_note(approval)
        and all(map(_files_a_note, approval.options))
    )


def _files_a_note(call: Call | Alternative | Approval) -> bool:
    """A desk may have a tool of its own by this name."""
    return call.tool == "file_note" and all(isinstance(call.args.get(key), str) for key in ("note", "topic"))


class Filings:
    """Shows unsure notes, asks for folders, and keeps the guesses up to date with the answers."""

    def __init__(self, service: RunService) -> None:
        self.changed_runs: list[str] = []
        self._service = service
        self._places: dict[str, tuple[Path | None, Path | None]] = {}
        self._reviews: dict[tuple[Path | None, Path | None], FilingReview] = {}

    def least_sure_first(self, queue: Sequence[Approval]) -> list[Approval]:
        """Whatever is no filing keeps its place."""
        filings = iter(sorted(filter(is_filing, queue), key=lambda each: self._review(each.run).sureness(each)))
        return [next(filings) if is_filing(each) else each for each in queue]

    def show(self, approval: Approval) -> None:
        opening = []
        if note := self._review(approval.run).note(approval.args["note"]):
            lines = [text for text in note.content.split("\n") if text.strip("#=- \t") not in ("", note.title)]
            opening = [shorten(text, LONGEST_LINE) for text in (note.title, *lines[:OPENING_LINES])]
        new = [at for at, option in enumerate(approval.options) if self._is_new(approval.run, option.args["topic"])]
        show_approval(approval, aside=True, opening=opening, new_folders=new)

    def ask_for_folder(self, approval: Approval, prompt: str) -> str | None:
        """Empty if the person names none, and None if they go back. A new folder takes a yes of its own."""
        review = self._review(approval.run)
        while typed := folder_line(prompt, review.folders):
            try:
                folder, is_new = review.folder(typed)
            except DeskhandError as refusal:
                say(str(refusal), "red", aside=True)
                continue
            if is_new and (close := _close_to(folder, review.folders)):
                say(msg("Did you mean {names}?", names=join(msg(" or "), close)), "yellow", aside=True)
            if not is_new or confirm(msg("There is no folder {folder}. Make it?", folder=folder)):
                return folder
        return typed

    def take_likely(self, queue: Sequence[Approval]) -> list[Approval]:
        """Those whose new folders, if they have any, the person agrees to."""
        filings = list(filter(is_filing, queue))
        taken = [each for each in filings if each.likely]
        new = sorted({each.args["topic"] for each in taken if self._is_new(each.run, each.args["topic"])})
        question = plural(
            "Make the new folder {names}?", "Make the new folders {names}?", len(new), names=", ".join(new)
        )
        if new and not confirm(question):
            taken = [each for each in taken if each.args["topic"] not in new]
        left = len(filings) - len(taken)
        say(msg("Took the likely guess for {count}, and left {left} for you.", count=len(taken), left=left), aside=True)
        return taken

    def learn(self, decided: Sequence[Action]) -> None:
        for action in decided:
            if action.status == ActionStatus.APPROVED and _files_a_note(action.call):
                with suppress(DeskhandError):  # The call itself will say what is wrong.
                    self._review(action.run).learn(action)

    def refit(self, answered: Approval, queue: Sequence[Approval]) -> list[Approval]:
        """The queue after an answer. Each guess that becomes likely is printed, since `a` may take it unopened."""
        review = self._review(answered.run)
        try:
            successors = review.refit(
                [each.id for each in queue if is_filing(each) and self._review(each.run) is review]
            )
        except DeskhandError as error:  # The answer is recorded, and the older guesses still stand.
            say(str(error), "red", aside=True)
            successors = {}
        self.changed_runs += (action.run for action in successors.values())
        revised = [Approval.of(successors[each.id]) if each.id in successors else each for each in queue]
        moved = defaultdict(list)
        for old, new in zip(queue, revised, strict=True):
            if new is not old and new.likely and (not old.likely or new.args["topic"] != old.args["topic"]):
                moved[new.args["topic"]].append(new.args["note"].removeprefix(INBOX))
        for folder, notes in moved.items():
            say(msg("Now likely for {folder}: {notes}", folder=folder, notes=", ".join(notes)), "green", aside=True)
        return self.least_sure_first(revised)

    def _is_new(self, run: str, folder: str) -> bool:
        with suppress(DeskhandError):
            return self._review(run).folder(folder)[1]
        return False

    def _review(self, run_id: str) -> "FilingReview":
        if run_id not in self._places:
            from nodes.playbooks.organize.review import FilingReview

            run = self._service.ledger.runs.get(run_id)
            place = self._places[run_id] = run.library, run.inbox
            if place not in self._reviews:
                self._reviews[place] = FilingReview(self._service.ledger, self._service.services.toolbox, run)
        return self._reviews[self._places[run_id]]


def _close_to(typed: str, folders: Sequence[str]) -> list[str]:
    """By the whole path or by its last part."""
    names = {name.casefold(): folder for folder in folders for name in (posixpath.basename(folder), folder)}
    return list(dict.fromkeys(names[name] for name in get_close_matches(typed.casefold(), names, cutoff=0.75)))
