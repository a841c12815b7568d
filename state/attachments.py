"""Types for the pictures and files that come with a message."""

from pathlib import Path
from typing import NamedTuple, Self

from state.errors import UsageError
from state.i18n import msg

MOST_FILES = 10
MOST_BYTES = 20_000_000  # Of all the files of one message.


class File(NamedTuple):
    """As it was sent. Unless it is a picture or a PDF, the name's extension says how it is read."""

    name: str
    data: bytes

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            if not path.is_file():
                raise UsageError(msg("Cannot attach {path}: there is no such file.", path=path))
            with path.open("rb") as stream:
                return cls(path.name, stream.read(MOST_BYTES + 1))
        except OSError as error:
            raise UsageError(msg("Cannot attach {path}: {cause}.", path=path, cause=error.strerror)) from error


class Attachment(NamedTuple):
    """A file once it is read. With a `media_type`, its bytes are kept for a model that takes them."""

    id: str
    name: str
    text: str
    media_type: str | None
