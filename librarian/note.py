"""One note, as read from its bytes."""

import hashlib
import posixpath
import re
from dataclasses import dataclass, field

from librarian.text.front_matter import FrontMatter, find_front_matter
from state.errors import DeskhandError

INBOX = "inbox:"
"""What the name of an inbox note starts with."""
NOTE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".txt", ".text")
MAX_NOTE_BYTES = 2_000_000

_LINE_END = re.compile(r"\r\n?|\n")
_THREE_BYTES = re.compile("[\u0800-\ufffc]")
_OPENING_HEADING = re.compile(r"\s*+(?:#{1,6}[^\S\n]+(\S.*)|(\S.*)\n(?:===+|---+)[ \t]*(?:\n|\Z))")
_FIRST_HEADING = re.compile(r"^(?:#[^\S\n]+(\S.*)|```|~~~)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Note:
    """A note's name, topic, front matter and text."""

    name: str
    """The path relative to the library, such as "git/a.md", or INBOX and the path relative to the inbox."""
    topic: str
    """The folder relative to the library; empty at its root and in the inbox."""
    title: str
    """From the front matter, else the first heading, else the file's name."""
    body: str
    """The text after the front matter, with "\\n" for every line end."""
    tags: tuple[str, ...] = ()
    digest: str = ""
    """The SHA-256 of the file's bytes."""
    modified: float = 0.0
    front: FrontMatter = field(default_factory=FrontMatter)
    saved_body: str = ""
    """The body with its own line ends."""
    encoding: str = "utf-8"
    """A codec's name; "utf-8-sig" is UTF-8 with a byte order mark."""

    @property
    def in_inbox(self) -> bool:
        return self.name.startswith(INBOX)

    @property
    def relative_name(self) -> str:
        """The path relative to the folder that it is in, library or inbox."""
        return self.name.removeprefix(INBOX)

    @property
    def newline(self) -> str:
        found = _LINE_END.search(self.front.opening or self.saved_body)
        return found[0] if found else "\n"


def topic_of(name: str) -> str:
    return "" if name.startswith(INBOX) else posixpath.dirname(name)


def stem_and_suffix(name: str) -> tuple[str, str]:
    return posixpath.splitext(posixpath.basename(name.removeprefix(INBOX)))


def parse_note(name: str, data: bytes, modified: float = 0.0) -> Note:
    """Raises DeskhandError, with the cause, if `data` is not text."""
    text, encoding = decode(data)
    front = find_front_matter(text)
    saved_body = text[len(front.text) :]
    body = with_newline(saved_body, "\n") if "\r" in saved_body else saved_body
    return Note(
        name=name,
        topic=topic_of(name),
        title=_title(front, body) or stem_and_suffix(name)[0],
        body=body,
        tags=_tags(front),
        digest=hashlib.sha256(data).hexdigest(),
        modified=modified,
        front=front,
        saved_body=saved_body,
        encoding=encoding,
    )


def has_note_suffix(name: str) -> bool:
    return name.lower().endswith(NOTE_SUFFIXES)


def with_newline(text: str, newline: str) -> str:
    return _LINE_END.sub(newline, text)


def decode(data: bytes, declared: str | None = None) -> tuple[str, str]:
    """The text and its encoding. `declared` is what a page or a mail says of itself, which bytes may outlive."""
    # Valid UTF-8 is never left to a guess, because filing promises to keep its bytes.
    try:
        text = data.decode()
        if "\0" not in text:
            return (text.lstrip("\ufeff"), "utf-8-sig") if text.startswith("\ufeff") else (text, "utf-8")
    except UnicodeDecodeError as error:
        if declared and not declared.lower().startswith("utf") and b"\0" not in data:
            return data.decode(declared, "replace"), declared
        # Read as another encoding, UTF-8 with one bad byte would be filed as nonsense.
        repaired = data.decode(errors="replace")
        if len(_THREE_BYTES.findall(repaired)) >= 2 * repaired.count("\ufffd"):
            raise DeskhandError(f"it is UTF-8 text that is damaged at byte {error.start:,}") from error
    from charset_normalizer import from_bytes

    # Without a zero byte to show for it, UTF-16 with no byte order mark would claim short GBK notes.
    unmarked = ["utf_16_le", "utf_16_be"] if b"\0" in data else []
    best = from_bytes(data, cp_isolation=["utf_16", "utf_32", "gb18030", "cp1252", *unmarked]).best()
    if best is None or "\0" in str(best):
        raise DeskhandError("it is not text in UTF-8, UTF-16, GBK or Windows-1252")
    return str(best).lstrip("\ufeff"), best.encoding


def _title(front: FrontMatter, body: str) -> str:
    if isinstance(title := front.get("title"), str) and title.strip():
        return " ".join(title.split())
    # Past a code fence, a line that starts with # may be a comment.
    heading = _OPENING_HEADING.match(body) or _FIRST_HEADING.search(body, 0, 2000)
    if not heading or not heading.lastindex:
        return ""
    text = heading[heading.lastindex].strip()
    unclosed = text.rstrip("#")
    return " ".join((unclosed if unclosed[-1:].isspace() else text).split())


def _tags(front: FrontMatter) -> tuple[str, ...]:
    tags = front.get("tags") or front.get("tag") or []
    if isinstance(tags, str):
        tags = re.split("[,，]" if re.search("[,，]", tags) else r"\s+", tags)
    return tuple(dict.fromkeys(filter(None, (tag.strip().lstrip("#") for tag in tags))))
