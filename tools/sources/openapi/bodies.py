"""Writes a request's body: JSON, a form, a multipart form, text or a file."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote_plus

import httpx2

from state.i18n import msg
from tools.contract import InvalidCallError
from tools.schemas import Schema
from tools.sources.openapi.operation import FORM, JSON_STYLE, MULTIPART, Body, Style, bare_type, is_json
from tools.sources.openapi.styles import in_query, items_of, pairs, text_of
from tools.sources.openapi.uploads import Uploads

Part = tuple[str, tuple[str | None, bytes, str | None]]  # The field, then the file's name, the bytes and their type.


def body_schema(body: Body, uploads: Uploads) -> Schema:
    if _is_file(body):
        return uploads.schema(body.schema)
    if not (body.is_json or body.is_form):
        about = f"{body.schema.get('description', '')} The whole body, as {body.media_type}."
        return {"type": "string", "description": about.strip()}
    fields = body.schema.get("properties", {})
    files = {name: uploads.schema(fields[name]) for name in body.files}
    return body.schema | ({"properties": fields | files} if files else {})


def encode(body: Body, value: Any, uploads: Uploads) -> tuple[str, bytes]:
    """The media type and the bytes. The same value gives the same bytes, as a retry under one key needs."""
    if body.is_json:
        return body.media_type, json.dumps(value).encode()
    if _is_file(body):
        upload = uploads.read("body", value)
        return upload.media_type(body.media_type), upload.content
    if not body.is_form:
        charset = "" if "charset" in body.media_type or value.isascii() else "; charset=utf-8"
        return body.media_type + charset, value.encode()
    if not isinstance(value, dict):
        raise InvalidCallError(msg("body is sent as a form, so it must be an object."))
    if bare_type(body.media_type) == FORM:
        fields = (pair for name, each in value.items() for pair in _field(body, name, each))
        return body.media_type, "&".join(fields).encode()
    return _multipart([part for name, each in value.items() for part in _parts(body, name, each, uploads)])


def _is_file(body: Body) -> bool:
    kind = bare_type(body.media_type)
    is_text = kind.startswith("text/") or kind.endswith(("xml", "yaml", "graphql")) or "ndjson" in kind
    return not (body.is_json or body.is_form or is_text) or "*" in kind


def _field(body: Body, name: str, value: Any) -> list[str]:
    if style := body.styles.get(name):
        _check_nothing_is_lost(name, value, style)
        return in_query(name, value, style, quote_plus)
    return [pair for each in _values(body, name, value) for pair in in_query(name, each, Style(), quote_plus)]


def _parts(body: Body, name: str, value: Any, uploads: Uploads) -> Iterator[Part]:
    declared = body.content_types.get(name, "")
    if name in body.files and value is not None:
        for upload in (uploads.read(name, each) for each in items_of(value)):
            yield name, (upload.name, upload.content, upload.media_type(declared))
    elif style := body.styles.get(name):
        _check_nothing_is_lost(name, value, style)
        yield from ((key, (None, text.encode(), None)) for key, text in pairs(name, value, style))
    else:
        has_objects = any(isinstance(each, dict) for each in items_of(value))
        kind = declared.partition(",")[0] or ("application/json" if has_objects else None)
        yield from ((name, (None, text.encode(), kind)) for text in _values(body, name, value))


def _values(body: Body, name: str, value: Any) -> list[str]:
    """A field with no style is repeated for each item of a list, and an object is written as JSON."""
    if is_json(body.content_types.get(name, "")):
        return [text for _, text in pairs(name, value, Style(JSON_STYLE))]
    if value == []:
        _check_nothing_is_lost(name, value, Style())
    return [text_of(each) for each in items_of(value)]


def _check_nothing_is_lost(name: str, value: Any, style: Style) -> None:
    """Left out, it would change nothing. Sent as an empty text, it might clear more than was meant."""
    if style.explode and isinstance(value, dict | list):
        if not value:
            raise InvalidCallError(
                msg('A form cannot hold the empty {name}. Leave it out, or send "" if that clears it.', name=name)
            )
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            _check_nothing_is_lost(f"{name}.{key}", each, style)


def _multipart(parts: list[Part]) -> tuple[str, bytes]:
    boundary = hashlib.sha256(b"".join(content for _, (_, content, _) in parts)).hexdigest()[:32]
    media_type = f"{MULTIPART}; boundary={boundary}"
    written = httpx2.Request("POST", "", headers={"Content-Type": media_type}, files=parts).read()
    return media_type, written or f"--{boundary}--\r\n".encode()
