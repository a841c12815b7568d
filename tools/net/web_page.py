"""Fetches a public web page as readable text."""

import socket
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

import httpx2

from librarian.documents.drafts import Draft
from librarian.documents.readers.markup import from_html, parse_html
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import OutcomeUnknownError, TryAgainError
from tools.net.http import MOST_BYTES, MOST_REDIRECTS, Reply, exchange, web_address
from tools.net.public_address import is_public

_MISLABELLED = ("%PDF-", "PK\x03\x04")  # How a PDF and a zip archive begin.
_HEADERS = {"User-Agent": "Deskhand", "Accept": "text/html,text/*;q=0.9,*/*;q=0.5", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class Page:
    """A fetched page's URL, title and text."""

    url: str  # After redirects.
    title: str
    text: str  # Markdown, if the page was HTML.


def _look_up(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


@dataclass(frozen=True)
class Network:
    """How host names are resolved, and which addresses may be reached."""

    resolve: Callable[[str], list[str]] = _look_up
    permits: Callable[[str], bool] = is_public


INTERNET = Network()


def page_address(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    """A login or a backslash is refused because parsers disagree on which host such a URL names."""
    url = web_address(text, base)
    if url is None or url.userinfo or "\\" in text:
        raise DeskhandError(
            msg("{text} cannot be fetched. Give an http:// or https:// address with no login in it.", text=text[:200])
        )
    return url


def fetch_page(url: str, timeout: float = 30, hosts: Collection[str] | None = (), network: Network = INTERNET) -> Page:
    """Redirects are followed on the same host and to `hosts`, or with None to any public host."""
    return _read(*fetch_reply(url, timeout, hosts, network))


def fetch_reply(url: str, timeout: float, hosts: Collection[str] | None, network: Network) -> tuple[str, Reply]:
    """The address after redirects, and its whole and successful reply."""
    deadline = time.monotonic() + timeout
    address = page_address(url)
    followed = {address.host, *(host.lower() for host in hosts or ())}
    for _ in range(MOST_REDIRECTS + 1):
        reply = _get(address, deadline, network)
        if reply.location is None:
            return str(address), _checked(address, reply)
        address = page_address(reply.location, address)
        if hosts is not None and address.host not in followed:
            raise DeskhandError(
                msg("The page redirects to another host. To follow it, fetch {address}", address=address)
            )
    raise DeskhandError(msg("{url} redirects more than {limit} times.", url=url, limit=MOST_REDIRECTS))


def _get(url: httpx2.URL, deadline: float, network: Network) -> Reply:
    """Connects to the very address that was checked, so that a second look-up cannot give another."""
    host = url.raw_host.decode()
    try:
        addresses = network.resolve(host)
    except (OSError, UnicodeError) as error:
        raise DeskhandError(msg("Cannot find the host {host}. Check the address.", host=url.host)) from error
    if not all(map(network.permits, addresses)):
        raise DeskhandError(msg("{host} is not a public address, so it is never fetched.", host=url.host))
    failure = TryAgainError(msg("{host} has no address.", host=url.host))
    for address in addresses:
        headers = _HEADERS | {"Host": url.netloc.decode()}
        request = httpx2.Request("GET", url.copy_with(host=address), headers=headers, extensions={"sni_hostname": host})
        try:
            return exchange(request, deadline, direct=True)
        except TryAgainError as error:
            failure = error
        except OutcomeUnknownError as error:
            raise TryAgainError(str(error)) from error
    raise failure


def _checked(url: httpx2.URL, reply: Reply) -> Reply:
    if reply.status >= 300:
        message = msg("{url} answered {status}.", url=url, status=reply.status_line)
        raise TryAgainError(message, reply.retry_after) if reply.is_passing_failure else DeskhandError(message)
    if not reply.whole:
        raise DeskhandError(
            msg("{url} is larger than the limit of {megabytes} MB.", url=url, megabytes=MOST_BYTES // 10**6)
        )
    return reply


def media_type(reply: Reply) -> str:
    return reply.headers.get("content-type", "text/html").partition(";")[0].strip().lower()


def _read(url: str, reply: Reply) -> Page:
    kind = media_type(reply)
    if "html" in kind:
        return _from_html(url, reply.text)
    if kind.startswith("text/") or kind.endswith(("json", "/xml", "+xml", "yaml")):
        return Page(url, "", reply.text)
    raise DeskhandError(msg("{url} is {kind}, not a page of text.", url=url, kind=kind))


def _from_html(url: str, html: str) -> Page:
    if html.startswith(_MISLABELLED) or "\0" in html[:1000]:
        raise DeskhandError(
            msg("{url} cannot be read as a page. It says that it is HTML, but it is a binary file.", url=url)
        )
    root = parse_html(html)
    title, base = " ".join(root.xpath("string(//title[not(ancestor::svg)])").split()), url
    with suppress(ValueError):
        base = urljoin(url, root.xpath("string(//base/@href)"))
    for menu in root.xpath("//nav"):
        menu.drop_tree()
    return Page(url, title, from_html(root, Draft(), None, base))
