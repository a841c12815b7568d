"""A text as the run of words by which two notes are compared."""

import re

from state.text.chinese import WORD_OR_CHARACTER

URL = re.compile(r"https?://[^\s)>\]]+")
_TOKEN = re.compile(WORD_OR_CHARACTER)
_ASCII_GAPS = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256))
SHORT_TOKENS = 40


def tokens(text: str) -> list[str]:
    """Words and single Chinese characters, and addresses only where there is little else: clipping drops them."""
    bare = URL.sub(" ", text).lower()
    words = bare.encode().translate(_ASCII_GAPS).decode().split() if bare.isascii() else _TOKEN.findall(bare)
    return words if len(words) > SHORT_TOKENS else words + URL.findall(text)
