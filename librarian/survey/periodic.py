"""Sends a daily, weekly or other periodic note to its period's place."""

from collections import Counter

from librarian.collection import Collection
from librarian.conventions.periodic import PeriodicPath
from librarian.files.names import fold
from librarian.note import Note
from librarian.survey.destination import Destination, Finder
from librarian.wording import folder_or_top
from state.i18n import join, msg

_WORDS = {
    "day": (msg("daily note"), msg("day")),
    "week": (msg("weekly note"), msg("week")),
    "month": (msg("monthly note"), msg("month")),
    "quarter": (msg("quarterly note"), msg("quarter")),
    "year": (msg("yearly note"), msg("year")),
}


def periodic_finder(collection: Collection) -> Finder:
    claimed: dict[str, str] = {}
    cards = {fold(card.name): card for card in collection.cards}

    def find(note: Note) -> Destination | None:
        if not (place := collection.periodic.path_for(note.name)):
            return None
        (kind, period), folder = _WORDS[place.series.unit], folder_or_top(place.series.folder)
        if rival := _rival_folder(collection, note, place):
            reason = msg(
                "It is named like a {kind}, but has the form of the dated notes in {rival}.", kind=kind, rival=rival
            )
            return Destination(rival, reason, sure=False, also=(place.folder,))
        if (card := cards.get(fold(place.path))) and (other := card.note):
            return Destination(
                place.folder,
                msg("The library already has this {kind}, as {other}.", kind=kind, other=other.name),
                False,
                other,
            )
        if (first := claimed.setdefault(fold(place.path), note.name)) != note.name:
            return Destination(
                place.folder, msg("{first} is the same {period}'s note.", first=first, period=period), sure=False
            )
        reason = msg("The library keeps {kind}s in {folder}.", kind=kind, folder=folder)
        if place.is_set:
            reason = msg("The vault's settings put {kind}s in {folder}.", kind=kind, folder=folder)
        doubt = "" if place.sure else msg("Not all of its dated notes agree.")
        return Destination(place.folder, join(" ", [reason, doubt]), place.sure)

    return find


def _rival_folder(collection: Collection, note: Note, place: PeriodicPath) -> str | None:
    """Meetings or workouts may be named for their day too."""
    from librarian.conventions.kinds.traits import structure_of
    from librarian.index.hashes import hashes_of, unpacked

    folders, own = collection.periodic.neighbours(place), set(hashes_of(structure_of(note)).tolist())
    rivals = {folder for folder in folders.values() if not f"{folder}/".startswith(f"{place.series.folder}/")}
    if not (own and rivals):
        return None
    shared = Counter[str]()
    for card in (card for card in collection.cards if card.name in folders):
        folder = folders[card.name] if folders[card.name] in rivals else place.series.folder
        shared[folder] = max(shared[folder], len(own.intersection(unpacked(card.traits).tolist())))
    best = max(sorted(rivals), key=shared.__getitem__)
    return best if shared[best] > shared[place.series.folder] and collection.vault.is_topic(best) else None
