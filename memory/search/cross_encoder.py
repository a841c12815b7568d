"""A model that reads a query with each of its best hits. It is slow and reads only English, so it is a setting."""

from collections.abc import Sequence

from ledger.locks import Locks
from ledger.tables.contents import storable
from memory.search.embedder import LocalModel
from memory.search.text import width
from state.config.settings import Settings, fingerprint

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEPTH = 20
WEIGHT = 0.3  # Of its logit, beside the score so far.
_LONGEST = 600


class CrossEncoder(LocalModel):
    def __init__(self, settings: Settings, locks: Locks) -> None:
        folder = settings.config.memory.reranker_folder
        super().__init__(settings, locks, NAME, folder, fingerprint(NAME, str(folder or ""))[:12])
        self.is_wanted = settings.config.memory.rerank

    def reads(self, query: str) -> bool:
        return self.is_wanted and self.is_ready and width(query) == len(query)

    def rescore(self, query: str, texts: Sequence[str], scores: Sequence[float]) -> list[float]:
        """The first `DEPTH` change places among themselves, and stay above the rest."""
        from memory.search.local_model import score_locally

        logits = score_locally(self.converted, [(storable(query), text[:_LONGEST]) for text in texts[:DEPTH]])
        gains = [WEIGHT * (logit - min(logits)) for logit in logits]
        return [score + gain for score, gain in zip(scores, gains, strict=False)] + list(scores[DEPTH:])
