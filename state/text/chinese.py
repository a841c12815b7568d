"""Which characters are Chinese. Each range is written as the inside of a regular expression's character class."""

import re

from state.i18n import localized

CHINESE = "\u3400-\u9fff\uf900-\ufaff"
KANA = "\u3040-\u30ff"
CJK = f"{CHINESE}{KANA}\uac00-\ud7af"
"""With Japanese and Korean: the scripts in which spaces do not mark every word."""
WIDE_PUNCTUATION = "\u3000-\u303f\uff00-\uffef"
"""With the full-width forms. In Chinese text, one of these ends a web address as a space would."""

WORD_OR_CHARACTER = rf"[{CHINESE}]|[^\W_{CHINESE}]+"
"""A pattern for a word as it is written, or one Chinese character."""


def has_chinese(text: str) -> bool:
    return not text.isascii() and re.search(f"[{CHINESE}]", text) is not None


def in_language_of(text: str, message: str) -> str:
    """For a message that becomes part of a conversation, and so cannot follow each reader's language."""
    return str(localized(message, "zh" if has_chinese(text) else "en"))
