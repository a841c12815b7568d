"""Searches one user's long-term memory. The index is kept warm until the user's generation moves."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from memory.ranking.reranking import ConversationReranker
from memory.ranking.turn_words import TurnWords
from memory.search.bm25 import Document
from memory.search.index import LONGEST_QUERY, Index, best
from memory.search.paths import IndexLocation
from memory.search.text import key_terms, shares_words
from memory.store import MemoryStore
from memory.superseded import REPLACED, SupersededValues
from state.config.settings import Settings
from state.errors import DeskhandError
from state.memories import Memory, Status
from state.text.tokenizer import terms

CANDIDATES = 40
# The floor. A memory bears on a goal if it is near in meaning, or shares enough of either's key words.
LEAST_SIMILARITY = 0.42
_MOST_WARM = 8
_warm: dict[tuple[Path, str, bool], "Retriever"] = {}
_warming = threading.Lock()


def retriever_for(settings: Settings, store: MemoryStore, archived: bool = False) -> "Retriever":
    key, state = (settings.home, store.user, archived), store.state()
    version = (state and state["generation"], settings.config.embeddings, settings.config.memory)
    with _warming:
        retriever = _warm.pop(key, None)
        if retriever is None or retriever.version != version:
            retriever = Retriever(settings, store, archived, version)
        _warm[key] = retriever
        for old in list(_warm)[:-_MOST_WARM]:
            del _warm[old]
    return retriever


def _document(memory: Memory) -> Document:
    """The speaker is a signal of its own, and no word of the turn."""
    return Document(memory.spoken[len(memory.speaker) + 1 :] if memory.speaker else memory.text, memory.spoken)


class Retriever:
    """Hybrid search over one user's memories."""

    def __init__(self, settings: Settings, store: MemoryStore, archived: bool, version: object) -> None:
        self.version = version
        self._store = store
        store.update_old_turns()
        statuses: list[Status] = ["archived"] if archived else ["active"]
        outline = store.outline(statuses)
        self._numbers = [row["number"] for row in outline]
        self._threads = np.array([hash(row["thread"]) for row in outline], np.int64)
        place = IndexLocation("archive" if archived else "memories", store.user)
        keys = [row["key"] for row in outline]
        self.index = Index(settings, store.ledger.locks, place, keys, self._documents, TurnWords)
        self._conversations = ConversationReranker(outline, self.index)
        self._outdated = SupersededValues(store)

    def search(self, query: str, limit: int) -> list[tuple[Memory, float]]:
        if not self._numbers:
            return []
        scores, found, _ = self._conversations.rank(query[:LONGEST_QUERY])
        spare = CANDIDATES if self._outdated else 0
        hits = self._current(best(scores, found, limit + spare).tolist(), query)
        return [(memory, float(scores[at])) for at, memory in hits[:limit]]

    def relevant(self, goal: str, outside: str | None) -> list[Memory]:
        """What clears the floor, best first. The thread `outside` is left out, since it has its turns."""
        if not self._numbers:
            return []
        goal = goal[:LONGEST_QUERY]
        scores, found, evidence = self._conversations.rank(goal)
        wanted = key_terms(goal)
        if outside:
            found &= self._threads != hash(outside)
        hits = self._current(best(scores, found, CANDIDATES).tolist(), goal)
        near = np.zeros_like(scores)
        if evidence.vector is not None:
            with suppress(DeskhandError):
                near = self.index.similarity(evidence.cosine, evidence.vector)
        return [memory for at, memory in hits if near[at] >= LEAST_SIMILARITY or shares_words(wanted, memory.spoken)]

    def best_first(self, memories: Sequence[Memory], goal: str) -> list[Memory]:
        """With no floor. Those that nothing ties to the goal keep their order."""
        scores, found, _ = self._conversations.rank(goal[:LONGEST_QUERY])
        by_number = dict(zip(self._numbers, np.where(found, scores, -np.inf).tolist(), strict=True))
        return sorted(memories, key=lambda memory: -by_number.get(memory.number, -np.inf))

    def _current(self, positions: Sequence[int], query: str) -> list[tuple[int, Memory]]:
        """An episode that matched only by a replaced value is left out."""
        stored = self._store.by_number([self._numbers[at] for at in positions])
        hits = []
        for at in positions:
            if (memory := stored.get(self._numbers[at])) is None:
                continue
            if (text := self._outdated.cut_from(memory)) != memory.text:
                if not set(terms(query)).intersection(terms(text.replace(REPLACED, " "))):
                    continue
                memory.text = text
            hits.append((at, memory))
        return hits

    def _documents(self, positions: Sequence[int]) -> list[Document]:
        stored = self._store.by_number([self._numbers[at] for at in positions])
        memories = (stored.get(self._numbers[at]) for at in positions)
        return [_document(each) if each else Document("", "") for each in memories]
