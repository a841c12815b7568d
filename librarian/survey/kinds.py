"""Weighs the topic classifier's answer against a note's kind, and falls back on the vault's default folder."""

from collections.abc import Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from librarian.collection import Collection
from librarian.conventions.default_folder import default_folder
from librarian.conventions.kinds.folders import KindFolder, KindFolders
from librarian.conventions.kinds.model import SURE_CHANCE, KindGuess, KindModel
from librarian.conventions.kinds.names import DRAWING, kinds_of
from librarian.conventions.kinds.templates import template_for, templates_of
from librarian.conventions.kinds.traits import traits_of
from librarian.conventions.sorting.scheme import scheme_of
from librarian.note import Note, stem_and_suffix
from librarian.text.words import fold
from librarian.topics.folders import are_nested
from librarian.topics.placement import Placement
from librarian.wording import folder_or_top
from state.i18n import join, msg

_HOPELESS_CHANCE = 0.3
_LIKELY_CHANCE = 0.5
_STRONG_CHANCE = 0.75
_GUESSES = 3


def with_kinds(collection: Collection, notes: Sequence[Note], placements: Sequence[Placement]) -> list[Placement]:
    if not collection.topic_cards:
        return list(placements)
    with threadpool_limits(1):
        placer = _KindPlacer(collection, notes)
        return [placer.place(note, placement) for note, placement in zip(notes, placements, strict=True)]


class _KindPlacer:
    def __init__(self, collection: Collection, notes: Sequence[Note]) -> None:
        self._vault, cards = collection.vault, collection.topic_cards
        self._scheme = scheme_of(cards)
        self._default = default_folder(self._vault, cards, self._scheme is not None)
        self._value_folder = self._scheme.value_folder if self._scheme else None
        # Notes at the top are loose ones, unless the vault keeps its notes there.
        is_top_general = self._default is not None and self._default.in_use and not self._default.folder
        left_out = {self._value_folder, None if is_top_general else ""}
        filed = [card for card in cards if card.topic not in left_out]
        self._model = KindModel(filed) if filed else None
        templates = templates_of(self._vault, collection.templates)
        self._templates = {note.name: template_for(note, templates) for note in notes}
        self._kinds = {note.name: self._kinds_of(note) for note in notes}
        by_subject = not (self._scheme or (self._default and self._default.in_use))
        self._folders = KindFolders(filed, collection.topics, set().union(*self._kinds.values()), by_subject)

    def place(self, note: Note, placement: Placement) -> Placement:
        if self._scheme and self._value_folder and fold(stem_and_suffix(note.name)[0]) in self._scheme.values:
            reason = msg(
                "Other notes are sorted under its name, as they are under those in {folder}.", folder=self._value_folder
            )
            return _led_by(placement, self._value_folder, False, reason)
        placement = self._without_value_folder(placement)
        guess = self._model.guess(traits_of(note)) if self._model else None
        if named := self._by_name(note):
            return self._by_named_kind(placement, named)
        if guess and (by_traits := _by_traits(placement, guess)):
            return by_traits
        return placement if DRAWING in self._kinds[note.name] else self._by_default(placement, guess)

    def _kinds_of(self, note: Note) -> list[str]:
        template = self._templates[note.name]
        return kinds_of(note) or ([template.kind] if template and template.kind else [])

    def _without_value_folder(self, placement: Placement) -> Placement:
        topics = tuple(topic for topic in placement.topics if topic != self._value_folder)
        if not topics or topics[0] == placement.topics[0]:
            return replace(placement, topics=topics or placement.topics)
        reason = msg("It is not much like the notes in any folder; the nearest is {folder}.", folder=topics[0])
        return replace(placement, topics=topics, sure=False, likely=False, chance=0, reason=reason, spans=())

    def _by_name(self, note: Note) -> KindFolder | None:
        template = self._templates[note.name]
        if template and template.folder and self._vault.may_file_into(template.folder):
            reason = msg(
                "It follows the template {template}, which Templater gives the notes of {folder}.",
                template=template.name,
                folder=template.folder,
            )
            return KindFolder(template.folder, True, reason)
        return self._folders.folder_for(note, self._kinds[note.name])

    def _by_named_kind(self, placement: Placement, named: KindFolder) -> Placement:
        if placement.sure and not named.sure:
            return placement
        is_default = self._default is not None and self._default.in_use and self._default.folder == named.folder
        return _led_by(placement, named.folder, named.sure or is_default, named.reason)

    def _by_default(self, placement: Placement, guess: KindGuess | None) -> Placement:
        if self._default is None or placement.sure:
            return placement
        folder = self._default.folder
        if guess and guess.folder != folder and self._default.in_use and not placement.likely:
            reason = msg("Its form is most like that of the notes in {folder}.", folder=folder_or_top(guess.folder))
            return _with_option(_led_by(placement, guess.folder, False, reason, guess.chance), folder)
        is_plain = guess is None or (guess.folder == folder and guess.chance >= _STRONG_CHANCE)
        is_hopeful = _is_hopeful(placement)
        if self._default.in_use:
            # An owner with a general folder makes no folder for each new subject.
            has_rival = is_hopeful and placement.topics[:1] != (folder,) and not placement.new_topic
        else:
            has_rival = is_hopeful or placement.new_topic is not None
        if has_rival:
            return _with_option(placement, folder)
        if is_plain and self._default.in_use:
            return _led_by(placement, folder, True, join(" ", [msg("No other folder fits it."), self._default.why]))
        chance = guess.chance if guess and guess.folder == folder else _LIKELY_CHANCE * self._default.in_use
        return _led_by(placement, folder, False, join(" ", [msg("No folder fits it well."), self._default.why]), chance)


def _by_traits(placement: Placement, guess: KindGuess) -> Placement | None:
    """None where the traits say too little."""
    if guess.trait is None or guess.chance < _LIKELY_CHANCE:
        return None
    reason = msg(
        "It has the form of the notes in {folder}, such as {trait}.",
        folder=folder_or_top(guess.folder),
        trait=guess.trait,
    )
    agrees = (placement.new_topic or next(iter(placement.topics), None)) == guess.folder
    is_strong = guess.chance >= _STRONG_CHANCE
    # A folder and its subfolders share their form, so it cannot choose between them.
    may_file = not any(are_nested(guess.folder, topic) for topic in placement.topics[:2])
    is_tested = may_file and guess.tested and guess.chance >= SURE_CHANCE
    if agrees:
        is_sure = (may_file and is_strong and placement.likely) or is_tested
        chance = max(guess.chance, placement.chance)
        return placement if placement.sure else _led_by(placement, guess.folder, is_sure, reason, chance)
    # Two folders may share a form, as two books' chapters do. Then the words must choose.
    if (placement.likely or placement.sure or placement.new_topic) and not (is_strong and guess.tested):
        return None
    if placement.sure:
        rival = msg("Its words are like those in {folder}.", folder=placement.topics[0])
        return _led_by(placement, guess.folder, False, join(" ", [reason, rival]))
    if _is_hopeful(placement) and not is_strong:
        return None
    return _led_by(placement, guess.folder, is_tested, reason, guess.chance)


def _is_hopeful(placement: Placement) -> bool:
    return placement.likely or (placement.familiar and placement.chance >= _HOPELESS_CHANCE)


def _led_by(placement: Placement, folder: str, sure: bool, reason: str, chance: float = _STRONG_CHANCE) -> Placement:
    """A new folder that the classifier proposed stays on offer, last."""
    others = [*placement.topics[: _GUESSES - 1], *filter(None, [placement.new_topic])]
    topics = tuple(dict.fromkeys([folder, *others]))
    return Placement(topics, sure, None, reason, likely=chance >= _LIKELY_CHANCE, chance=chance)


def _with_option(placement: Placement, folder: str) -> Placement:
    return replace(placement, topics=tuple(dict.fromkeys([*placement.topics[: _GUESSES - 1], folder])))
