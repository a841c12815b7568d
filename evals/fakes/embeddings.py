"""An OpenAI-compatible embeddings endpoint on loopback, for tests and benchmarks. It needs no model.

A text's vector is the sum of a fixed random vector for each term. `synonyms` gives terms the same meaning.
"""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from evals.fakes.server import ApiHandler, LoopbackApi
from memory.search.bm25 import Floats
from state.text.tokenizer import terms


@lru_cache(maxsize=1 << 16)
def _direction(term: str, size: int) -> Floats:
    return np.random.default_rng(zlib.crc32(term.encode())).standard_normal(size, np.float32)


class ScriptedEmbeddings(LoopbackApi):
    """A fake embeddings endpoint that gives repeatable vectors."""

    def __init__(self, synonyms: Mapping[str, str] | None = None, size: int = 96) -> None:
        self.synonyms, self.size = dict(synonyms or {}), size
        self.texts: list[str] = []
        self.keys: set[str] = set()
        self.fails_after: int | None = None  # So many texts.
        super().__init__(_Handler)

    def vector(self, text: str) -> Floats:
        for word, meaning in self.synonyms.items():
            text = text.lower().replace(word, f" {meaning} ")
        total: Floats = np.sum([_direction(term, self.size) for term in terms(text) or [text]], axis=0)
        return total / np.linalg.norm(total)


class _Handler(ApiHandler):
    def __init__(self, endpoint: ScriptedEmbeddings, *args: Any) -> None:
        self.endpoint = endpoint
        super().__init__(*args)

    def do_POST(self) -> None:
        endpoint, texts = self.endpoint, self.read_json()["input"]
        endpoint.keys.add(self.offered_key)
        reply: dict[str, Any] = {"error": {"message": "Scripted failure."}}
        fails = endpoint.fails_after is not None and len(endpoint.texts) >= endpoint.fails_after
        if self.path == "/v1/embeddings" and not fails:
            endpoint.texts += texts
            rows = [{"index": at, "embedding": endpoint.vector(text).tolist()} for at, text in enumerate(texts)]
            reply = {"object": "list", "data": rows[::-1]}  # The format promises an index, not an order.
        body = json.dumps(reply).encode()
        self.send_response(400 if "error" in reply else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
