"""Chooses a folder and a free path in the library for a file."""

import posixpath

from librarian.collection import Collection
from librarian.files.disk import as_path
from librarian.files.names import fold, is_portable
from librarian.note import INBOX
from librarian.rules import RULES_FILE
from state.errors import DeskhandError
from state.i18n import msg


def note_folder(collection: Collection, name: str, topic: str) -> tuple[str, str | None, str | None]:
    """As `topic_folder`, and a file name for a periodic note that goes to its period's folder.

    Its format may add subfolders, such as a new month's, which need no caution.
    """
    folder, caution = topic_folder(collection, topic)
    place = collection.periodic.path_for(name)
    if not place or fold(folder) not in (fold(place.series.folder), fold(place.folder)):
        return folder, caution, None
    caution = topic_folder(collection, place.series.folder)[1]
    return topic_folder(collection, place.folder)[0], caution, posixpath.basename(place.path)


def topic_folder(collection: Collection, topic: str) -> tuple[str, str | None]:
    """The topic as the disk spells it, and a caution if its folder is yet to be made and no rule asks for it."""
    topic, caution = spelled_folder(collection, topic)
    if contents := collection.vault.foreign.contents(collection.library / as_path(topic)):
        raise DeskhandError(
            msg("Notes are never filed into {topic}: it holds {contents}.", topic=topic, contents=contents)
        )
    if not collection.vault.may_file_into(topic):
        raise DeskhandError(
            msg(
                "Notes are never filed into {topic}: Obsidian's settings or {rules_file} say so.",
                topic=topic,
                rules_file=RULES_FILE,
            )
        )
    return topic, caution


def spelled_folder(collection: Collection, topic: str) -> tuple[str, str | None]:
    """As `topic_folder`, whether or not notes may go there."""
    topic, is_new = folder_named(collection, topic)
    is_unasked = is_new and not collection.vault.rulebook.sends_to(topic)
    return topic, msg("The folder {topic} does not exist yet.", topic=topic) if is_unasked else None


def folder_named(collection: Collection, topic: str) -> tuple[str, bool]:
    """The folder as the disk spells it, and whether it is yet to be made."""
    if not topic:
        return "", False
    topic = topic.removesuffix("/")
    if topic.startswith(INBOX):
        raise DeskhandError(msg("The topic {topic} is not a folder of the library.", topic=repr(topic)))
    collection.path(topic)
    folder, parts, is_new = collection.library, [], False
    for part in topic.split("/"):
        existing = collection.listings.find(folder, part)
        if existing is None and not is_portable(part):
            raise DeskhandError(
                msg("The topic {topic} is not a folder name that works on every system.", topic=repr(topic))
            )
        is_new = is_new or existing is None
        parts.append(existing or part)
        folder /= as_path(parts[-1])
        if existing and not folder.is_dir():
            raise DeskhandError(
                msg("The topic {topic} cannot be a folder: {existing} is a file.", topic=repr(topic), existing=existing)
            )
    if (spelling := "/".join(parts)) != topic:
        collection.path(spelling)
    return spelling, is_new


def free_path(collection: Collection, folder: str, wanted: str, owner: str) -> str:
    return posixpath.join(folder, collection.listings.claim(collection.library / as_path(folder), wanted, owner))
