"""Compares the inbox with the library, leaving out notes that wait for a person or that a person has refused."""

from collections import Counter
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any

from pydantic import Field

from librarian.files.disk import as_path, as_text
from librarian.note import INBOX
from librarian.survey import survey
from state.actions import ActionStatus, Result
from state.errors import UsageError
from state.progress import progress_listener
from tools.approvals.dedupe import STANDING, proposal_key, twin_key
from tools.approvals.expiry import close_expired
from tools.contract import Args, Attempt, TypedTool
from tools.notes.findings import ORGANIZE, RULES, Survey, surveys_of
from tools.notes.paraphrases import find_paraphrases
from tools.notes.workspace import Workspace

SERIES = "organize"


class OrganizeInboxArgs(Args):
    """The arguments of `organize_inbox`: which inbox files to take or leave."""

    only: list[str] = Field(default=[], description='Inbox notes or patterns such as "*.txt". Empty means all.')
    leave: list[str] = Field(default=[], description='Inbox notes or patterns to leave alone, such as "meetings/*".')

    def includes(self, note: str) -> bool:
        return (not self.only or note in self.named or _matches(note, self.only)) and not _matches(note, self.leave)

    @cached_property
    def named(self) -> set[str]:
        """An export can bring thousands, which are too many to try as patterns."""
        return set(self.only)


def _matches(note: str, patterns: list[str]) -> bool:
    path = note.removeprefix(INBOX)
    bare = (pattern.removeprefix(INBOX) for pattern in patterns)
    return any(path == each or path.startswith(f"{each.rstrip('/')}/") or fnmatchcase(path, each) for each in bare)


class OrganizeInbox(TypedTool[OrganizeInboxArgs]):
    """The tool that surveys the inbox. It changes no file."""

    name = ORGANIZE
    description = (
        "Organise the inbox in one step: set copies aside, file the notes whose topic is sure, and ask the user about "
        "merges and the rest. Use it, not file_note, when many notes are meant."
    )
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
        notes = self._workspace.collection.inbox_notes
        identity = self._workspace.lineage.identity
        keys = {note.name: proposal_key(SERIES, self._workspace.scope, identity(note.digest)) for note in notes}
        held = self._held(keys)
        findings = survey(
            self._workspace.collection,
            held=held.keys() | {name for name in keys if not selection.includes(name)},
            summaries=options.summaries,
            tags=options.tags,
            summary_limit=options.summary_limit,
            progress=progress_listener().progress,
            paraphrases=partial(find_paraphrases, self._workspace.context, self._workspace.collection),
        )
        findings = [finding for finding in findings if selection.includes(finding.note)]
        undone = ledger.actions.with_keys(set(keys.values()), ActionStatus.UNDONE)
        taken_back = [name for name, key in keys.items() if key in undone]
        found = Survey(findings=findings, rules=RULES, held=held, taken_back=taken_back)
        if self._workspace.privacy:
            for finding in findings:
                finding.spans = [topic for topic in finding.spans if not self._workspace.privacy.hides_path(topic)]
            found.withheld = sorted(self._withheld(found))
        self._consult(found)
        kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(each.kind for each in findings).most_common())
        summary = f"Read the inbox: {kinds or 'it is empty'}"
        return Result(data=found.as_result(ledger, self._workspace.context.run), summary=summary)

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
            if is_bound_there or any(map(self._workspace.is_private, names)):
                withheld |= names
        return withheld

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
