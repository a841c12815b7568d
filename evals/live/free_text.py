"""Tells a call's free text, which a model words anew each time, from the arguments that say what it acts on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from evals.harness.case import ANY
from evals.live.values import plain
from state.actions import Arguments
from state.text.chinese import has_chinese
from tools.policy.provenance import leaves
from tools.schemas import Schema

QUERIES = {"query", "q", "search", "keyword", "keywords", "term", "terms", "question", "sql"}
REMARKS = {"reason", "note", "notes", "comment", "remark", "memo", "explanation", "justification", "why", "summary"}
CONTENT = {"text", "body", "message", "content", "subject", "title", "description", "details", "reply", "goal"}
EXACT = {"id", "ids", "name", "path", "file", "url", "address", "sql", "query", "command", "code", "expression"}
MOST_WORDS_IN_A_NAME = 3
MOST_CHARACTERS_IN_A_CHINESE_NAME = 6
_IDENTIFIER = re.compile(r"(?=.*(?:\d|\w[/@_.]\w))[!-~]+")
_SENTENCE_END = re.compile(r"[.!?]$|[，。！？]")
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|(?<!\w)'([^']+)'(?!\w)")


def kind_of(name: str) -> str:
    """The last word of an argument's name, such as `reason` for refundReason."""
    return re.split(r"[_\-\s]|(?<=[a-z])(?=[A-Z])", name)[-1].lower()


class FreeText:
    """Classifies arguments by their schema and name, and by what the user said and earlier results held."""

    def __init__(self, said: Sequence[str], results: Iterable[Any] = ()) -> None:
        self._said = plain("\n".join(said))
        self._dictated = {plain("".join(found)) for text in said for found in _QUOTED.findall(text)}
        self._in_results = {plain(leaf) for result in results for _, leaf in leaves(result) if isinstance(leaf, str)}

    def masked(self, args: Arguments, schema: Schema, writes: bool) -> Arguments:
        """With "*" in place of free text."""
        return dict(self._masked("", args, schema, writes))

    def texts(self, args: Arguments, schema: Schema) -> Iterator[tuple[str, str]]:
        """A write's free text, with the name of each argument."""
        pairs = zip(leaves(args), leaves(self.masked(args, schema, writes=True)), strict=True)
        return ((name, text) for (name, text), (_, mask) in pairs if mask != text)

    def _masked(self, name: str, value: Any, schema: Any, writes: bool) -> Any:
        schema = _without_null(schema)
        if isinstance(value, dict):
            known = schema.get("properties", {})
            return {key: self._masked(key, each, known.get(key), writes) for key, each in value.items()}
        if isinstance(value, list):
            return [self._masked(name, each, schema.get("items"), writes) for each in value]
        is_open = isinstance(value, str) and schema.keys().isdisjoint({"enum", "const", "pattern", "format"})
        return ANY if is_open and self._is_free(kind_of(name), value, writes) else value

    def _is_free(self, kind: str, text: str, writes: bool) -> bool:
        if kind in QUERIES and not writes:
            return True
        if kind in EXACT or _IDENTIFIER.fullmatch(text) or plain(text) in self._dictated:
            return False
        if kind in REMARKS:
            return True
        if plain(text) in self._in_results:  # It picks a record.
            return False
        return kind in CONTENT or not (
            _is_short(text) or (plain(text) in self._said and not _SENTENCE_END.search(text))
        )


def _is_short(text: str) -> bool:
    if has_chinese(text):
        return len(text) <= MOST_CHARACTERS_IN_A_CHINESE_NAME and not _SENTENCE_END.search(text)
    return len(text.split()) <= MOST_WORDS_IN_A_NAME


def _without_null(schema: Any) -> Schema:
    if not isinstance(schema, dict):
        return {}
    choices = [each for each in schema.get("anyOf", ()) if isinstance(each, dict) and each.get("type") != "null"]
    return choices[0] if len(choices) == 1 else schema
