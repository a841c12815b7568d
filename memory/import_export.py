"""Imports memories from JSON Lines. A file is taken whole or not at all."""

import json
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from memory.fact_patterns import statement_in
from memory.facts import Facts
from memory.store import MemoryStore, clean, dedupe_key
from state.config.settings import fingerprint
from state.errors import UsageError
from state.i18n import msg
from state.memories import Kind, Memory, Status
from state.text.validation_errors import explain

LONGEST_TEXT = 20_000


class ImportLine(BaseModel):
    """One memory in an import file."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str | None = Field(default=None, max_length=200)
    text: str = Field(min_length=1, max_length=LONGEST_TEXT)
    speaker: str | None = Field(default=None, max_length=200)
    session: str | None = Field(default=None, max_length=200)
    at: datetime | None = None
    # What an export adds.
    kind: Kind = "episode"
    status: Status = "active"
    profile: bool = False
    replaced_by: str | None = None
    thread: str | None = Field(default=None, exclude=True)  # An older export names no session for a run's episode.

    @field_validator("id", "text", "speaker", "session", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        return clean(value) if isinstance(value, str) else value

    @field_validator("at", mode="before")
    @classmethod
    def _iso(cls, at: object) -> datetime | None:
        try:
            return datetime.fromisoformat(str(at)).astimezone() if at else None
        except (ValueError, OverflowError, OSError):
            raise ValueError(msg("must be an ISO 8601 time, such as 2026-05-08T13:56")) from None


class ImportResult(BaseModel):
    """The counts that an import reports."""

    imported: int = 0
    known: int = 0  # Already there.
    forgotten: int = 0  # Left out, because the user had them forgotten.
    unconfirmed: int = 0  # The file puts them in the profile, which only the user can do.
    embedded: int = 0


def import_lines(store: MemoryStore, content: str, source: str, confirm: bool, by: str) -> ImportResult:
    lines = list(_parse(content, source))
    counts, facts, now = ImportResult(), Facts(store, by), time.time()
    with store.ledger.transaction():
        bans = store.bans()
        texts = {memory.id: memory.text for memory in store.where()}
        new, wanted_in_profile = [], []
        for number, line in lines:
            name = line.id or "import-" + fingerprint(line.model_dump_json(exclude_defaults=True))[:12]
            if store.mark(line.text) in bans or store.mark(f"{name} {line.text}") in bans:
                counts.forgotten += 1
                continue
            if name not in texts:
                texts[name] = line.text
                fields: dict[str, Any] = dict(line) | {"id": name, "at": line.at.timestamp() if line.at else now}
                fields |= {key: fields[key] or None for key in ("speaker", "session")}
                if (thread := fields.pop("thread")) and line.kind == "episode":
                    fields["session"] = fields["session"] or clean(thread)
                attribute = facts.attribute(statement_in(line.text)) if line.kind == "fact" else None
                new.append(Memory(user=store.user, origin="imported", attribute=attribute, **fields))
            elif dedupe_key(texts[name]) == dedupe_key(line.text):
                counts.known += 1
            else:
                raise UsageError(
                    msg(
                        "{source}, line {number}: the id {name} already names another text. Give it a new id.",
                        source=source,
                        number=number,
                        name=name,
                    )
                )
            if line.profile and line.kind == "fact" and line.status == "active":
                wanted_in_profile.append(name)
        store.keep(new)
        if new:
            store.audit("imported", by, memories=len(new))
        for fact in [fact for fact in map(store.get, wanted_in_profile) if not fact.in_profile]:
            if confirm:
                facts.confirm(fact)
            else:
                counts.unconfirmed += 1
    counts.imported = len(new)
    return counts


def _parse(content: str, source: str) -> Iterator[tuple[int, ImportLine]]:
    # Not splitlines, which also splits at characters that JSON allows inside a string.
    for number, written in enumerate(content.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not written.strip():
            continue
        try:
            yield number, ImportLine.model_validate(json.loads(written))
        except ValidationError as error:
            raise UsageError(
                msg(
                    "{source}, line {number}: {problems} Nothing was imported.",
                    source=source,
                    number=number,
                    problems=explain(error, ImportLine.model_fields),
                )
            ) from None
        except (ValueError, RecursionError):
            advice = msg('Write one object a line, such as {{"text": "…"}}. Nothing was imported.')
            raise UsageError(
                msg("{source}, line {number}: this is not JSON. {advice}", source=source, number=number, advice=advice)
            ) from None
