"""Chooses what a run is told of its user: their facts, and the few other memories that bear on the goal."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from memory.earlier_goals import may_mislead
from memory.search.text import width
from memory.statements.secrets import holds_secret
from memory.store import RECEIPTS, MemoryStore, dedupe_key, is_stated
from state.config.settings import Settings
from state.memories import Memory, MemoryTie
from state.runs import Event, Run

MOST_RECALLED = 6
LONGEST_SHOWN = 600
_WIDTH_OF_A_TOKEN = 3  # On the safe side for English, and right for Chinese.


class RecalledMemories(NamedTuple):
    """The lines of the facts and of the other memories that were chosen for a run."""

    profile: list[str]
    memories: list[str]


def line(memory: Memory) -> str:
    """One dated line. The text is a JSON string, so it cannot pass for a line of its own.

    It has no id, which a small model would take for an argument. The trace has the ids.
    """
    day = datetime.fromtimestamp(memory.at).date()
    if memory.kind == "fact":
        return f"- {_quoted(memory.text)} ({day})"
    if not memory.is_turn_of_a_run:
        return f"- {_quoted(memory.spoken[:LONGEST_SHOWN])} ({day})"
    said, _, receipts = memory.text.partition(RECEIPTS)
    calls = f"; calls made then: {_quoted(receipts[:LONGEST_SHOWN])}" if receipts else ""
    return f"- {_quoted(said[:LONGEST_SHOWN])} (the user on {day}{calls})"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def within_budget(memories: Iterable[Memory], tokens: int) -> Iterator[Memory]:
    room = tokens * _WIDTH_OF_A_TOKEN
    for memory in memories:
        if (size := width(line(memory)) + 1) <= room:
            room -= size
            yield memory


def fits(memories: Sequence[Memory], tokens: int) -> bool:
    return sum(1 for _ in within_budget(memories, tokens)) == len(memories)


def recall(settings: Settings, store: MemoryStore, run: Run) -> RecalledMemories:
    options = settings.config.memory
    if store.state() is None:
        return RecalledMemories([], [])
    stated = [fact for fact in store.where(kind="fact", status="active") if is_stated(fact)]
    confirmed = [fact for fact in stated if fact.in_profile]
    # A secret is sent only with a goal that it bears on.
    others = [fact for fact in stated if not fact.in_profile and not holds_secret(fact.text)]
    others = _not_in_view(store, run, others) if options.recall_tokens else []
    found: list[Memory] = []
    if options.recall_tokens and (store.any_outside(run.thread) or not fits(confirmed, options.profile_tokens)):
        from memory.retriever import retriever_for

        retriever = retriever_for(settings, store)
        found = retriever.relevant(run.goal, outside=run.thread)
        if not fits(confirmed + others, options.profile_tokens):
            others = retriever.best_first(others, run.goal)
    facts = list(within_budget(confirmed + others, options.profile_tokens))
    memories = list(within_budget(_worth_showing(found, facts, run.goal), options.recall_tokens))[:MOST_RECALLED]
    # A fact that bears on the goal counts as recalled: what the model writes then derives from it.
    bearing = {memory.number for memory in found if not memory.in_profile}
    background = [fact for fact in facts if fact.number not in bearing]
    standing = record_use(store, run, background, [fact for fact in facts if fact.number in bearing] + memories)
    facts.sort(key=lambda fact: (fact.at, fact.number))  # A new fact then changes only the end.
    return RecalledMemories(*([line(each) for each in shown if each.number in standing] for shown in (facts, memories)))


def _not_in_view(store: MemoryStore, run: Run, facts: list[Memory]) -> list[Memory]:
    """A fact from this thread is in its turns until they are folded. Left out, it does not change the prefix."""
    if all(fact.thread != run.thread for fact in facts):
        return facts
    in_view = {turn.run for turn in store.ledger.turns.window(run.thread) if turn.kind == "goal"}
    return [fact for fact in facts if fact.run not in in_view]


def _worth_showing(found: list[Memory], facts: list[Memory], goal: str) -> Iterator[Memory]:
    seen = {dedupe_key(fact.text) for fact in facts} | {dedupe_key(goal)}
    for memory in found:
        if dedupe_key(memory.text) not in seen and not may_mislead(memory, goal, facts):
            seen.add(dedupe_key(memory.text))
            yield memory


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
