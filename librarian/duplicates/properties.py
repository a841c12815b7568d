"""Finds which of a note's properties another lacks. They are content, unless a program stamped them on."""

import re

from librarian.duplicates.text import plain_lines
from librarian.note import Note, stem_and_suffix, with_newline
from librarian.text.front_matter import Value
from librarian.text.notices import FINGERPRINTS
from state.i18n import msg

_WHEN = r"(?:date|time|last|)(?:{})(?:at|on|date|time|)|(?:{})(?:时间|日期|于)"
_CREATED = re.compile(_WHEN.format("created|creation|ctime|added", "创建|添加"))
_TOUCHED = re.compile(
    _WHEN.format(
        "modified|modification|mtime|lastmod|updated|edited|saved|clipped|synced|sync|imported|import|exported|export",
        "修改|更新|编辑|保存|剪藏|同步|导入|导出",
    )
)
_MOMENT = re.compile(r"(?i)\d{4}[-/.年]\d\d?[-/.月]\d|\d{8}|\d\d?[-/.]\d\d?[-/.]\d{4}|(?=.*\d{4}).*\d\d?:\d\d|true$")
_IMPORTER = re.compile(r"(?:imported|exported|synced)(?:from|by|via|with)|import(?:er|source|id|batch)|导入(?:自|来源)")
_SOURCE = ("source", "from", "via", "origin", "来源")
_CHANNEL = re.compile(
    r"(?i)(?:\w+[ -])?(?:import|export)(?:ed)?|sync|e?-?mail|phone|mobile|web|(?:web[ -]?)?clipper"
    r"|evernote|notion|onenote|joplin|bear|simplenote|(?:apple|google)[ -](?:notes|keep)"
    r"|导入|同步|邮件|手机|剪藏|印象笔记"
)
_COMMENT = re.compile(r"""(?m)^[^"'\n]*(?<!\S)#|["'\]][ \t]+#""")
INLINE_FIELD = re.compile(r"(?m)^[ \t]*(?:- )?([\w-][\w -]{0,40}):: +(\S.*)")
_ADDED_BY_FILING = ("summary", "tags", FINGERPRINTS)
_UNORDERED = ("aliases", "alias", "cssclasses", FINGERPRINTS)


def lost_properties(note: Note, keeper: Note) -> list[str]:
    """The keys whose values `keeper` lacks or contradicts."""
    ours, theirs = (with_newline(each.front.source, "\n") for each in (note, keeper))
    if not ours.strip() or f"\n{ours}" in f"\n{theirs}":
        return []
    entries = note.front.entries()
    if entries is None:
        return [msg("front matter")]
    kept = {entry.strip() for entry in (keeper.front.entries() or {}).values()}
    return [
        key or msg("a comment")
        for key, entry in entries.items()
        if entry.strip() not in kept and (_COMMENT.search(entry) or not _is_kept(key, note, keeper))
    ]


def clashing_properties(note: Note, other: Note) -> list[str]:
    """The keys to which the two give different values, less stamps and what filing adds."""
    ours, theirs = _fields(note), _fields(other)
    return [key for key, value in ours.items() if key in theirs and not (value <= theirs[key] or value >= theirs[key])]


def property_values(note: Note) -> set[tuple[str, str]]:
    """Each key with each of its values, less stamps."""
    values = note.front.values.items()
    return {(key.lower(), item) for key, value in values if not _is_stamp(key, value) for item in _items(value)}


def values_to_keep(note: Note) -> set[tuple[str, str]]:
    """Those that a keeper must have in just this form."""
    return {pair for pair in property_values(note) if pair[0] not in ("tags", "tag", "title", "summary")}


def _is_kept(key: str, note: Note, keeper: Note) -> bool:
    value, key = note.front.values[key], key.lower()
    if value is None:
        return False
    if key in ("tags", "tag"):
        return set(map(str.lower, note.tags)) <= set(map(str.lower, keeper.tags))
    theirs = _items(keeper.front.get(key))
    if _items(value) <= theirs:
        return key in _UNORDERED or _is_in_order(value, keeper.front.get(key))
    if _is_stamp(key, value):
        # Two dates of creation may be all that tells two records apart.
        return not (theirs and _CREATED.fullmatch(_bare(key)))
    if key == "title":
        return value in (keeper.title, stem_and_suffix(keeper.name)[0])
    return key == "summary" and _as_one_line(str(value)) in _as_one_line(keeper.body)


def _is_stamp(key: str, value: Value) -> bool:
    if not isinstance(value, str):
        return False
    key = _bare(key)
    if _CREATED.fullmatch(key) or _TOUCHED.fullmatch(key):
        return bool(_MOMENT.match(value))
    return bool(_IMPORTER.fullmatch(key) or (key in _SOURCE and _CHANNEL.fullmatch(value)))


def _fields(note: Note) -> dict[str, set[str]]:
    """With those that Logseq and Dataview write in the text."""
    values = dict(INLINE_FIELD.findall(note.body) if "::" in note.body else ()) | dict(note.front.values)
    return {
        key.lower(): _items(value)
        for key, value in values.items()
        if key.lower() not in _ADDED_BY_FILING and not _is_stamp(key, value)
    }


def _is_in_order(value: Value, within: Value) -> bool:
    """A list of authors or of steps says something by its order."""
    rest = iter(_listed(within))
    return all(item in rest for item in _listed(value))


def _items(value: Value) -> set[str]:
    return set(_listed(value))


def _listed(value: Value) -> list[str]:
    items = map(str.strip, [value] if isinstance(value, str) else value or ())
    return [item for item in items if item not in ("", "null", "~")]


def _bare(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _as_one_line(text: str) -> str:
    return " ".join(plain_lines(text))
