"""Compares the inbox with the library, leaving out notes that wait for a person or that a person has refused."""

from collections import Counter
from functools import partial
from typing import Any

from pydantic import Field, field_validator

from librarian.files.disk import as_path, as_text
from librarian.filing.loose_files import loose_files
from librarian.note import INBOX, Note, parse_note
from librarian.subfolders import is_subfolder
from librarian.survey.finding import Finding, Kind
from librarian.survey.inbox import survey
from librarian.survey.subfolders import subfolder_findings
from librarian.text.front_matter import FrontMatter
from librarian.wording import comma_list
from state.actions import Action, ActionStatus, Result
from state.errors import UsageError
from state.i18n import msg
from state.progress import progress_listener
from tools.approvals.dedupe import STANDING, proposal_key, twin_key
from tools.approvals.expiry import close_expired
from tools.contract import Args, Attempt, TypedTool
from tools.notes.changes.filing import FileNote
from tools.notes.findings import ORGANIZE, RULES, Survey, surveys_of
from tools.notes.inbox_filter import MOST_LISTED, InboxFilter
from tools.notes.paraphrases import find_paraphrases
from tools.notes.rejections import reopen_rejected
from tools.notes.subfolders import is_taken_whole, subfolders_of
from tools.notes.workspace import Workspace

SERIES = "organize"


class OrganizeInboxArgs(Args):
    """The arguments of `organize_inbox`: which inbox files to take or leave."""

    leave: list[str] = Field(default=[], description="notes to leave alone: names, patterns or describing words")
    only: list[str] = Field(default=[], description="notes to take, if not all the rest")

    @field_validator("leave", "only", mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        """Models write one entry without its list, and null or "" for none."""
        entries = [given] if given is None or isinstance(given, str) else given
        return [each for each in entries if each not in (None, "")] if isinstance(entries, list) else entries


class OrganizeInbox(TypedTool[OrganizeInboxArgs]):
    """The tool that surveys the inbox. It changes no file."""

    name = ORGANIZE
    description = "Organise the inbox: file its notes and archive copies."
    args = OrganizeInboxArgs
    timed = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def run(self, change: Any, attempt: Attempt) -> Result:
        selection = OrganizeInboxArgs.model_validate(change)
        options = self._workspace.options
        ledger = self._workspace.context.ledger
        close_expired(ledger)
        self._workspace.clear_cache()
        subfolders = subfolders_of(self._workspace)
        self._workspace.collection.in_whole_subfolders.update(*(subfolder.files for subfolder in subfolders))
        notes, inbox = self._workspace.collection.inbox_notes, InboxFilter(self._workspace)
        notes = [*notes, *(self._workspace.collection.read(subfolder.name) for subfolder in subfolders)]
        loose = self._workspace.privacy.public(loose_files(self._workspace.collection))
        notes += loose
        left = inbox.matching(selection.leave, to_leave=True)
        left = left.union(*(subfolder.files for subfolder in subfolders if not left.isdisjoint(subfolder.files)))
        taken = (inbox.matching(selection.only, to_leave=False) if selection.only else inbox.files) - left
        identity = self._workspace.lineage.identity
        keys = {note.name: proposal_key(SERIES, self._workspace.scope, identity(note.digest)) for note in notes}
        held = self._not_overruled(self._held(keys), notes)
        held, reopened = reopen_rejected(self._workspace, keys, held, taken)
        held = self._held_along(held, loose) | held
        subfolders = [subfolder for subfolder in subfolders if is_taken_whole(self._workspace, subfolder, taken, held)]
        taken = taken.difference(*(subfolder.files for subfolder in subfolders))
        findings = survey(
            self._workspace.collection,
            held=held.keys() | (keys.keys() - taken),
            summaries=options.summaries,
            tags=options.tags,
            summary_limit=options.summary_limit,
            progress=progress_listener().progress,
            paraphrases=partial(find_paraphrases, self._workspace.context, self._workspace.collection),
            loose=loose,
        )
        findings = [finding for finding in findings if finding.note in taken]
        findings += subfolder_findings(self._workspace.collection, subfolders, held)
        undone = ledger.actions.with_keys(set(keys.values()), ActionStatus.UNDONE)
        taken_back = [name for name, key in keys.items() if key in undone]
        found = Survey(findings=findings, rules=RULES, held=held, taken_back=taken_back, left=inbox.public(left))
        found.reopened = reopened
        found.all_filtered_out = bool(selection.only or selection.leave) and not findings
        if self._workspace.privacy:
            for finding in findings:
                finding.spans = [topic for topic in finding.spans if not self._workspace.privacy.hides_path(topic)]
            found.withheld = sorted(self._withheld(found))
            self._unlist_private(findings, set(found.withheld))
        self._consult(found)
        return Result(data=found.as_result(ledger, self._workspace.context.run), summary=_summary(found))

    def _withheld(self, found: Survey) -> set[str]:
        """Private notes, those that share text with one, and those that look about to become one."""
        privacy, withheld = self._workspace.privacy, set()
        earlier = self._workspace.context.ledger.actions.by_id(found.held.values())
        for finding in found.findings:
            proposed = earlier[found.held[finding.note]].call.args if finding.note in found.held else {}
            names = {finding.note, finding.other or proposed.get("into") or proposed.get("copy_of") or finding.note}
            places = filter(None, [finding.new_topic, *finding.topics[:1], proposed.get("topic")])
            tags = finding.tags_under.get(finding.choices[0], ())
            is_bound_there = any(map(privacy.hides_path, places)) or privacy.hides_tags(tags)
            is_bound_there = is_bound_there or self._is_ruled_private(finding)
            if is_bound_there or any(map(self._workspace.is_private, names)):
                withheld |= names
            elif finding.related and self._workspace.is_private(finding.related):
                withheld.add(finding.note)
        return withheld

    def _is_ruled_private(self, finding: Finding) -> bool:
        """Whether the tags or properties that the rules give it make it so."""
        if not finding.rule:
            return False
        collection = self._workspace.collection
        added = collection.vault.rulebook.outcome(collection.note_or_name(finding.note)).added_to({})
        labels = parse_note(finding.note, FrontMatter().with_added(added, "\n").encode())
        return self._workspace.privacy.hides_anywhere(labels)

    def _unlist_private(self, findings: list[Finding], withheld: set[str]) -> None:
        """A line in an index would show a private note's name, and a proposal would show a private index's."""
        for finding in findings:
            finding.sorting_under = {
                folder: sorting
                for folder, sorting in finding.sorting_under.items()
                if not (sorting.index and (finding.note in withheld or self._workspace.is_private(sorting.index)))
            }

    def _consult(self, found: Survey) -> None:
        context, run = self._workspace.context, self._workspace.context.run
        try:
            model = None if run.is_scratch else context.settings.model_for(run.desk)
        except UsageError as error:
            found.failure = str(error)
            return
        if model and not any(earlier.failure for earlier in surveys_of(context.ledger, run)):
            from tools.notes.llm.enrich import enrich

            enrich(self._workspace, model, found)

    def _not_overruled(self, held: dict[str, str], notes: list[Note]) -> dict[str, str]:
        """A guess that waits, or that was rejected, gives way to a rule that has been made since."""
        rulebook = self._workspace.collection.vault.rulebook
        outcomes = {note.name: rulebook.outcome(note) for note in notes if note.name in held}
        ruled = {held[name]: outcome for name, outcome in outcomes.items() if outcome.rules or outcome.stays}
        overruled = set()
        for action in self._workspace.context.ledger.actions.by_id(ruled).values():
            folder, offered = ruled[action.id].folder, [option.args.get("topic") for option in action.options]
            if is_subfolder(str(action.call.args["note"])):  # It waits even under a rule, with other choices after it.
                offered = [folder] if action.call.change.get("ruled_folder") == folder else []
            is_a_guess = all(option.tool == FileNote.name for option in action.options) and offered != [folder]
            if ruled[action.id].stays or (folder is not None and is_a_guess):
                overruled.add(action.id)
                self._close(action)
        return {name: action for name, action in held.items() if action not in overruled}

    def _held_along(self, held: dict[str, str], loose: list[Note]) -> dict[str, str]:
        """A proposal for many files with no text holds them all, except those that a rule now files."""
        actions = self._workspace.context.ledger.actions.by_id([held[file.name] for file in loose if file.name in held])
        holders = {digest: action.id for action in actions.values() for digest in action.call.change.get("about", ())}
        rulebook, identity = self._workspace.collection.vault.rulebook, self._workspace.lineage.identity
        unruled = (file for file in loose if rulebook.outcome(file).folder is None)
        return {file.name: holder for file in unruled if (holder := holders.get(identity(file.digest)))}

    def _close(self, action: Action) -> None:
        ledger = self._workspace.context.ledger
        if action.status == ActionStatus.WAITING and not self._workspace.context.run.dry_run:
            remark = msg("A rule now says what to do with it.")
            ledger.actions.move(ledger.runs.get(action.run), action, ActionStatus.SUPERSEDED, remark=remark)

    def _held(self, keys: dict[str, str]) -> dict[str, str]:
        """A proposal holds one note, even if that was renamed. Others with its bytes are judged, and may be copies."""
        at = self._workspace.collection.location
        twins = {name: twin_key(key, as_text(as_path(at(name)))) for name, key in keys.items()}
        standing = self._workspace.context.ledger.actions.with_keys({*keys.values(), *twins.values()}, *STANDING)
        holders = {key: name for name, key in twins.items() if key in standing}
        for name, key in keys.items():
            is_free = key in standing and twins[name] not in standing
            if is_free and (key not in holders or standing[key].call.args["note"] == name):
                holders[key] = name
        return {name: standing[key].id for key, name in holders.items()}


def _summary(found: Survey) -> str:
    kinds = comma_list(_counted(*each) for each in Counter(each.kind for each in found.findings).most_common())
    contents = kinds or (msg("no file is to be taken") if found.all_filtered_out else msg("it is empty"))
    if not found.left:
        return msg("Read the inbox: {contents}", contents=contents)
    shown = [name.removeprefix(INBOX) for name in found.left[:MOST_LISTED]]
    names = comma_list([*shown, "…" if found.left[MOST_LISTED:] else ""])
    return msg(
        "Read the inbox: {contents}. Left alone ({count}): {notes}",
        contents=contents,
        count=len(found.left),
        notes=names,
    )


def _counted(kind: Kind, count: int) -> str:
    return {
        "new": msg("{count} new", count=count),
        "copy": msg("{count} copy", count=count),
        "match": msg("{count} match", count=count),
        "held": msg("{count} held", count=count),
        "skipped": msg("{count} skipped", count=count),
        "export": msg("{count} export", count=count),
        "links": msg("{count} links", count=count),
        "subfolder": msg("{count} subfolder", count=count),
    }[kind]
