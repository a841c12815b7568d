"""Reasoning that a provider signed or encrypted. It is stored with its turn, and goes back only to the same model."""

from collections.abc import Collection

from provider.messages import Json, Message, compact_json
from state.model import ModelSettings

SIGNED = "signed"  # The key in a message's `extra`.
DETAILS = "reasoning_details"  # OpenRouter's list.
NATIVE = "langchain"  # The reply as a LangChain class gave it.


def signed_in(given: Json, settings: ModelSettings) -> Json:
    """What to add to the `extra` of the message that is made from `given`."""
    fields = {name: given[name] for name in (DETAILS, NATIVE) if given.get(name)}
    return {SIGNED: {"by": settings.identity, "fields": fields}} if fields else {}


def fields_to_return(message: Message, settings: ModelSettings, refused: Collection[int]) -> Json:
    signed = message.extra[SIGNED]
    if signed.get("by") != settings.identity or (refused and _hash(signed["fields"]) in refused):
        return {}
    return dict(signed["fields"])


def signatures_in(request: Json) -> list[int]:
    carried = ({name: turn[name] for name in (DETAILS, NATIVE) if name in turn} for turn in request["messages"])
    return [_hash(fields) for fields in carried if fields]


def add_details(details: list[Json], fragments: list[Json]) -> None:
    """OpenRouter streams a block's text in pieces and its signature last. Only the whole block is valid."""
    for fragment in fragments:
        last = details[-1] if details else {}
        text_field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(fragment.get("type", ""))
        continues = all(last.get(name) == fragment.get(name) for name in ("type", "index"))
        if text_field and continues and not (last.get("signature") and fragment.get(text_field)):
            text = (last.get(text_field) or "") + (fragment.get(text_field) or "")
            last |= {name: value for name, value in fragment.items() if value} | {text_field: text}
        else:
            details.append(dict(fragment))


def _hash(fields: Json) -> int:
    return hash(compact_json(fields))
