"""Cuts a text into terms, for search, memory and topics alike.

Saved indexes depend on it. After a change, raise LAYOUT in memory/search/bm25.py, librarian/index/cards.py and
librarian/topics/storage.py. `fold_accents` cannot change: the hashes of forgotten memories are made with it.
"""

import re
import unicodedata

from state.text.chinese import CJK
from state.text.stemmer import stem

_TOKEN = re.compile(rf"([{CJK}]+)|([^\W_{CJK}]+)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_FUNCTION_WORDS = """
    a about after all also am an and any are as at be been before being both but by can could d did do does doing for
    from had has have having he her here hers him his how i if in into is it its just ll m me my of on or our please re
    s she should so some t than that the their them then there these they this those to too us ve very was we were what
    when where which while who whom whose why will with would you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_CHINESE_STOP_WORDS = re.compile("为什么|什么|怎么样|怎么|怎样|如何|哪些|哪里|哪个|多少|请问|[的了吗呢吧啊哪谁]")


def fold_accents(text: str) -> str:
    """Without differences of case, character width or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


def split_words(text: str) -> list[tuple[str, str]]:
    """Each pair holds either a run of Chinese or a word, and an empty string in the other place."""
    return _TOKEN.findall(text)


def terms(text: str) -> list[str]:
    """Stems of the words that carry meaning. Chinese has no spaces, so it is cut into characters and their pairs."""
    humped = [word for word in text.split() if _CAMEL_HUMP.search(word)] if _CAMEL_HUMP.search(text) else []
    found: list[str] = []
    for run, word in split_words(fold_accents(" ".join([text, *(_CAMEL_HUMP.sub(" ", word) for word in humped)]))):
        if run:
            for part in _CHINESE_STOP_WORDS.split(run):
                found += part
                found += map(str.__add__, part, part[1:])
        elif word not in STOP_WORDS:
            found.append(stem(word))
    return found
