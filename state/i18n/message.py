"""A message is its English text, which a model and a program read, and keeps the code and values that made it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Self

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler
    from pydantic_core import CoreSchema

# As JSON: [gettext id, {name: value}] or [separator, [value, ...]]. A value is a text, a number or another code.
Code = list[Any]


class Localizable(str):
    """Text with a code. An f-string or `str.join` drops the code, so compose with `msg`, `join` or `+`."""

    __slots__ = ("code",)
    code: Code

    def __new__(cls, english: str, code: Code) -> Self:
        text = super().__new__(cls, english)
        text.code = code
        return text

    def __reduce__(self) -> tuple[type[Self], tuple[str, Code]]:
        return type(self), (super().__str__(), self.code)

    def __str__(self) -> str:
        return self  # So that `str(error)` keeps the code.

    def __add__(self, other: str) -> str:
        return join("", (self, other)) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return join("", (other, self)) if isinstance(other, str) else NotImplemented


def msg(template: str, /, **values: object) -> str:
    """`msg("Filed {note}.", note=name)`. Write the template in place, where `make messages` finds it."""
    plain = {name: value if type(value) in (int, float) else str(value) for name, value in values.items()}
    return Localizable(template.format_map(plain), [template, {name: _coded(each) for name, each in plain.items()}])


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """`plural("1 note", "{count} notes", len(notes))`"""
    return msg(one if count == 1 else many, count=count, **values)


def join(separator: str, parts: Iterable[str | None]) -> str:
    """Leaves out the empty parts."""
    kept = [part for part in parts if part]
    if len(kept) == 1:
        return kept[0]
    english = separator.join(kept)
    if any(isinstance(each, Localizable) for each in (separator, *kept)):
        return Localizable(english, [_coded(separator), [_coded(part) for part in kept]]) if kept else ""
    return english


def unless_changed(original: str, changed: str) -> str:
    """For a filter that seldom changes a text. If it does, the code must go: its values hold what was taken out."""
    return original if changed == original else changed


def _coded(value: object) -> object:
    return value.code if isinstance(value, Localizable) else value


class _KeepsCode:
    """Pydantic would copy the text into a plain `str`. It is imported late, since `--help` does without it."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: "GetCoreSchemaHandler") -> "CoreSchema":
        from pydantic_core import core_schema

        return core_schema.no_info_wrap_validator_function(
            lambda value, validate: value if isinstance(value, Localizable) else validate(value), handler(source)
        )


LocalizableStr = Annotated[str, _KeepsCode]
"""The type of a model's field that may hold a message."""
