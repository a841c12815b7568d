"""What search sees of a text: its key terms, and the passages that get a vector."""

import hashlib
import re

from state.text.chinese import CJK
from state.text.stemmer import stem
from state.text.tokenizer import terms

# The local embedder reads 128 tokens: about 540 English characters, or a third as many Chinese ones.
PASSAGE_WIDTH = 500
MOST_PASSAGES = 100
_CJK_WIDTH = 3
SHARE_OF_ONE, SHARE_OF_SEVERAL = 0.5, 0.3

_CJK_CHARACTER = re.compile(f"[{CJK}]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？；])|\n+")
_ASKING_WORDS = """
    again all ask check find get give go got hello help hi know let like list look make need no not now ok one out say
    see show tell thank thing today up use want yes
"""
_ASKING = frozenset(map(stem, _ASKING_WORDS.split()))
_CHINESE_ASKING = re.compile("一下|一个|告诉|可以|需要|知道|今天|现在|[帮请我你他她是在要想给把对和有这那个查看]")


def key_terms(text: str) -> set[str]:
    """The terms that tell what a text is about: no single Chinese characters, and no words of asking."""
    found = set(terms(_CHINESE_ASKING.sub(" ", text))) - _ASKING
    return {term for term in found if len(term) > 1}


def shares_words(goal: set[str], text: str) -> bool:
    """Whether a text has enough of a goal's key terms, or the goal enough of the text's."""
    own = key_terms(text)
    shared = len(goal & own)
    return bool(shared) and (
        shared >= SHARE_OF_ONE * min(len(goal), len(own)) or (shared > 1 and shared >= SHARE_OF_SEVERAL * len(goal))
    )


def width(text: str) -> int:
    return len(text) + (0 if text.isascii() else (_CJK_WIDTH - 1) * len(_CJK_CHARACTER.findall(text)))


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def passages(text: str) -> list[str]:
    """Whole sentences, as many as the embedder reads at once."""
    found: list[str] = []
    room = 0
    for sentence in sentences(text[: PASSAGE_WIDTH * MOST_PASSAGES]):
        size = max(1, len(sentence) * PASSAGE_WIDTH // width(sentence))
        for start in range(0, len(sentence), size):
            piece = sentence[start : start + size]
            if width(piece) < room:
                found[-1] += f" {piece}"
                room -= width(piece) + 1
            else:
                found.append(piece)
                room = PASSAGE_WIDTH - width(piece)
    return found[:MOST_PASSAGES]


def content_key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
