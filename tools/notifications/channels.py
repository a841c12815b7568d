"""Sends one message to one address, through Apprise."""

import logging
import re
import sys
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from state.config.channels import Address
from state.config.secrets import expand, protect
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg
from tools.net.connection_errors import never_connected, timed_out

if TYPE_CHECKING:
    from apprise import NotifyBase

Delivery = Literal["sent", "refused", "unreachable", "unknown"]
# How Apprise logs a rate limit, and a proxy's answer for a receiver that is down.
_NOT_TAKEN = re.compile(r"\berror=(?:429|502|503)\b")
_errors: ContextVar[list[BaseException]] = ContextVar("errors")


def recipient_of(address: Address) -> str:
    name = address.name
    return msg("role {name}", name=name) if address.audience == "role" else msg("user {name}", name=name)


def open_channel(settings: Settings, address: Address) -> "NotifyBase":
    """Raises UsageError, which never quotes the URL."""
    from apprise import Apprise

    for name in ("urllib3.connectionpool", "urllib3.connection"):
        logging.getLogger(name).disabled = True  # They log URLs.
    logging.getLogger("apprise").addFilter(_keep_error)
    logging.getLogger("apprise").setLevel(logging.DEBUG)  # Some failures are logged at no other level.
    where = msg(
        "{config}: notify, URL {number} of the {recipient}",
        config=settings.config_path,
        number=address.number + 1,
        recipient=recipient_of(address),
    )
    written = settings.config.notify.urls(address.audience, address.name)[address.number]
    url = protect(expand(written, where).strip()).replace("{user}", quote(address.name, safe=""))
    if (channel := Apprise.instantiate(url)) is None:
        raise UsageError(msg("{where}: Apprise cannot read it. docs/notifications.md lists the forms.", where=where))
    return channel


def send(channel: "NotifyBase", title: str, body: str) -> Delivery:
    from apprise import Apprise, AppriseResultStatus, NotifyFormat

    errors: list[BaseException] = []
    _errors.set(errors)
    result = Apprise(channel).notify(body=body, title=title, body_format=NotifyFormat.TEXT)
    if result:
        return "sent"
    connected = [error for error in errors if not never_connected(error)]
    if result.status == AppriseResultStatus.TIMEOUT or any(map(timed_out, connected)):
        return "unknown"  # It may have arrived. At Apprise's own time limit, it may be on its way still.
    return "unreachable" if errors and not connected else "refused"


def _keep_error(record: logging.LogRecord) -> bool:
    """Apprise returns no cause, but logs while it handles one. The record itself is dropped: it may hold the URL."""
    if error := sys.exception():
        _errors.get([]).append(error)
    elif record.levelno >= logging.WARNING and _NOT_TAKEN.search(record.getMessage()):
        _errors.get([]).append(ConnectionRefusedError())
    return False
