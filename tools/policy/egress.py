"""Makes a call that chooses its own URL wait, unless a person named that URL or host. A URL can carry data out."""

import re
import string
from collections.abc import Iterable
from urllib.parse import quote, unquote, urlsplit

from state.i18n import msg
from state.text.chinese import WIDE_PUNCTUATION

# A URL in prose ends at white space, a quote, or Chinese punctuation.
_URL = re.compile(rf"https?://[^\s<>\"`{WIDE_PUNCTUATION}\u201c\u201d]+", re.IGNORECASE)
_TRAILING = ".,;:!?)]}'*"


def reason_to_check(destination: str, pinned_hosts: Iterable[str], said_by_user: Iterable[str]) -> str | None:
    try:
        host = urlsplit(destination).hostname
    except ValueError:
        host = None
    if host and "\\" not in destination and host in {each.lower() for each in pinned_hosts}:
        return None
    given = (url for text in said_by_user for url in _readings(text))
    if _plain(destination) in {_plain(spelling) for url in given for spelling in _spellings(url)}:
        return None
    return msg(
        "It would reach {host} at an address that you did not give, which could carry data out.",
        host=host or destination,
    )


def _readings(text: str) -> Iterable[str]:
    """Each way to tell where a URL ends: punctuation or Chinese may follow with no space."""
    for url in _URL.findall(text):
        for reading in (url, re.split(r"[^\x00-\x7f]", url)[0]):
            yield from (reading[:end] for end in range(len(reading.rstrip(_TRAILING)), len(reading) + 1))


def _spellings(url: str) -> tuple[str, ...]:
    """Only these: a free choice of which letters to escape would tell the site one bit a letter."""
    return url, unquote(url), quote(url, safe=string.punctuation)


def _plain(url: str) -> str:
    return url.strip().partition("#")[0].removesuffix("/")
