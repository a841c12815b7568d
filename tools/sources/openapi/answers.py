"""An API's answer as a result or a failure, with what its headers say of pages, new records and waiting."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import httpx2

from state.actions import Result
from state.errors import DeskhandError
from state.i18n import join, msg
from tools.contract import OutcomeUnknownError, TryAgainError, UnclearAnswerError
from tools.net.http import MOST_BYTES, NOT_TAKEN_UP, Reply
from tools.sources.auth import SAFE_METHODS
from tools.sources.base import one_line
from tools.sources.media import from_base64, in_place_of
from tools.sources.openapi.operation import bare_type
from tools.sources.openapi.paging import LONGEST_VALUE, paging_hint
from tools.sources.openapi.request import RequestForm

_WORTH_TELLING = re.compile(
    r"(?!.*(rate-?limit|retry|request|time))(.*-)?(total\w*|count|pages?|pagination|cursor|continuation\w*|next)(-.*)?"
    r"|content-range|retry-after|(operation-)?location"
)


def result_of(reply: Reply, form: RequestForm, sent: httpx2.URL) -> Result:
    data = _data(reply) if reply.whole and reply.body and reply.status < 300 else {"status": reply.status}
    hints = [*filter(None, [paging_hint(reply, data, form, sent)]), *_headers(reply, form)]
    if reply.status == 202:
        hints.insert(0, "It was accepted, and may not be finished yet.")
    if not reply.whole:
        too_large = msg("The answer is larger than {megabytes} MB.", megabytes=MOST_BYTES // 10**6)
        if form.operation.method in SAFE_METHODS:
            raise DeskhandError(join(" ", [too_large, msg("Ask for less.")]))
        hints.insert(0, too_large)
    location = reply.headers.get("location")
    # A later write may name only an id that a result holds, and this may be the only place that has it.
    if location and isinstance(data, dict) and location.rstrip("/").rpartition("/")[2] not in json.dumps(data):
        data.setdefault("location", location)
    return Result(data=data, hint=" ".join(hints) or None)


def failure_of(reply: Reply, tool: str, only_reads: bool) -> DeskhandError:
    if reply.location:
        moved = msg(
            "{tool} was redirected to {location}, which is not followed. Check base_url.",
            tool=tool,
            location=reply.location,
        )
        return DeskhandError(moved) if only_reads or reply.status != 302 else OutcomeUnknownError(moved)
    wait = reply.retry_after
    asked = msg(" It asks for a wait of {seconds:.0f} s.", seconds=wait) if wait else ""
    message = join(
        " ", [msg("{tool} got {status}.", tool=tool, status=reply.status_line) + asked, one_line(reply.text).rstrip()]
    )
    if reply.status in NOT_TAKEN_UP or (reply.status == 403 and wait):  # GitHub's rate limit answers 403.
        return TryAgainError(message, retry_after=wait)
    if reply.status < 500 or reply.status == 501:
        return DeskhandError(message)
    if only_reads:
        return TryAgainError(message, retry_after=wait)
    # Even a 503 may come from a proxy that has passed the request on to a server that is still at work.
    return (UnclearAnswerError if reply.status == 500 else OutcomeUnknownError)(message, retry_after=wait)


def _data(reply: Reply) -> Any:
    try:
        return _with_content_decoded(json.loads(reply.body))
    except (ValueError, RecursionError):
        kind = bare_type(reply.headers.get("content-type", ""))
        is_binary = kind == "application/pdf" or (b"\0" in reply.body and not kind.startswith("text/"))
        return in_place_of(kind, reply.body) if is_binary else reply.text


def _with_content_decoded(data: Any) -> Any:
    """GitHub, GitLab and Gitea give a file as base64 in JSON. A model cannot read that, and no secret in it is seen."""
    if not (isinstance(data, dict) and data.get("encoding") == "base64" and isinstance(data.get("content"), str)):
        return data
    if (content := from_base64(data["content"])) is None:
        return data
    with suppress(UnicodeDecodeError):
        if b"\0" not in content:
            return data | {"encoding": "utf-8", "content": content.decode()}
    return data | {"encoding": "none", "content": in_place_of("", content)}


def _headers(reply: Reply, form: RequestForm) -> Iterator[str]:
    takes_versions = any(each.name.lower() in ("if-match", "if-none-match") for each in form.parameters.values())
    for name, value in reply.headers.items():
        is_wanted = _WORTH_TELLING.fullmatch(name) or (name == "etag" and takes_versions)
        if is_wanted and 0 < len(value) <= LONGEST_VALUE:
            yield f"[{name.title()}: {value}]"
