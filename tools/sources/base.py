"""Base classes for tool sources and their tools."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from state.actions import Arguments, Result
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Attempt, Prepared, Tool
from tools.schemas import Schema
from tools.sources.arguments import ArgumentReader, check_schema

LONGEST_CAUSE = 300


class SourceError(DeskhandError):
    """A source is set up rightly as far as can be told, but cannot be reached."""


class SchemaTool(Tool[Arguments]):
    """A tool whose arguments are a JSON Schema."""

    target = ""  # What it acts on, such as a statement or a route. An approval binds this too.
    writes = False  # True where the source knows that it does.
    null_may_clear = False  # A null is then never taken for "not given".

    def __init__(self, name: str, description: str, schema: Schema, is_checked: bool = False) -> None:
        if not is_checked:
            check_schema(schema)
        self.name = name
        self.description = description.strip()
        self._reader = ArgumentReader(schema)

    def parameters(self) -> Schema:
        return self._reader.schema

    def validate(self, args: Arguments) -> Arguments:
        return self._reader.read(self.name, args, keep_nulls=self.null_may_clear)

    def prepare(self, args: Arguments) -> Prepared:
        shown = f"{self.name} {json.dumps(args, ensure_ascii=False, indent=2)}\n{self.target}".rstrip()
        return Prepared({"args": args, "target": self.target}, shown)

    def conflict(self, change: Any) -> str | None:
        return None if change["target"] == self.target else msg("the definition of {name} has changed", name=self.name)

    def run(self, change: Any, attempt: Attempt) -> Result:
        return self.call(change["args"], attempt)

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        raise NotImplementedError


@dataclass(frozen=True)
class SourceTools:
    """A loaded source. A tool is made only if the desk lists it, so a faulty one does not spoil the others."""

    makers: Mapping[str, Callable[[], SchemaTool]]
    check: Callable[[], object] = lambda: None  # Raises DeskhandError if what is behind the tools is down.
    close: Callable[[], object] = lambda: None
    summaries: Mapping[str, str] = field(default_factory=dict)  # Where making a tool only to describe it is slow.


def cause_of(error: BaseException) -> str:
    """One short line, with no stack trace even where the message holds one."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return one_line(f"{type(error).__name__}: {error}").removesuffix(":")


def one_line(message: str) -> str:
    """Secrets go first, since the cut could leave half of one."""
    before, _, trace = redact(message).partition("Traceback (most recent call last)")
    return " ".join([*before.split(), *trace.strip().rpartition("\n")[2].split()])[:LONGEST_CAUSE]
