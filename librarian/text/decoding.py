"""Turns a file's bytes into text, or says why they cannot be trusted to be any one text."""

import codecs
from contextlib import suppress

from state.errors import DeskhandError
from state.i18n import msg
from state.text.lists import any_of

_RIVAL_SHARE = 0.7  # Of the best guess's confidence.
_NOISE = 0.002  # A confidence that tells nothing, as every guess has for damaged UTF-8.
_SETTING = msg("encoding: in .deskhand/library.yaml")


class UnclearEncodingError(DeskhandError):
    """Several encodings fit the bytes."""

    def __init__(self, rivals: list[str]) -> None:
        self.without_setting = msg(
            "its encoding is unclear: it could be {encodings}. Save it as UTF-8", encodings=any_of(rivals)
        )
        super().__init__(msg("{advice}, or set {setting}", advice=self.without_setting, setting=_SETTING))


def is_wide(data: bytes) -> bool:
    """Whether it is UTF-16 or UTF-32, if it is text at all."""
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data


def decode(data: bytes, legacy: str | None = None, declared: str | None = None) -> tuple[str, str]:
    """The text and its encoding.

    Unicode comes first, then what a page or a mail has `declared`, then the library's `legacy` encoding.
    """
    if is_wide(data):
        return _detected(data, data)
    # Valid UTF-8 is never left to a guess, because filing promises to keep its bytes.
    with suppress(UnicodeDecodeError):
        return data.decode().lstrip("\ufeff"), "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    if declared and not declared.lower().startswith("utf"):
        return data.decode(declared, "replace"), declared
    if not legacy or data.startswith(codecs.BOM_UTF8):
        # Lines of ASCII tell nothing, and would outweigh the few Chinese words in a note full of code.
        return _detected(data, b"\n".join(line for line in data.splitlines() if not line.isascii()))
    try:
        return data.decode(legacy), legacy
    except UnicodeDecodeError as error:
        raise DeskhandError(
            msg(
                "byte {position:,} of it is not {encoding}, as {setting} says it is",
                position=error.start,
                encoding=legacy,
                setting=_SETTING,
            )
        ) from error


def _detected(data: bytes, sample: bytes) -> tuple[str, str]:
    from chardet import EncodingEra, detect_all

    guesses = detect_all(
        sample,
        encoding_era=EncodingEra.MODERN_WEB,
        exclude_encodings=["shift_jis_2004"],  # It ties with cp932, which is what Windows saves.
        prefer_superset=True,
        compat_names=False,
        ignore_threshold=True,
    )
    readings: dict[str, str] = {}
    for guess in guesses:
        if (name := guess["encoding"]) and guess["confidence"] + _NOISE >= _RIVAL_SHARE * guesses[0]["confidence"]:
            readings.setdefault(data.decode(name, "replace").lstrip("\ufeff"), name)
    if len(readings) > 1:
        raise UnclearEncodingError(list(readings.values())[:3])
    text, encoding = next(iter(readings.items()), ("\0", ""))
    if "\0" in text:
        zero = msg(" (byte {position:,} is a zero)", position=data.index(0)) if 0 in data else ""
        raise DeskhandError(msg("it is not text in any known encoding") + zero)
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        raise DeskhandError(
            msg("it is {encoding} text that is damaged at byte {position:,}", encoding=encoding, position=error.start)
        ) from error
    return text, encoding
