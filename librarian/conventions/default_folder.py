"""The folder for a note that has no better place."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from librarian.index.cards import Card
from librarian.text.words import fold
from librarian.vault import Vault
from state.i18n import msg

_GENERAL_NAME = re.compile(
    r"[\W\d_]*(?:(?:(?:main|permanent|atomic|evergreen|general|all|my)[ _-]?)?notes?|zettel(?:s|kasten)?|slip[ _-]?box"
    r"|(?:永久|原子|卡片)?笔记|卡片盒?)[\W\d_]*"
)
_GENERAL_SHARE = 0.4
_IN_USE_SHARE = 0.25
_FEWEST_AT_THE_TOP = 10
_FEWEST_LOOSE, _LOOSE_SHARE = 4, 0.1


@dataclass(frozen=True)
class DefaultFolder:
    """A vault's folder for notes on any subject."""

    folder: str
    why: str
    in_use: bool = True
    """False if the owner seems to move notes on from there."""


def default_folder(vault: Vault, cards: Sequence[Card], has_scheme: bool) -> DefaultFolder | None:
    """A vault that `has_scheme` sorts by a property or by link-tags, so its folders need not be subjects."""
    sizes = Counter(card.topic for card in cards)
    for_new_notes = vault.new_notes_folder
    if for_new_notes is not None and not vault.is_topic(for_new_notes):
        for_new_notes = None
    why_new = msg("{folder} is Obsidian's folder for new notes.", folder=for_new_notes)
    least = 1 if for_new_notes and _is_general(for_new_notes) else max(1, _IN_USE_SHARE * len(cards))
    if for_new_notes and sizes[for_new_notes] >= least:
        return DefaultFolder(for_new_notes, why_new)
    if vault.is_obsidian and sizes[""] >= max(_FEWEST_AT_THE_TOP, _GENERAL_SHARE * len(cards)):
        return DefaultFolder("", msg("The vault keeps its general notes at the top."))
    named = [folder for folder, _ in sizes.most_common() if _is_general(folder)]
    is_alone = len(named) == 1 and "/" not in named[0]
    if named and (sizes[named[0]] >= _GENERAL_SHARE * len(cards) or (has_scheme and is_alone)):
        return DefaultFolder(named[0], msg("{folder} is the vault's general folder.", folder=named[0]))
    if for_new_notes:
        return DefaultFolder(for_new_notes, why_new, in_use=False)
    if vault.is_obsidian and sizes[""] >= max(_FEWEST_LOOSE, _LOOSE_SHARE * len(cards)):
        return DefaultFolder("", msg("The vault keeps some notes at the top."), in_use=False)
    return None


def _is_general(folder: str) -> bool:
    return bool(_GENERAL_NAME.fullmatch(fold(posixpath.basename(folder))))
