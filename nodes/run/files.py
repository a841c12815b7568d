"""Takes the files out of a client's message, and reads them as documents are read."""

import mimetypes
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from state.attachments import MOST_BYTES, MOST_FILES, Attachment, File
from state.config.secrets import redact
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.text.clip import clip
from tools.sources.media import from_base64

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

LONGEST_NAME = 120
# What the providers' APIs take as it is, by its bytes. A name may say otherwise, and a text may start alike.
_MEDIA_TYPES = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8[79]a.*\0": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"%PDF-.*%%EOF": "application/pdf",
}
_SUFFIXES = {
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
    "application/epub+zip": ".epub",
    "image/webp": ".webp",
}
_DATA_URL = re.compile(r"data:([^;,]*)[^,]*;base64,")


def files_in(message: "BaseMessage") -> list[File]:
    """LangChain's blocks, OpenAI's and Anthropic's, and those that agent-chat-ui sends."""
    blocks = [block for block in blocks_of(message) if block.get("type") != "text"]
    return [_file(block, number) for number, block in enumerate(blocks, 1)]


def blocks_of(message: "BaseMessage") -> list[dict[str, Any]]:
    """In LangChain's form where it knows them, and otherwise as they were sent."""
    try:
        blocks = [dict(_items(block.get("value"))) or dict(block) for block in message.content_blocks]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise UsageError(msg("A block of the message's content is ill-formed.")) from error
    return [block | {"type": "text"} if block.get("type") == "input_text" else block for block in blocks]


def _file(block: dict[str, Any], number: int) -> File:
    if block.get("type") not in ("image", "file", "text-plain"):
        raise UsageError(
            msg("A message can hold text, pictures and files, not {kind}.", kind=clip(str(block.get("type")), 40))
        )
    about = {key: value for part in ("metadata", "extras", "file") for key, value in _items(block.get(part))}
    about |= dict(_items(about.get("metadata"))) | block
    if inline := _DATA_URL.match(url := str(about.get("url") or about.get("file_data"))):
        about |= {"mime_type": inline[1], "base64": url[inline.end() :]}
    media_type = str(about.get("mime_type") or about.get("mimeType") or "")
    name = str(about.get("filename") or about.get("name") or about.get("title") or f"file {number}")
    has_suffix = Path(name).suffix[1:2].isalpha()  # "Plan v1.2" has none.
    if block["type"] == "image" or media_type in _SUFFIXES or not has_suffix:  # A pasted one has a made-up name.
        suffix = _suffix(media_type)
        name += "" if Path(name).suffix.lower().replace("jpeg", "jpg") == suffix else suffix
    if isinstance(text := about.get("text"), str):
        return File(_name_for_text(name), text.encode(errors="replace"))
    if not isinstance(encoded := about.get("base64") or about.get("data") or about.get("file_data"), str):
        raise UsageError(
            msg("Send the bytes of {name} as base64. An address or a provider's id is not fetched.", name=_label(name))
        )
    if (data := from_base64(encoded)) is None:
        raise UsageError(msg("The data of {name} is not base64.", name=_label(name)))
    return File(name, data)


def _name_for_text(name: str) -> str:
    """A client that has read a document itself sends the text under the document's name."""
    from librarian.documents import PLAIN_TEXT, READERS, suffix_of

    return f"{name}.txt" if suffix_of(name) in READERS.keys() - PLAIN_TEXT else name


def _items(value: object) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []


def _label(name: str) -> str:
    return redact(clip("".join(filter(str.isprintable, name)), LONGEST_NAME))


def text_for_state(text: str, files: Sequence[File]) -> str:
    """State stays small, so a message there only names its files."""
    return "\n\n".join(filter(None, (text, " ".join(f"[{_label(file.name)}]" for file in files))))


def check_limits(files: Sequence[File]) -> None:
    if len(files) > MOST_FILES:
        raise UsageError(
            msg("The message has {count} files, and the limit is {limit}.", count=len(files), limit=MOST_FILES)
        )
    if sum(len(file.data) for file in files) > MOST_BYTES:
        raise UsageError(msg("The files of one message can have {megabytes} MB in all.", megabytes=MOST_BYTES // 10**6))


def read_files(run: str, files: Sequence[File]) -> list[Attachment]:
    """A picture is read by OCR even for a model that sees it: the gate must know an id that only the picture shows."""
    check_limits(files)
    attachments = []
    for number, (file, text) in enumerate(zip(files, _texts(files) if files else (), strict=True)):
        shown = redact(text)
        media_type = _media_type(file.data) if shown == text else None  # The bytes would still show the secret.
        attachments.append(Attachment(f"{run}-file-{number}", _label(file.name), shown, media_type))
    return attachments


def _media_type(data: bytes) -> str | None:
    return next((kind for pattern, kind in _MEDIA_TYPES.items() if re.match(pattern, data, re.DOTALL)), None)


def _suffix(media_type: str | None) -> str:
    return (_SUFFIXES.get(media_type) or mimetypes.guess_extension(media_type) or "") if media_type else ""


def _texts(files: Sequence[File]) -> list[str]:
    from librarian.documents.texts import texts_of

    by_content = [File(file.name + _suffix(_media_type(file.data)), file.data) for file in files]
    with tempfile.TemporaryDirectory() as scratch:  # In the home's cache, forgetting would not reach the text.
        outcomes = texts_of(by_content, Path(scratch))
    for file, outcome in zip(files, outcomes, strict=True):
        if isinstance(outcome, DeskhandError):
            raise UsageError(msg("Cannot read {name}: {cause}.", name=_label(file.name), cause=outcome))
    return list(map(str, outcomes))
