"""What the survey concludes about one inbox file."""

from typing import Literal

from pydantic import BaseModel

from librarian.conventions.sorting.proposal import Sorting
from librarian.note import Note
from state.i18n import LocalizableStr

Kind = Literal["new", "copy", "match", "held", "skipped", "export", "links", "subfolder"]


class Finding(BaseModel):
    """What the survey concluded about one inbox file."""

    note: str
    digest: str | None = None
    """None for a file that could not be read."""
    kind: Kind
    other: str | None = None
    """The note that it copies or matches. One in the inbox is never a copy, and for a match is new or held."""
    related: str | None = None
    """A note that it repeats in part and does not link to, such as the bill before it. Both stay."""
    boilerplate_only: bool = False
    """For a match: all that it adds is a site's boilerplate."""
    keep_both: bool = False
    """For a match: it may be a note of its own though it has the other's text, or a merge would show it to others."""
    newer: bool = False
    """For a match: it was changed later than the other."""
    topics: list[str] = []
    """Best first. For a match, where to file it if both are kept."""
    new_topic: str | None = None
    other_names: list[str] = []
    """For the new topic."""
    rule: LocalizableStr | None = None
    """The owner's rule that files, labels or leaves it."""
    sure: bool = False
    likely: bool = True
    """If it waits, its first option is right more often than not. False for a guess, which is not recommended."""
    chance: float | None = None
    """An estimate that its first folder is right, if that is a guess that waits."""
    wants_summary: bool = False
    """It has none, and the settings or its folder call for one."""
    summary: str | None = None
    tags_under: dict[str, list[str]] = {}
    """For each topic that it may go to, the tags that it would get there."""
    sorting_under: dict[str, Sorting] = {}
    """For its first folder, the value and the index line that it would get there."""
    spans: list[str] = []
    """The topics that it is about, if several. It is filed under one and tagged with the others."""
    files: list[str] = []
    """The files that move as one, in a subfolder or with no text. They have no findings of their own."""
    reason: LocalizableStr

    @property
    def sorting_to_ask(self) -> Sorting | None:
        """What it would get in its first folder, if that needs a yes."""
        sorting = self.sorting_under.get(self.choices[0])
        return sorting if sorting and not sorting.sure else None

    @property
    def choices(self) -> list[str]:
        """The folders to offer, best first."""
        proposed = [self.new_topic, *self.other_names] if self.new_topic else []
        return list(dict.fromkeys(proposed + self.topics)) or [""]


def finding_for(note: Note, kind: Kind, reason: str, other: Note | None = None) -> Finding:
    newer = kind == "match" and other is not None and note.modified >= other.modified
    return Finding(
        note=note.name, digest=note.digest, kind=kind, other=other.name if other else None, newer=newer, reason=reason
    )
