"""A summary that a model wrote, and the plan that puts it in a note's front matter."""

import re

from librarian.changes.journal import Content
from librarian.collection import Collection
from librarian.filing.relocation import Move, Relocation
from librarian.note import Note
from librarian.text.front_matter import find_front_matter, read_properties
from state.errors import DeskhandError
from state.i18n import msg

# Editors follow links and render markup in properties, and nobody reviews a summary.
_NOT_PLAIN = re.compile(r"://|\bwww\.|\[\[|\]\(|<[a-zA-Z%/!]|[\x00-\x1f\x7f\ud800-\udfff]")
_OLD_ENTRY = re.compile(r"(?im)^[\"']?summary[\"']?[ \t]*:.*\n(?:(?:[ \t].*|-[ \t].*|\r?)\n)*")


def plain_summary(text: str, limit: int) -> str:
    summary = " ".join(text.split())
    if not 0 < len(summary) <= limit:
        raise DeskhandError(
            msg(
                "The summary has {count} characters. Write one sentence of at most {limit}.",
                count=len(summary),
                limit=limit,
            )
        )
    check_plain(summary, msg("the summary"))
    return summary


def is_plain(text: str) -> bool:
    return not _NOT_PLAIN.search(" ".join(text.split()))


def check_plain(text: str, what: str) -> None:
    if not is_plain(text):
        raise DeskhandError(msg("Write {what} as plain text, with no link or markup.", what=what))


def plan_summary(collection: Collection, name: str, summary: str) -> Move:
    note, data = collection.read_with_bytes(name)
    old = note.front.get("summary")
    if old == summary:
        raise DeskhandError(msg("{name} already has this summary.", name=name))
    content = Content(head=front_with(note, summary), skip=len(note.front.text), encoding=note.encoding)
    relocation = Relocation(collection)
    relocation.builder.write(collection.location(name), collection.location(name), data, content)
    lines = [
        msg("Write the summary of {name}.", name=name),
        *([f"-summary: {old}"] if old else []),
        f"+summary: {summary}",
    ]
    if not note.encoding.startswith("utf-8"):
        lines.append(relocation.keep_unconverted(name, data, note.encoding))
    caution = msg("It replaces the summary that the note has.") if old else None
    return relocation.finish(name, lines, [note.digest], caution)


def front_with(note: Note, summary: str) -> str:
    front = note.front
    others = {key: value for key, value in front.values.items() if key.lower() != "summary"}
    source = _OLD_ENTRY.sub("", front.source)
    if len(others) < len(front.values) and read_properties(source) == others:
        front = find_front_matter(front.opening + source + front.closing)
    text = front.with_added({"summary": summary}, note.newline)
    if text == front.text:
        raise DeskhandError(
            msg("The front matter of {note} is not plain YAML, so it is left as it is.", note=note.name)
        )
    return text
