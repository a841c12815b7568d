"""Finds a desk's tools by what they do, so that a large desk offers the model only a few."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from ledger.locks import Locks
from memory.search.bm25 import Document
from memory.search.index import Index
from memory.search.paths import IndexLocation
from memory.search.text import content_key, passages
from provider.messages import ToolSpec
from state.config.settings import Settings

_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")


class FoundTool(BaseModel):
    """One hit of a tool search."""

    id: str
    description: str
    score: float


def _spoken(name: str) -> str:
    return _JOINT.sub(" ", name)


def _words_in(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        for name, inner in schema.get("properties", {}).items():
            yield name
            yield from _words_in(inner)
        yield from map(str, [schema.get("description", ""), *schema.get("enum", [])])
        yield from _words_in(schema.get("items"))


def _document(spec: ToolSpec) -> Document:
    purpose = f"{_spoken(spec.name)}: {spec.description}"
    fields = spec.parameters.get("properties", {}).items()
    asked = (f"{_spoken(name)}: {field.get('description', '')}" for name, field in fields if isinstance(field, dict))
    return Document(" ".join([purpose, *_words_in(spec.parameters)]), passages(" ".join([purpose, *asked]))[0])


class ToolSearch:
    """Hybrid search over the names and descriptions of a desk's tools."""

    def __init__(self, settings: Settings, locks: Locks, desk: str, specs: Sequence[ToolSpec]) -> None:
        self._specs = specs
        documents = [_document(spec) for spec in specs]
        keys = [content_key(f"{spec.name} {document}") for spec, document in zip(specs, documents, strict=True)]
        self.index = Index(settings, locks, IndexLocation("tools", desk), keys, lambda at: [documents[i] for i in at])

    def search(self, query: str, limit: int) -> list[FoundTool]:
        hits = ((self._specs[at], score) for at, score in self.index.search(query, limit))
        return [FoundTool(id=spec.name, description=spec.description, score=score) for spec, score in hits]
