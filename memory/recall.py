"""Chooses what a run is told of its user: the profile, and the few memories that bear on the goal."""

import json
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from memory.search.text import width
from memory.store import MemoryStore, dedupe_key
from state.config.settings import Settings
from state.memories import Memory, MemoryTie
from state.runs import Event, Run

MOST_RECALLED = 6
LONGEST_SHOWN = 600
_WIDTH_OF_A_TOKEN = 3  # On the safe side for English, and right for Chinese.


class RecalledMemories(NamedTuple):
    """The profile and memories that were chosen for a run."""

    profile: list[str]
    memories: list[str]


def line(memory: Memory) -> str:
    """One line that cites its source. The text is a JSON string, so it cannot pass for a line of its own."""
    text = memory.text if memory.kind == "fact" else memory.text[:LONGEST_SHOWN]
    day = datetime.fromtimestamp(memory.at).date()
    said = json.dumps(f"{memory.speaker}: {text}" if memory.speaker else text, ensure_ascii=False)
    return f"- {said} ({memory.id}, {day})"


def within_budget(memories: Iterable[Memory], tokens: int) -> Iterator[Memory]:
    room = tokens * _WIDTH_OF_A_TOKEN
    for memory in memories:
        if (size := width(line(memory)) + 1) <= room:
            room -= size
            yield memory


def recall(settings: Settings, store: MemoryStore, run: Run) -> RecalledMemories:
    options = settings.config.memory
    if store.state() is None:
        return RecalledMemories([], [])
    profile = list(within_budget(store.profile(), options.profile_tokens))
    relevant: list[Memory] = []
    if options.recall_tokens and (store.any_outside(run.thread) or len(profile) < len(store.profile())):
        from memory.retriever import retriever_for

        seen = {dedupe_key(memory.text) for memory in profile} | {dedupe_key(run.goal)}
        for memory in retriever_for(settings, store).relevant(run.goal, outside=run.thread):
            if dedupe_key(memory.text) not in seen:
                seen.add(dedupe_key(memory.text))
                relevant.append(memory)
    relevant = list(within_budget(relevant, options.recall_tokens))[:MOST_RECALLED]
    standing = record_use(store, run, profile, relevant)
    profile, relevant = ([memory for memory in shown if memory.number in standing] for shown in (profile, relevant))
    return RecalledMemories([line(memory) for memory in reversed(profile)], [line(memory) for memory in relevant])


def record_use(store: MemoryStore, run: Run, profile: list[Memory], recalled: list[Memory]) -> set[int]:
    """Erasure needs to know which runs saw a memory. Returns those that were not forgotten meanwhile."""
    if not profile and not recalled:
        return set()
    with store.ledger.transaction():
        standing = store.by_number([memory.number for memory in profile + recalled])
        for how, shown in (("profile", profile), ("recalled", recalled)):
            tie = MemoryTie.model_validate({"how": how, "thread": run.thread, "run": run.id, "at": time.time()})
            store.tie([memory for memory in shown if memory.number in standing], tie)
        ids = " ".join(memory.id for memory in profile + recalled)
        store.ledger.events.add(Event(kind="recall", run=run.id, step=run.step, user=run.user, text=ids))
    return set(standing)
