"""Makes one HTTP request within a time and a size. A failure says whether the request may have arrived."""

import ssl
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import anyio
import httpx2

from provider.transport.retry_after import retry_after
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import OutcomeUnknownError, TryAgainError
from tools.net.event_loop import event_loop

MOST_BYTES = 5_000_000
MOST_REDIRECTS = 5
LONGEST_CONNECT = 10
NOT_TAKEN_UP = (408, 425, 429)  # The server says that it has not acted on the request.


@dataclass(frozen=True)
class Reply:
    """An HTTP response, which may have been cut at the size limit."""

    status: int
    headers: httpx2.Headers
    body: bytes
    whole: bool  # False if the body is past the size limit.
    location: str | None  # Where a redirect points.

    @property
    def is_passing_failure(self) -> bool:
        return self.status in NOT_TAKEN_UP or self.status >= 500

    @property
    def retry_after(self) -> float:
        return retry_after(self.headers) or 0

    @property
    def status_line(self) -> str:
        return f"HTTP {self.status} {httpx2.codes.get_reason_phrase(self.status)}".strip()

    @property
    def text(self) -> str:
        """Decoded as a browser would: by its byte order mark, header or meta tag, or else by its looks."""
        from w3lib.encoding import html_to_unicode

        return html_to_unicode(self.headers.get("content-type"), self.body)[1]


@cache
def tls_context(ca_file: Path | None = None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file) if ca_file else httpx2.create_ssl_context()


def exchange(request: httpx2.Request, deadline: float, ca_file: Path | None = None, direct: bool = False) -> Reply:
    """Redirects are not followed. `deadline` is on the monotonic clock; `direct` passes by any proxy."""
    host, seconds = request.headers["host"], deadline - time.monotonic()
    if seconds <= 0:
        raise TryAgainError(msg("No time was left to call {host}.", host=host))
    request.extensions["timeout"] = httpx2.Timeout(None, connect=min(LONGEST_CONNECT, seconds / 2)).as_dict()
    # A client of its own keeps no cookie, and has no idle connection whose loss would leave a write in doubt.
    client = httpx2.AsyncClient(verify=tls_context(ca_file), trust_env=not direct)
    try:
        return event_loop().call(_receive, client, request, seconds)
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error) or isinstance(error.__cause__, ssl.SSLCertVerificationError):
            raise DeskhandError(
                msg("The certificate of {host} is not trusted: {error}", host=host, error=error)
            ) from error
        raise TryAgainError(
            msg("Cannot connect to {host}: {error}.", host=host, error=str(error) or msg("timed out"))
        ) from error
    except TimeoutError as error:
        raise OutcomeUnknownError(msg("{host} did not finish its answer in time.", host=host)) from error
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        raise OutcomeUnknownError(
            msg("The answer from {host} broke off ({cause}).", host=host, cause=type(error).__name__)
        ) from error


async def _receive(client: httpx2.AsyncClient, request: httpx2.Request, seconds: float) -> Reply:
    body = bytearray()
    async with client:
        with anyio.fail_after(seconds):
            response = await client.send(request, stream=True)
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MOST_BYTES:
                    break
    location = response.headers["location"] if response.has_redirect_location else None
    return Reply(response.status_code, response.headers, bytes(body), len(body) <= MOST_BYTES, location)


def web_address(text: str, base: httpx2.URL | None = None) -> httpx2.URL | None:
    """None unless it is an http or https URL with a host."""
    try:
        url = base.join(text) if base else httpx2.URL(text)
        return url if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16 else None
    except (httpx2.InvalidURL, ValueError):
        return None


def same_origin(one: httpx2.URL, other: httpx2.URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)
