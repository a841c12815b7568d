"""One user's memories, with what is computed from each text when it is stored."""

import re
import secrets
from collections.abc import Iterable, Sequence
from enum import IntFlag, auto
from typing import Any

from ledger.ledger import Ledger
from ledger.tables.contents import storable
from ledger.tables.memories import Memories
from memory.search.text import content_key
from state.config.secrets import redact
from state.config.settings import fingerprint
from state.memories import Memory
from state.runs import Event
from state.text.tokenizer import fold_accents

RECEIPTS = "\nReceipts: "
"""What parts an episode's own words from what code rendered."""


class Cue(IntFlag):
    """What a turn of a conversation does, as far as its wording shows."""

    ASKS = auto()
    TELLS_OF_SELF = auto()
    NAMES_A_TIME = auto()


_CUES = {
    Cue.ASKS: re.compile("[?？]"),
    Cue.TELLS_OF_SELF: re.compile(r"\b(?:I|me|my|we|our)\b|我", re.IGNORECASE),
    Cue.NAMES_A_TIME: re.compile(
        r"\b(?:tonight|tomorrow|ago|recently|last|next|(?:week|weekend|month|year)s?|[a-z]{2,6}days?|(?:19|20)\d\d)\b"
        r"|[昨今明前后][天晚年]|去年|最近|[上下这]个?(?:周|月|星期)|周[一二三四五六日末]|\d[年月日号]",
        re.IGNORECASE,
    ),
}


def dedupe_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or their last punctuation."""
    return " ".join(fold_accents(text).split()).rstrip(".!。 ")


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
        text = "" if by == self.user else f"In the memory of {self.user}."
        event = Event(kind="memory", name=name, run=run, user=by, data={"of": self.user, **data}, text=text)
        self.ledger.events.add(event)

    def profile(self) -> list[Memory]:
        return self.where(kind="fact", status="active", in_profile=True)

    def _computed(self, memory: Memory) -> dict[str, Any]:
        cues = sum(cue for cue, pattern in _CUES.items() if memory.session and pattern.search(memory.text))
        key = content_key(f"{memory.id}\0{memory.speaker}\0{memory.text}")
        return {"mark": self.mark(memory.text), "key": key, "cues": int(cues)}
