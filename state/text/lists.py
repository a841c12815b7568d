"""Lists of names within a message."""

from collections.abc import Iterable

from state.i18n import join, msg


def any_of(names: Iterable[str]) -> str:
    return join(msg(" or "), names)


def all_of(names: Iterable[str]) -> str:
    return join(msg(" and "), names)
