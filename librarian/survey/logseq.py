"""Sends a note to a Logseq graph's pages. Its journals are periodic notes."""

import posixpath

from librarian.collection import Collection
from librarian.files.names import fold
from librarian.naming.filing_name import filing_name
from librarian.note import INBOX, Note
from librarian.subfolders import is_subfolder
from librarian.survey.destination import Destination, Finder
from librarian.wording import folder_or_top
from state.i18n import msg

_USUAL_SHARE = 0.8


def page_finder(collection: Collection) -> Finder:
    """It leaves a graph whose owner sorts pages into folders to the topic classifier."""
    graph, pages = collection.vault.logseq, collection.vault.pages_folder
    if graph is None or pages is None:
        return lambda _: None
    topics = [card.topic for card in collection.topic_cards if card.topic or not pages]
    is_flat = sum(fold(topic) == fold(pages) for topic in topics) >= _USUAL_SHARE * len(topics)
    reason = msg("Logseq keeps pages in {folder}.", folder=folder_or_top(pages))
    claimed: dict[str, str] = {}

    def find(note: Note) -> Destination | None:
        if is_subfolder(note.name):
            return Destination(pages, reason) if is_flat else None
        linked = collection.links.is_linked(collection.location(note.name))
        stem = posixpath.splitext(filing_name(collection, note, linked=linked))[0]
        page = str(note.front.get("title") or graph.page_name(stem))
        if other := _page_called(collection, page):
            return Destination(
                other.topic,
                msg("The graph already has the page {page}, as {other}.", page=page, other=other.name),
                False,
                other,
            )
        if not is_flat:
            return None
        if (first := claimed.setdefault(fold(page), note.name)) != note.name:
            return Destination(pages, msg("{first} is a page of the same name.", first=first), sure=False)
        return Destination(pages, reason)

    return find


def _page_called(collection: Collection, page: str) -> Note | None:
    names = filter(None, map(collection.name_at, sorted(collection.links.resolver.in_logseq(page))))
    filed = {name for name in names if not name.startswith(INBOX)}
    return next((card.note for card in collection.cards if card.name in filed), None) if filed else None
