"""Plans the unpacking of a zipped Notion export into the inbox."""

import posixpath

from librarian.changes.folders import ORIGINALS
from librarian.collection import Collection
from librarian.documents.plans import DocumentChangeBuilder
from librarian.files.names import portable
from librarian.filing.relocation import Move, shortened
from librarian.note import INBOX, stem_and_suffix
from librarian.text.notion import EXPORT_FOLDER, export_paths, is_wrapper, roots_of
from state.i18n import join, msg


def plan_unzipping(collection: Collection, name: str) -> tuple[Move, list[str]]:
    """Its files keep their names, so that their links hold until they are filed. Also gives those names."""
    export, [draft], blobs = collection.documents.open(name, collection.path(name))
    beside, stem = collection.path(name).parent, stem_and_suffix(name)[0]
    paths = export_paths(list(draft.members), several_in="")
    tops = {path.partition("/")[0] for path in paths.values()}
    folder = posixpath.dirname(name.removeprefix(INBOX))
    if len(roots_of(paths.values())) > 1 or any(collection.listings.claim(beside, top, name) != top for top in tops):
        wanted = EXPORT_FOLDER if is_wrapper(stem) else portable(stem, "")
        folder = posixpath.join(folder, collection.listings.claim(beside, wanted, name))
    placing, names = DocumentChangeBuilder(collection, export), []
    for old, digest in draft.members.items():
        names.append(INBOX + posixpath.join(folder, paths[old]))
        collection.path(names[-1])
        placing.copy(names[-1], blobs.folder / digest)
    path = placing.archive(export, ORIGINALS)
    heading = msg(
        "Unpack the {count:,} files in {name} into the inbox, and keep it as {path}.",
        count=len(names),
        name=name,
        path=path,
    )
    return Move(placing.change(), path, join("\n", [heading, *shortened(names)]), about=[export.digest]), names
