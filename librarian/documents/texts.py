"""The text of files that are in no inbox, such as those that come with a message."""

from collections.abc import Sequence
from pathlib import Path

from librarian.documents import EXPORTS, READERS, suffix_of
from librarian.documents.drafts import NO_TEXT, UNREADABLE_WRITING, Conversion
from librarian.documents.store import DocumentStore
from librarian.text.decoding import UnclearEncodingError, decode
from state.attachments import File
from state.errors import DeskhandError
from state.i18n import msg


def texts_of(files: Sequence[File], scratch: Path) -> list[str | DeskhandError]:
    """For each file, its text or why it has none. A sound picture with no writing gives an empty text."""
    store = DocumentStore(scratch)
    documents = [file for file in files if file.data and suffix_of(file.name) in READERS.keys() - EXPORTS]
    jobs = [store.job(store.keep(file.data, suffix_of(file.name))) for file in documents]
    conversions = dict(zip(documents, store.convert(jobs), strict=True))
    return [_converted(conversions[file]) if file in conversions else _plain(file.data) for file in files]


def _converted(conversion: Conversion) -> str | DeskhandError:
    if conversion.failure in (NO_TEXT, UNREADABLE_WRITING):
        return conversion.few_words
    if conversion.failure:
        return DeskhandError(conversion.failure)
    draft = conversion.drafts[0]
    return draft.text(dict.fromkeys(draft.files, ""), {}).strip()


def _plain(data: bytes) -> str | DeskhandError:
    try:
        return decode(data)[0].replace("\r\n", "\n") if data else DeskhandError(msg("it is empty"))
    except UnclearEncodingError as error:
        return DeskhandError(error.without_setting)  # No library's setting applies here.
    except DeskhandError as error:
        return error
