"""Keeps long-term memory small: merges repeats, archives what is never recalled, and digests each month."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from memory.search.text import sentences
from memory.store import MemoryStore, dedupe_key, is_stated
from state.memories import CompactionResult, Memory

MONTH = 30 * 86_400
ARCHIVE_AFTER = 183 * 86_400
MOST_IN_DIGEST = 8
LONGEST_IN_DIGEST = 160


def digest_id(at: float) -> str:
    return f"digest-{datetime.fromtimestamp(at):%Y-%m}"


def compact_if_due(store: MemoryStore) -> None:
    state = store.state()
    if state and time.time() - state["compacted_at"] > MONTH:
        compact(store, by=None)


def compact(store: MemoryStore, by: str | None) -> CompactionResult:
    """Asked `by` nobody, it spares what arrived in the last six months, however old its date. Nothing is deleted."""
    now = time.time()
    with store.ledger.transaction():
        everything = [memory for memory in store.where() if memory.kind != "digest"]
        merged = _merge_repeats(store, [memory for memory in everything if memory.status == "active"])
        idle = [
            memory
            for memory in store.where(status="active", in_profile=False)
            if memory.kind != "digest"
            and not is_stated(memory)  # An allergy holds though it never comes up.
            and max(memory.at, memory.recalled_at or 0, 0 if by else memory.stored_at) < now - ARCHIVE_AFTER
        ]
        store.update(idle, status="archived")
        months = defaultdict(list)
        for memory in everything:
            if memory.status != "superseded":
                months[digest_id(memory.at)].append(memory)
        store.put([_digest(name, memories) for name, memories in months.items()])
        store.set_state(compacted_at=now)
        store.audit("compacted", by or store.user)
    return CompactionResult(
        merged=merged, archived=len(idle), digests=sorted(name for name in months if store.find(name))
    )


def _merge_repeats(store: MemoryStore, active: Sequence[Memory]) -> int:
    """The one in the profile stays, or else the newest. In a conversation, the same words answer different things."""
    groups = defaultdict(list)
    for memory in active:
        session = None if memory.is_turn_of_a_run else memory.session  # The same goal, given on several threads.
        groups[memory.kind, memory.speaker, session, dedupe_key(memory.text)].append(memory)
    repeated = [sorted(group, key=lambda each: not each.in_profile) for group in groups.values() if len(group) > 1]
    for keeper, *repeats in repeated:
        store.update(repeats, status="merged", replaced_by=keeper.id)
        store.update([keeper], recalled_at=max(each.recalled_at or 0 for each in (keeper, *repeats)) or None)
    return sum(len(group) - 1 for group in repeated)


def _digest(name: str, memories: Sequence[Memory]) -> Memory:
    """Counts, then whole sentences: the facts, what recurred, and the fullest of the rest."""
    said: Counter[str] = Counter()
    for memory in memories:
        short = [sentence for sentence in sentences(memory.text)[:3] if len(sentence) <= LONGEST_IN_DIGEST]
        said.update({max(short, key=len): len(memories) if memory.kind == "fact" else 1} if short else {})
    chosen = sorted(said, key=lambda sentence: (-said[sentence], -len(sentence)))[:MOST_IN_DIGEST]
    kinds = Counter(memory.kind for memory in memories)
    counts = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in sorted(kinds.items()))
    latest = memories[0]
    text = "\n".join([f"{name.removeprefix('digest-')}: {counts}.", *chosen])
    return Memory(user=latest.user, id=name, kind="digest", origin="compacted", text=text, at=latest.at)
