"""One user's memories, with what is computed from each text when it is stored."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from ledger.ledger import Ledger
from ledger.tables.contents import storable
from ledger.tables.memories import Memories
from memory.ranking.cues import Cue, cues_in, speaker_of
from memory.search.text import content_key
from state.config.secrets import redact
from state.config.settings import fingerprint
from state.i18n import msg
from state.memories import Memory
from state.runs import Event
from state.text.tokenizer import fold_accents

RECEIPTS = "\nReceipts: "
"""What parts an episode's own words from what code rendered."""


def dedupe_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or their last punctuation."""
    return " ".join(fold_accents(text).split()).rstrip(".!。 ")


def is_stated(memory: Memory) -> bool:
    """Whether it is a fact in its user's own word. One from an import file is not, until they confirm it."""
    return memory.kind == "fact" and (memory.in_profile or memory.origin != "imported")


def clean(text: str) -> str:
    return redact(storable(text)).strip()


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


class MemoryStore(Memories):
    """Reads and writes one user's memories."""

    def __init__(self, ledger: Ledger, user: str) -> None:
        super().__init__(ledger.database, ledger.contents, user)
        self.ledger = ledger

    def mark(self, text: str) -> str:
        return fingerprint(self.user, dedupe_key(text))

    def keep(self, new: Iterable[Memory]) -> None:
        self.add_all([(memory, self._computed(memory)) for memory in new])

    def reword(self, memory: Memory, text: str) -> None:
        changed = memory.model_copy(update={"text": text})
        self.rewrite(changed, self._computed(changed))

    def put(self, derived: Sequence[Memory]) -> None:
        """Store what code renders from the ledger, in place of an earlier rendering, unless it was forgotten."""
        with self.ledger.transaction():
            bans = self.bans()
            for memory in derived:
                if memory.id in bans or self.mark(memory.text) in bans:
                    continue
                if (old := self.find(memory.id)) is None:
                    self.keep([memory])
                elif old.text != memory.text and old.origin == memory.origin:
                    self.reword(old, memory.text)

    def audit(self, name: str, by: str, run: str | None = None, **data: object) -> None:
        """`by` is whoever acted, who need not be the memory's user."""
        text = "" if by == self.user else msg("In the memory of {user}.", user=self.user)
        event = Event(kind="memory", name=name, run=run, user=by, data={"of": self.user, **data}, text=text)
        self.ledger.events.add(event)

    def profile(self) -> list[Memory]:
        return self.where(kind="fact", status="active", in_profile=True)

    def update_old_turns(self) -> None:
        """Version 0.1.0 stored fewer cues, and a run's episode with no session or speaker."""
        if numbers := self.turns_with_cues_below(int(Cue.CURRENT)):
            with self.ledger.transaction():
                self.update_each([(memory, self._computed(memory)) for memory in self.by_number(numbers).values()])

    def _computed(self, memory: Memory) -> dict[str, Any]:
        """A run's episode is a turn of its thread. The speaker is a part of its text, and is forgotten with that."""
        session, speaker = memory.session, memory.speaker
        if memory.is_turn_of_a_run:
            session, speaker = memory.thread, speaker_of(memory.text)
        return {
            "mark": self.mark(memory.text),
            "key": content_key(f"{memory.id}\0{speaker}\0{memory.text}"),
            "cues": cues_in(memory.text.partition(RECEIPTS)[0]) if session else 0,
            "session": session,
            "speaker": speaker,
        }
