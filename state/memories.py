"""Types for long-term memories, as they are stored and as they are shown."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from state.i18n import LocalizableStr
from state.report import RuleNotice, moment

Kind = Literal["episode", "fact", "digest"]
Status = Literal["active", "superseded", "archived", "merged"]
Origin = Literal["said", "added", "imported", "organized", "compacted"]
How = Literal["said", "proposed", "added", "confirmed", "recalled", "profile"]
FORGOTTEN = "[forgotten]"
ERASED = "erased"  # The reason of a run whose user was erased.


class MemoryModel(BaseModel):
    """Base class of the memory types."""

    model_config = ConfigDict(defer_build=True)


class Memory(MemoryModel):
    """One stored episode, fact or digest."""

    number: int = 0
    user: str
    id: str
    kind: Kind
    origin: Origin
    text: LocalizableStr  # A fact's text is the user's own words.
    status: Status = "active"
    in_profile: bool = False
    attribute: str | None = None  # A hash, equal for facts of which only one can be true.
    replaced_by: str | None = None
    speaker: str | None = None
    session: str | None = None
    thread: str | None = None
    run: str | None = None
    at: float
    stored_at: float = 0
    recalled_at: float | None = None

    @property
    def is_turn_of_a_run(self) -> bool:
        """Whether it is the episode of an open goal: the user's message, and the receipts."""
        return self.kind == "episode" and self.origin == "said"

    @property
    def spoken(self) -> str:
        """The text under its speaker's name, which a typed turn has already."""
        is_whole = not self.speaker or self.text.startswith((f"{self.speaker}:", f"{self.speaker}："))
        return self.text if is_whole else f"{self.speaker}: {self.text}"


class MemoryTie(MemoryModel):
    """A record that a memory was said, added or recalled in a run or thread."""

    how: How
    thread: str | None = None
    run: str | None = None
    at: float


class MemoryView(MemoryModel):
    """A memory as users see it."""

    id: str
    text: LocalizableStr
    kind: Kind
    status: Status
    profile: bool
    origin: Origin
    at: datetime
    speaker: str | None
    session: str | None
    thread: str | None
    run: str | None
    replaced_by: str | None

    @classmethod
    def of(cls, memory: Memory) -> "MemoryView":
        profile = memory.in_profile and memory.status == "active"
        return cls.model_validate(dict(memory) | {"profile": profile, "at": moment(memory.at)})


class FoundMemory(MemoryView):
    """A memory with its search score."""

    score: float


class SavedMemory(MemoryView):
    """A memory that was just saved, with those that it replaces."""

    replaces: list[MemoryView] = []
    rule_notice: RuleNotice | None = None  # What organising makes of it, if it is about notes.


class MemorySource(MemoryModel):
    """One place that a memory came from."""

    how: How | Origin
    thread: str | None
    run: str | None
    at: datetime


class MemoryHistory(SavedMemory):
    """A memory with its sources and the runs that recalled it."""

    sources: list[MemorySource]
    recalled_in: list[str]


class ForgetPlan(MemoryModel):
    """All that is erased with a memory. It is shown before anything is erased."""

    user: str
    forgotten: list[str]  # The memory, then those that derive from it.
    facts: list[MemoryView] = []  # The facts among them, in full.
    struck_from: list[str] = []  # Memories that stay, without its words.
    runs: list[str] = []  # Whose traces lose the text.
    replies: list[str] = []  # Runs that lose all that the model wrote, since it had the memory in its prompt.
    unrelated_replies: list[str] = []  # Runs that had it there and show no sign of it. Theirs go on request.
    threads: list[str] = []  # Whose checkpoints are deleted.
    withdrawn: list[str] = []  # Waiting actions that carry the text, and so can no longer run.
    kept_for_undo: list[str] = []  # Moves of notes that have the text themselves.
    rules: list[LocalizableStr] = []  # The rules that were made from it, which leave library.yaml.
    done: bool = False


class CompactionResult(MemoryModel):
    """What a compaction merged, archived and digested."""

    merged: int
    archived: int
    digests: list[str]
