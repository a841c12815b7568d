"""Keeps the configured library's notes and their search open between requests, until a note changes."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from graphs.service import RunService
from librarian.files.disk import as_path
from librarian.files.unfinished import version_of
from nodes.playbooks.folders import usable_folder
from state.runs import NOTES_DESK, Person
from tools.notes.search import collection_at
from tools.policy.desk_access import check_may_use

if TYPE_CHECKING:
    from librarian.collection import Collection

KEPT_SECONDS = 60  # Vectors and pictures may have arrived since.
MOST_TAGS = 200


class OpenLibrary:
    """A library's notes as they were when it was opened."""

    def __init__(self, service: RunService, collection: "Collection", versions: object) -> None:
        from librarian.searching import NoteSearch

        self.collection, self.versions, self.opened_at = collection, versions, time.monotonic()
        self.search = NoteSearch(service.settings, service.ledger.locks, collection.library, collection.library_notes)

    @cached_property
    def folders(self) -> list[str]:
        from librarian.folder_notes import folders_above

        return sorted(filter(None, folders_above(self.collection.note_names)))

    @cached_property
    def tags(self) -> list[str]:
        """The commonest, as suggestions."""
        return [
            tag for tag, _ in Counter(tag for note in self.search.notes for tag in note.tags).most_common(MOST_TAGS)
        ]


class LibraryCache:
    """Serves one request at a time, since a search is not safe to share between threads."""

    def __init__(self, service: RunService) -> None:
        self._service = service
        self._lock = threading.Lock()
        self._open: OpenLibrary | None = None

    def collection(self, person: Person) -> "Collection":
        """The library and the inbox as they are now, for someone who may use the notes desk."""
        settings = self._service.settings
        check_may_use(settings.config, person, NOTES_DESK, None, None)
        return collection_at(settings, usable_folder("library", settings.config.notes.library))

    @contextmanager
    def opened(self, person: Person) -> Iterator[OpenLibrary]:
        collection = self.collection(person)
        locations = map(collection.location, collection.note_names)
        versions = (collection.inbox, [(each, version_of(as_path(each))) for each in locations])
        with self._lock:
            kept = self._open
            if not kept or kept.versions != versions or time.monotonic() > kept.opened_at + KEPT_SECONDS:
                kept = self._open = OpenLibrary(self._service, collection, versions)
            yield kept
