"""Renders messages in a reader's language, from the gettext catalogue in locale/."""

import gettext
import locale
import os
import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from state.i18n.message import Localizable, msg

Language = Literal["en", "zh"]
DOMAIN = "deskhand"
LOCALES = Path(__file__).with_name("locale")
_SETTINGS = ("DESKHAND_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_SEPARATORS = (msg(", "), msg("; "))
_CHINESE = re.compile(r"\s*(zh|chinese)(?![a-z])", re.IGNORECASE)  # Windows spells a locale's name out.


def language_of(name: str) -> Language:
    """From a locale's name, or the first choice of an Accept-Language header."""
    return "zh" if _CHINESE.match(name) else "en"


def system_language() -> Language:
    named = next(filter(None, map(os.environ.get, _SETTINGS)), None)
    return language_of(named or locale.setlocale(locale.LC_CTYPE))


def localized(value: Any, language: Language) -> Any:
    """A text, or data that holds texts. What has no code, such as a user's words, is shown as it is."""
    if language == "en":
        return value
    if isinstance(value, str):
        return _rendered(value.code, language) if isinstance(value, Localizable) else value
    if hasattr(value, "model_dump"):
        value = value.model_dump()
    if isinstance(value, dict):
        return {key: localized(each, language) for key, each in value.items()}
    return [localized(each, language) for each in value] if isinstance(value, list | tuple) else value


@cache
def catalogue(language: Language) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALES, [language], fallback=language == "en")


def _rendered(code: Any, language: Language) -> Any:
    if not isinstance(code, list):
        return code
    head, values = code
    if isinstance(values, dict):
        filled = {name: _rendered(each, language) for name, each in values.items()}
        return catalogue(language).gettext(head).format_map(filled)
    separator = catalogue(language).gettext(head) if head in _SEPARATORS else _rendered(head, language)
    text, *rest = (_rendered(each, language) for each in values)
    for part in rest:  # Chinese punctuation brings its own space.
        text += (separator + part).lstrip(" ") if text.endswith(tuple("。！？：；")) else separator + part
    return text
