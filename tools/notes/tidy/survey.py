"""Surveys the library for improvements, leaving out those that wait for a person or that a person has refused."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field

from librarian.documents.link_lists import source_of
from librarian.note import Note
from librarian.tidy import DEFAULT_KINDS, Scope, Suggestion, TidyKind, claim
from librarian.tidy.finding import ReservedPaths, destination, in_order, structural_suggestions, without_diaries
from librarian.tidy.indexes import is_index, missing_indexes
from librarian.tidy.labelling import missing_summaries, missing_topic_tags, weakness
from librarian.tidy.linking import missing_links
from librarian.tidy.synonyms import synonymous_tags
from librarian.wording import counted_notes
from state.actions import OPEN, Action, Result
from state.actions import ActionStatus as Status
from state.errors import UsageError
from state.i18n import msg
from state.progress import progress_listener
from state.report import WeakSummary
from tools.approvals.dedupe import proposal_key
from tools.approvals.expiry import close_expired
from tools.contract import Args, Attempt, TypedTool
from tools.notes.survey import SERIES as ORGANIZE_SERIES
from tools.notes.workspace import Workspace

SERIES = "tidy "
# Most of what was done can come to be needed again, but notes are not moved back and forth, nor fetched twice.
_ONCE = ("misfiled", "split", "source", "links")


def series_of(suggestion: Suggestion) -> str:
    """A proposal's series names its kind and its claims, which so outlast an edit or a renewal."""
    return SERIES + " ".join([suggestion.kind, *suggestion.claims])


def kind_of(action: Action) -> str | None:
    return action.series.split()[1] if action.series and action.series.startswith(SERIES) else None


class TidySurvey(BaseModel):
    """The improvements that a survey of the library found."""

    suggestions: list[Suggestion] = []
    held: list[str] = []  # Earlier runs' proposals that still wait.
    more: int = 0
    weak: list[WeakSummary] = []


class TidyOptions(Args):
    """The tool's arguments, which are also the options of a tidy job."""

    folder: str = ""  # Relative to the library.
    kinds: list[TidyKind] = list(DEFAULT_KINDS)
    limit: int = Field(default=20, gt=0)  # How many proposals may wait at once.


class TidyLibrary(TypedTool[TidyOptions]):
    """The tool that surveys the library. It changes no file."""

    name = "tidy_library"
    description = (
        "Find duplicates, and folders and tags that are spelled in two ways, "
        "and ask the user about the surest. Give other kinds only if the user asks for them."
    )
    args = TidyOptions
    timed = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def run(self, change: Any, attempt: Attempt) -> Result:
        options, workspace = TidyOptions.model_validate(change), self._workspace
        ledger = workspace.context.ledger
        close_expired(ledger)
        workspace.clear_cache()
        if options.folder and not workspace.collection.path(options.folder).is_dir():
            raise UsageError(msg("The library has no folder {folder}.", folder=options.folder))
        earlier = ledger.actions.in_series(
            SERIES, str(workspace.scope), *OPEN, Status.REJECTED, Status.UNDONE, Status.DONE
        )
        decided = (each for each in earlier if each.status != Status.DONE or kind_of(each) in _ONCE)
        claims = {word for each in decided for word in str(each.series).split()[2:]}
        progress_listener().progress(msg("Reading notes"), 0, 1)
        notes = workspace.privacy.public(workspace.collection.topic_notes)
        progress_listener().progress(msg("Reading notes"), 1, 1)
        written = [note for note in notes if not is_index(note)]
        templates, folder_notes = workspace.collection.template_lines, workspace.collection.folder_notes
        scope = Scope(written, options.folder, workspace.lineage.identity, claims, templates, folder_notes)
        names_weak = {"summaries", "source"}.intersection(options.kinds) or set(DEFAULT_KINDS) <= set(options.kinds)
        weak = [
            WeakSummary(note=note.name, why=why, source=source_of(note))
            for note in (scope.notes if names_weak else ())
            if (why := weakness(note))
        ]
        found = self._found(scope, options.kinds, notes, weak)
        waiting = (each for each in earlier if each.status == Status.WAITING and kind_of(each) in options.kinds)
        held = [each.id for each in waiting if _concerns(each, scope)]
        room = max(0, options.limit - len(held))
        review = TidySurvey(suggestions=found[:room], held=held, more=len(found[room:]), weak=weak)
        summary = msg("Looked over {notes}", notes=counted_notes(len(scope.notes)))
        return Result(data=review.model_dump(exclude_defaults=True), summary=summary)

    def _found(
        self, scope: Scope, kinds: Sequence[str], notes: list[Note], weak: list[WeakSummary]
    ) -> list[Suggestion]:
        from librarian.conventions.usage import wanting_summaries

        workspace, collection = self._workspace, self._workspace.collection
        waiting = [each for each in workspace.context.ledger.actions.waiting() if each.scope == workspace.scope]
        busy = [name for action in waiting for name in _needs(action)]
        found, spans = structural_suggestions(
            scope, kinds, lambda note: len(list(collection.links.uses(collection.location(note.name))))
        )
        found = [each for each in self._unless_filed_by_hand(found, scope) if not self._goes_against_a_rule(each)]
        found += _refetches(weak) if "source" in kinds else []
        found += missing_links(without_diaries(scope), self._are_linked) if "links" in kinds else []
        found = in_order(found, scope.decided, busy)
        busy += [name for each in found for name in each.moves]
        taken = ReservedPaths(busy)
        free = [note for note in scope.library if not taken.clashes(note.name)]
        still = Scope(free, scope.folder, scope.identity, scope.decided)
        if "tags" in kinds:
            found += (each for each in synonymous_tags(scope) if not workspace.privacy.hides_tags([each.args["to"]]))
        if "spans" in kinds:
            found += missing_topic_tags(still, spans)
        if "summaries" in kinds:
            wanted = wanting_summaries(collection.cards, len(kinds) == 1 or workspace.options.summaries)
            notes_there = Scope(
                [note for note in free if wanted(note.topic)], scope.folder, scope.identity, scope.decided
            )
            found += missing_summaries(notes_there, workspace.options.summary_limit)
        if "index" in kinds:
            found += (
                each for each in missing_indexes(scope, collection, notes) if f"{each.args['topic']}/" not in busy
            )
        return sorted((each for each in found if not set(each.claims) & set(scope.decided)), key=lambda s: -s.sureness)

    def _are_linked(self, note: Note, other: Note) -> bool:
        collection = self._workspace.collection
        return collection.links.are_linked(collection.location(note.name), collection.location(other.name))

    def _goes_against_a_rule(self, suggestion: Suggestion) -> bool:
        """It takes a note from where a rule has it, or does away with a rule's folder."""
        collection = self._workspace.collection
        rulebook = collection.vault.rulebook
        if suggestion.kind in ("join", "overlap"):
            return rulebook.sends_to(suggestion.args["topic"])
        moved = suggestion.moves if rulebook.rules and suggestion.kind in ("misfiled", "split") else ()
        notes = map(collection.note_or_name, moved)
        return any(rulebook.outcome(note).folder is not None and rulebook.sends_to(note.topic) for note in notes)

    def _unless_filed_by_hand(self, found: list[Suggestion], scope: Scope) -> list[Suggestion]:
        """A person who was asked where a note goes is not asked again."""
        digests = {note.name: scope.identity(note.digest) for note in scope.notes}
        strays = (each.moves[0] for each in found if each.kind == "misfiled")
        keys = {name: proposal_key(ORGANIZE_SERIES, self._workspace.scope, digests[name]) for name in strays}
        filings = self._workspace.context.ledger.actions.with_keys(set(keys.values()), Status.DONE)
        chosen = {name for name, key in keys.items() if key in filings and filings[key].decided_by}
        return [each for each in found if each.kind != "misfiled" or each.moves[0] not in chosen]


def _refetches(weak: list[WeakSummary]) -> Iterator[Suggestion]:
    for each in weak:
        if each.source:
            yield Suggestion(
                kind="source",
                sureness=0.45,
                reason=msg("Its summary is weak: {cause}.", cause=each.why),
                args={"note": each.note},
                claims=[claim("source", each.source)],
                moves=[each.note],
            )


def _needs(action: Action) -> list[str]:
    """The notes and folders that a waiting action would be spoilt by moving."""
    args = action.call.args
    if kind_of(action) in ("join", "overlap"):
        return [f"{args['topic']}/", *destination(args)]
    if kind_of(action) == "summaries":
        return []
    names = [args.get("note"), args.get("into"), args.get("copy_of"), *args.get("notes", ())]
    return [*filter(None, names), *destination(args)]


def _concerns(action: Action, scope: Scope) -> bool:
    args = action.call.args
    places = [*_needs(action), *args.get("notes", ()), *args.get("tags", ()), args.get("folder", "")]
    return any(map(scope.covers, places))
