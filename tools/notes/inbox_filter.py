"""Which inbox files an organise call takes and leaves, given as names, patterns or describing words."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cached_property

from librarian.descriptions import Description, alternatives
from librarian.files.names import fold
from librarian.note import INBOX, Note, stem_and_suffix
from librarian.subfolders import is_subfolder
from librarian.wording import comma_list
from state.errors import DeskhandError
from state.i18n import join, msg
from tools.notes.findings import surveys_of
from tools.notes.names import is_file_name, notes_called
from tools.notes.workspace import Workspace

MOST_LISTED = 20
_EVERYTHING = re.compile(
    r"(?:all|everything|(?:all |my |the )*(?:inbox|notes))/?|(?:我的)?收件箱|(?:全部|所有)(?:笔记)?"
)
# A description may drop such words, and would then match the very notes that they rule out.
_EXCLUDES = re.compile(r"\b(?:but|except|excluding|besides|other than|apart from)\b|除了|[以之]外")
_NEGATION = re.compile(r"not |non[- ]|不是|非(?![洲常])")
_LEAVES = re.compile(r"\b(?:leave|alone)\b|(?:别|不要|不)动")


class InboxFilter:
    """Finds the files that `only` and `leave` mean. In doubt a file is left: `leave` matches more widely."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._collection = workspace, workspace.collection
        self._notes = {note.name: note for note in self._collection.inbox_notes}
        self.files = {*self._notes, *self._collection.unreadable}

    def matching(self, entries: Iterable[str], *, to_leave: bool) -> set[str]:
        """Raises DeskhandError if one of a model's entries matches nothing. A job's are only names and patterns."""
        found: set[str] = set()
        for entry in entries:
            # An export can bring thousands of names, which are too many to try as patterns.
            if (name := INBOX + entry.removeprefix(INBOX)) in self.files:
                found.add(name)
            elif self._workspace.context.run.job or (is_subfolder(entry) and entry in self._surveyed):
                found |= {name for name in self.files if _is_covered(name, entry)}
            elif entry not in self._surveyed:  # The playbook looks again at notes that may have gone since.
                found |= self._meant_by(entry, to_leave) or self._meant_by_parts(entry, to_leave)
        return found

    def public(self, names: Collection[str]) -> list[str]:
        """Those that a model may learn of."""
        return sorted(self._public.intersection(names))

    @cached_property
    def _public(self) -> set[str]:
        if not self._workspace.privacy:
            return self.files
        return {note.name for note in self._workspace.public(list(self._notes.values()), self._collection)}

    @cached_property
    def _surveyed(self) -> set[str]:
        context = self._workspace.context
        return {finding.note for survey in surveys_of(context.ledger, context.run) for finding in survey.findings}

    def _meant_by_parts(self, entry: str, to_leave: bool) -> set[str]:
        found = {part: self._meant_by(part, to_leave) for part in alternatives(entry) or [entry]}
        if unmatched := [part for part, names in found.items() if not names]:
            problem = msg('No inbox note matches "{words}", so nothing was changed.', words=unmatched[0])
            raise DeskhandError(join(" ", [problem, self._listing()]))
        return set().union(*found.values())

    def _meant_by(self, entry: str, to_leave: bool) -> set[str]:
        wanted = fold(entry.strip()).removeprefix(INBOX)
        named = {name for name in self.files if _is_covered(fold(name), wanted)}
        named |= {note.name for note in notes_called(wanted, list(self._notes.values()))}
        if named and (not to_leave or "*" in entry):
            return named
        if not to_leave and is_file_name(wanted) and not wanted.startswith("."):
            return set()  # "plan.md" does not describe "dinner-plan.md".
        if not named and not to_leave and (negation := _NEGATION.match(wanted)):
            others = self._meant_by(wanted[negation.end() :], to_leave=True)
            return self.files - others if others else set()
        if not named and (_EXCLUDES.search(wanted) or (not to_leave and _LEAVES.search(wanted))):
            raise DeskhandError(
                msg(
                    '"{entry}" rules notes out, so nothing was changed. Put the notes to leave alone in `leave`, or '
                    "the notes to take in `only`.",
                    entry=entry,
                )
            )
        if _EVERYTHING.fullmatch(wanted):
            return self.files
        if len(alternatives(entry)) > 1 and not named:
            return set()
        description = Description(wanted)
        found = named | {name for name in self.files if description.fits(_path(name), self._notes.get(name))}
        found |= self._bound_for_topics(description, to_leave)
        if found or not to_leave:
            return found
        found = {name for name, note in self._notes.items() if description.fits(_path(name), note, even_in_text=True)}
        # Private notes alone are no match, or the lack of an error would tell a model which words they have.
        return found if self.public(found) else set()

    def _bound_for_topics(self, description: Description, to_leave: bool) -> set[str]:
        """Where the words name a folder of the library, the notes that would be filed there."""
        collection = self._collection
        topics = set(filter(description.fits, self._workspace.public_topics(collection)))
        if not (topics and self._notes):
            return set()
        from librarian.topics.refit_policy import place_among

        notes: list[Note] = list(self._notes.values())
        placements = place_among(collection.topic_cards, notes, collection.topics, collection.cache)
        return {
            note.name
            for note, place in zip(notes, placements, strict=True)
            if topics.intersection(place.topics[:1]) and (place.sure or (to_leave and not place.new_topic))
        }

    def _listing(self) -> str:
        names = self.public(self.files)
        if not names:
            return msg("The inbox has no note to show.")
        notes = comma_list(map(self._with_title, names[:MOST_LISTED]))
        if more := len(names[MOST_LISTED:]):
            notes = msg("{notes}, and {count} more", notes=notes, count=more)
        return msg(
            "The inbox holds: {notes}. Name the notes that are meant, or tell the user that none is.", notes=notes
        )

    def _with_title(self, name: str) -> str:
        title = self._notes[name].title[:60] if name in self._notes else None
        return _path(name) if title in (None, stem_and_suffix(name)[0]) else f"{_path(name)} ({title})"


def _path(name: str) -> str:
    return name.removeprefix(INBOX)


def _is_covered(name: str, pattern: str) -> bool:
    path, bare = _path(name), _path(pattern)
    return path == bare or path.startswith(f"{bare.rstrip('/')}/") or fnmatchcase(path, bare)
