"""Deskhand's own messages, which are recorded as a code with values and shown in the reader's language."""

from state.i18n.catalogue import Language, language_of, localized, system_language
from state.i18n.message import Localizable, LocalizableStr, join, msg, plural, unless_changed

__all__ = [
    "Language",
    "Localizable",
    "LocalizableStr",
    "join",
    "language_of",
    "localized",
    "msg",
    "plural",
    "system_language",
    "unless_changed",
]
