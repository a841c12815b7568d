"""What shows a note's kind and not its subject: its properties, its source, the shape of its name and its frame."""

import re
from collections.abc import Iterator
from itertools import islice

from librarian.conventions.kinds.names import kinds_of
from librarian.conventions.sorting.entries import is_index
from librarian.conventions.sorting.labels import plain_values
from librarian.note import Note, stem_and_suffix
from librarian.text.words import fold
from state.i18n import msg

INDEX_TRAIT = msg("a list of links")
_COMMON_KINDS = {
    kind: kind for kind in (msg("meeting"), msg("clipping"), msg("person"), msg("recipe"), msg("drawing"), msg("book"))
}
_EDGE_CHARACTERS = 1500
_LINKED_CHARACTERS = 10_000
_LONGEST_VALUE = 40
_MOST_VALUES = 8
_MOST_TRAITS = 80
_HOST = re.compile(r"https?://(?:www\.|m\.)?([\w.-]+)")
_HEADING = re.compile(r"(?m)^(?:- )?#{1,3} +(\D.{0,40})$")
_LABEL = re.compile(r"(?m)^\**(\w[\w ]{0,24})\**(?:::?(?!//)|：)(.*)")
_QUERY = re.compile(r"(?m)^```(dataview|tasks|query|base)|!\[\[[^\[\]]*\.(base)\b")
_CODE = re.compile(r"(?ms)^```.*?(?:^```|\Z)")
_RELATIVE_FOLDER = re.compile(r"""(?:\]\(<?|src=["'])((?:\.\./)+[^/()\s]*/|[^/:()\s]+/)""")
_NUMBERED_START = re.compile(r"\D{0,16}0(?:\W?0)*\W?")


def traits_of(note: Note) -> list[str]:
    """Each reads as the end of "notes with …". The index keeps the hash of its English."""
    kinds = [*map(kind_trait, kinds_of(note)), *[INDEX_TRAIT] * is_index(note.content)]
    found = (*kinds, *_of_name(stem_and_suffix(note.name)[0]), *_of_properties(note), *_of_frame(note.content))
    return list(islice(dict.fromkeys(found), _MOST_TRAITS))


def structure_of(note: Note) -> list[str]:
    """The traits that a note can have from a template."""
    return [*_of_properties(note), *_of_frame(note.content)]


def kind_trait(kind: str) -> str:
    return msg("the kind {kind}", kind=_COMMON_KINDS.get(kind, kind))


def property_trait(key: str) -> str:
    return msg("the property {key}", key=key)


def _of_name(stem: str) -> Iterator[str]:
    shape = re.sub(r"\d+", "0", fold(stem))
    if numbered := _NUMBERED_START.match(shape):
        yield _name_like(numbered[0].strip().replace("0", "N") + "…" * (numbered[0] != shape))
    elif start := re.match(r"[@(\[{$!+=~&]|\w{1,20}(?: -|_|：|\.)", shape):
        yield _name_like(f"{start[0]}…")
    if end := re.search(r"(?:\.|- |_|\()\w{2,20}\)?$", shape):
        yield _name_like(f"…{end[0]}")


def _name_like(shape: str) -> str:
    return msg("a name like “{shape}”", shape=shape)


def _of_properties(note: Note) -> Iterator[str]:
    yield from (msg("the tag {tag}", tag=fold(tag)) for tag in note.tags[:_MOST_VALUES])
    for key, value in note.front.values.items():
        key = fold(key)
        yield property_trait(key)
        for text in plain_values(value)[:_MOST_VALUES] if key not in ("tags", "tag") else ():
            if host := _HOST.match(text):
                yield from _of_source(host[1])
            elif len(text) <= _LONGEST_VALUE and not text[0].isdigit():
                yield f"{key}: {text}"


def _of_source(host: str) -> Iterator[str]:
    yield msg("a source on the web")
    yield msg("a source at {host}", host=fold(host).replace("youtu.be", "youtube.com"))


def _of_frame(body: str) -> Iterator[str]:
    """A template leaves its marks at the start and the end."""
    yield from (
        msg("a {language} query", language=language or base)
        for language, base in _QUERY.findall(body, 0, _EDGE_CHARACTERS)
    )
    start, end = _CODE.sub("", body[:_EDGE_CHARACTERS]), body[-_EDGE_CHARACTERS:].rpartition("```")[2]
    prose = f"{start}\n{end}"
    for label, rest in _LABEL.findall(prose):
        yield msg("a line “{label}:”", label=fold(label))
        if host := _HOST.search(rest):
            yield from _of_source(host[1])
    yield from (msg("the heading “{heading}”", heading=fold(heading).strip()) for heading in _HEADING.findall(prose))
    yield from (
        msg("links into {folder}", folder=folder) for folder in _RELATIVE_FOLDER.findall(body, 0, _LINKED_CHARACTERS)
    )
