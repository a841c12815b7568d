"""A warm memory search against a bare Chroma query filtered by user, in CPU time.

Both sides get the query's vector for nothing, which is the harder case: embedding would add the same to each.
Vectors are scripted, since 50,000 real ones take a quarter of an hour and the time does not depend on their meaning.
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import chromadb
import numpy as np

from evals.fakes.embeddings import ScriptedEmbeddings
from graphs.memory import MemoryService
from ledger.ledger import Ledger
from memory.search.embedder import Embedder
from state.config.schema import Config, EmbeddingSettings
from state.config.settings import Settings
from state.runs import Person

VOCABULARY = [f"word{number}" for number in range(20_000)]
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(VOCABULARY))))
QUERIES = 40
BATCH = 5000


def _text(chance: random.Random, length: int) -> str:
    return " ".join(chance.choices(VOCABULARY, cum_weights=_ZIPF, k=length))


def _milliseconds(work: Callable[[str], object], queries: Sequence[str]) -> float:
    times = []
    for query in queries:
        began = time.process_time()
        work(query)
        times.append(time.process_time() - began)
    return median(times) * 1000


def compare(count: int, folder: Path, endpoint: ScriptedEmbeddings) -> tuple[float, float]:
    chance, vector = random.Random(count), cache(endpoint.vector)
    turns = [
        {"text": _text(chance, chance.randint(5, 30)), "speaker": ("Ada", "Ben")[at % 2], "session": at // 20}
        for at in range(count)
    ]
    queries = [f"What did Ada say of {_text(chance, 5)}?" for _ in range(QUERIES)]
    config = Config(embeddings=EmbeddingSettings(model="scripted", base_url=endpoint.url))
    settings = Settings(folder, folder / "deskhand.yaml", config)
    memory = MemoryService(settings, Ledger(settings), Person(name="ada"))
    memory.import_lines("\n".join(map(json.dumps, turns)), "the benchmark")

    client = chromadb.PersistentClient(folder / "bare", chromadb.config.Settings(anonymized_telemetry=False))
    bare = client.create_collection("bare", configuration={"hnsw": {"space": "ip"}}, embedding_function=None)
    for start in range(0, count, BATCH):
        vectors = np.array([vector(f"{turn['speaker']}: {turn['text']}") for turn in turns[start : start + BATCH]])
        ids = [str(start + at) for at in range(len(vectors))]
        bare.add(ids=ids, embeddings=vectors, metadatas=[{"user": "ada"}] * len(ids))

    def theirs(query: str) -> object:
        return bare.query(query_embeddings=vector(query)[None], n_results=10, where={"user": "ada"})

    with patch.object(Embedder, "embed", lambda _, texts: np.array([vector(text) for text in texts])):
        sum(memory.retriever().index.fill())
        rounds = [(_milliseconds(memory.search, queries), _milliseconds(theirs, queries)) for _ in range(2)]
    return rounds[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[5000, 50_000])
    for count in parser.parse_args().counts:
        with TemporaryDirectory() as folder, ScriptedEmbeddings(size=384) as endpoint:
            ours, bare = compare(count, Path(folder), endpoint)
        print(f"{count:,} memories: search {ours:.1f} ms, bare Chroma {bare:.1f} ms, {ours / bare:.2f}x", flush=True)


if __name__ == "__main__":
    main()
