"""Checks a merged text that a model wrote. It is taken only if it keeps what can be checked."""

import re
from collections import Counter
from dataclasses import replace

from librarian.duplicates.clippings import without_site_lines
from librarian.duplicates.merging import MergedText, merge
from librarian.note import Note, with_newline
from librarian.text.diffs import unified_diff
from librarian.text.tokens import tokens
from librarian.text.words import words
from state.i18n import join, msg

_KEPT_WORDS = 0.8
_SHARE_OF_A_SENTENCE = 0.5
_FEWEST_IN_A_SENTENCE = 2
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|[。！？；]|\n\s*(?:\n|(?=[-*+#>|]|\d+[.)、]))")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|without)\b|n['’]t\b|[不没勿无]")
_LIST_NUMBER = re.compile(r"^[ \t>]*\d{1,3}[.)、](?!\d)", re.MULTILINE)
_FIGURE = re.compile(
    r"(?:(?<![\w-])[-−])?[$€¥£]?\d+(?:[.,:/]\d+)*[%％]?|[½¼¾⅓⅔]|[零一二两三四五六七八九十百千万半]{2,}|[二两三四五六七八九十半]"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|thousand|half)\b"
)
_LINK = re.compile(
    r"(?:https?://|mailto:)[^\s<>()\[\]\"，。；）]*[^\s<>()\[\]\"，。；）.,;:!?]|\[\[[^\[\]\n]+\]\]|\]\([^()\n]+"
    r"|\]:[ \t]*\S+|(?:src|href|srcset)\s*=\s*[^\s>]+",
    re.IGNORECASE,
)


def fault_in(draft: str, base: Note, other: Note) -> str | None:
    """Why the draft may not stand for the two notes' text."""
    draft, other = with_newline(draft, "\n"), without_site_lines(other, base)
    for kind, find in ((msg("the code"), _code), (msg("the link"), _links), (msg("the figure"), _figures)):
        kept, wanted = find(draft), find(base.body) | find(other.body)
        if dropped := wanted - kept:
            return msg("it drops {kind} {text}", kind=kind, text=repr(next(iter(dropped))[:60]))
        if added := [each for each in kept if each not in wanted]:
            return msg("it adds {kind} {text}, which neither note has", kind=kind, text=repr(added[0][:60]))
    drafted = set(tokens(draft))
    for note in (base, other):
        own = set(tokens(note.body))
        if len(own & drafted) < _KEPT_WORDS * len(own):
            return msg("it leaves out much of {note}", note=note.name)
    return _fault_in_sentences(draft, base.body, other.body)


def _fault_in_sentences(draft: str, *sides: str) -> str | None:
    """One sentence is too small a share of a long note for its loss to show in the whole."""
    both = "\n\n".join(sides)
    if dropped := _sentence_missing_from(draft, both):
        return msg("it drops {text}", text=repr(dropped[:60]))
    if added := _sentence_missing_from(both, draft):
        return msg("it adds {text}, which neither note says", text=repr(added[:60]))
    kept, *wanted = (len(_NEGATION.findall(text.lower())) for text in (draft, *sides))
    if kept < max(wanted):
        return msg("it drops a negation")
    return msg("it adds a negation, which neither note has") if kept and not any(wanted) else None


def _sentence_missing_from(text: str, source: str) -> str | None:
    present = set(words(text))
    for sentence in _SENTENCE_END.split(source):
        own = set(words(sentence))
        if len(own) >= _FEWEST_IN_A_SENTENCE and len(own & present) < _SHARE_OF_A_SENTENCE * len(own):
            return " ".join(sentence.split())
    return None


def merge_as(draft: str, base: Note, other: Note) -> MergedText:
    """The draft, under the properties of both."""
    body = with_newline(draft, "\n")
    return merge(replace(base, body=body), replace(other, body=body))


def draft_preview(draft: str, base: Note, other: Note) -> str:
    diffs = (unified_diff(note.name, note.body, msg("the draft"), with_newline(draft, "\n")) for note in (base, other))
    return join(
        "\n", [msg("Merge {note} into {into}, as a model drafted it.", note=other.name, into=base.name), *diffs]
    )


def _figures(text: str) -> Counter[str]:
    """Counted, since one 3 that stays must not cover for another that went."""
    return Counter(_FIGURE.findall(_LIST_NUMBER.sub("", text).lower()))


def _links(text: str) -> Counter[str]:
    return Counter(dict.fromkeys(_LINK.findall(text), 1))


def _code(text: str) -> Counter[str]:
    from markdown_it import MarkdownIt

    found = (each for block in MarkdownIt().parse(text) for each in (block, *(block.children or ())))
    return Counter({each.content.strip(): 1 for each in found if each.type in ("fence", "code_block", "code_inline")})
