"""Tells from another library's exception whether a request may have been sent. None of them is imported for this."""

from collections.abc import Iterator
from traceback import walk_tb

_NEVER_CONNECTED = {
    "ConnectionRefusedError",
    "gaierror",
    *("ConnectError", "ConnectTimeout", "PoolTimeout"),  # httpx and requests.
    "ConnectTimeoutError",  # urllib3, whose NewConnectionError is one.
    *("ClientConnectorError", "ConnectionTimeoutError"),  # aiohttp.
}
# Where the same TimeoutError may come before or after the request, the function that raised it says which.
_OPENING = {
    "socket": {"create_connection"},
    "ssl": {"do_handshake"},
    "smtplib": {"connect", "ehlo", "helo", "starttls", "login", "mail", "rcpt"},
}
_TIMED_OUT = {"TimeoutError", "Timeout", "TimeoutException"}
_BROKEN = {"ConnectionError", "ReadError", "RemoteProtocolError"}


def never_connected(error: BaseException) -> bool:
    return any(_kinds(each) & _NEVER_CONNECTED or _was_opening(each) for each in _causes(error))


def timed_out(error: BaseException) -> bool:
    return any(_kinds(each) & _TIMED_OUT for each in _causes(error))


def was_cut_off(error: BaseException) -> bool:
    return bool(_kinds(error) & (_TIMED_OUT | _BROKEN))


def _kinds(error: BaseException) -> set[str]:
    return {kind.__name__ for kind in type(error).__mro__}


def _was_opening(error: BaseException) -> bool:
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    return any(frame.f_code.co_name in _OPENING.get(frame.f_globals.get("__name__", ""), ()) for frame in frames)


def _causes(error: BaseException) -> Iterator[BaseException]:
    """It and what it wraps. An error that was only being handled meanwhile may belong to an earlier request."""
    found = [error]
    for each in found:
        yield each
        wrapped = [each.__cause__, *each.args]
        if "SMTPServerDisconnected" in _kinds(each):  # It keeps its time-out nowhere else.
            wrapped.append(each.__context__)
        found += [inner for inner in wrapped if isinstance(inner, BaseException) and inner not in found]
