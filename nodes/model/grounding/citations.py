"""Checks an answer's citations against the notes."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memory.search.text import key_terms
from state.errors import DeskhandError
from state.i18n import join, msg
from state.text.chinese import has_chinese, in_language_of
from state.text.lists import any_of
from state.text.tokenizer import fold_accents
from tools.builtin.read_result import text_of
from tools.policy.provenance import KnownValues
from tools.toolbox import Toolbox

if TYPE_CHECKING:
    from librarian.note import Note

_SUFFIX = r"\.(?:md|markdown|txt)"
_CITATION = re.compile(
    rf"(?:\[[^\[\]\n]{{0,200}}\](?=\())?[\[【(（]{{1,3}}(?:(?:source|from|see|来源)[:：]? ?)?`?"
    rf"(?P<name>(?!https?:)[^\[\]【】\n`(（][^\[\]【】\n`]{{0,250}}?{_SUFFIX})(?:#[^\])）】\n]{{0,200}})?`?[\]】)）]+"
    r"(?:(?<=[\]】]) ?[(（]<?(?P<url>https?://(?:[^\s()（）<>]|\([^\s()]*\))+)>?(?: \"[^\"\n]*\")?[)）])?",
    re.IGNORECASE,
)
_CLAIM_START = re.compile(r"[.!?]\s+|[。！？\n]")
_QUOTATION = re.compile(r"\"([^\"\n]{8,})\"|“([^”\n]{4,})”|「([^」\n]{4,})」")
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CHINESE_NUMBERS = ["零", "一", "二|两", *"三四五六七八九十", "十一", "十二"]
_MARK = "\0"


def citation_warning(answer: str, toolbox: Toolbox) -> str:
    """Empty if every note that the answer cites was shown to the model, and bears out what is said of it."""
    if not _CITATION.search(answer):
        return ""
    faults = join(" ", dict.fromkeys(_faults(answer, toolbox)))
    return faults and in_language_of(_CITATION.sub("", answer), msg("[Unverified citation: {faults}]", faults=faults))


def _faults(answer: str, toolbox: Toolbox) -> Iterator[str]:
    # The notes tools are slow to import, and most answers cite nothing.
    from tools.notes.reading import ReadNote
    from tools.notes.search import SearchNotes
    from tools.notes.workspace import Workspace

    if not toolbox.may_call(SearchNotes.name):
        return
    context, workspace = toolbox.context, Workspace(toolbox.context)
    done = context.ledger.actions.done_on(context.run.thread)
    shown = " ".join(f"{action.call.args} {text_of(action)}" for action in done)
    # The prepared change has a note's full name, where the call may have only its title.
    read = " ".join(f"{a.call.change} {text_of(a)}" for a in done if a.call.tool in (SearchNotes.name, ReadNote.name))
    moved = " ".join(f"{action.call.args} {text_of(action)}" for action in done if action.writes)
    known = KnownValues(context)
    for found in _CITATION.finditer(answer):
        if found["url"] and found["url"].partition("#")[0] not in known:
            yield msg("The link of {name} came from neither you nor a result.", name=found["name"])
    for claim, names in _claims(answer):
        notes = []
        for name in names:
            if name in moved or (name in shown and name not in read):
                continue  # It is named in an account of the work, which receipts vouch for.
            try:
                note = workspace.note(workspace.full_name(name))
            except DeskhandError:
                yield msg("There is no note {name}.", name=name)
                continue
            if note.name in read:
                notes.append(note)
            else:
                yield msg("{name} was not read.", name=name)
        if len(notes) == len(names):
            yield from _unsupported(claim, notes, context.run.goal)


def _claims(answer: str) -> Iterator[tuple[str, list[str]]]:
    """Each sentence that cites, with the notes that it cites. A citation after the full stop belongs before it."""
    names = (re.split(r"(?<=\.md)[,;，、]", found["name"]) for found in _CITATION.finditer(answer))
    marked = _CITATION.sub(_MARK, answer.replace(_MARK, ""))
    marked = re.sub(
        rf"([.!?。！？][\"”」]?)\s*((?:{_MARK}\s*)+)", lambda found: f"{found[2].strip()}{found[1]} ", marked
    )
    for sentence in _CLAIM_START.split(marked):
        if cited := [name.strip() for _ in range(sentence.count(_MARK)) for name in next(names)]:
            yield sentence.replace(_MARK, " "), cited


def _unsupported(claim: str, notes: list["Note"], question: str) -> Iterator[str]:
    source = " ".join(fold_accents(" ".join(f"{note.name} {note.front.text} {note.body}" for note in notes)).split())
    bare, where = re.sub(r"[\W_]+", "", source), any_of(note.name for note in notes)
    for quotation in ("".join(groups) for groups in _QUOTATION.findall(claim)):
        if any(re.sub(r"[\W_]+", "", fold_accents(part)) not in bare for part in re.split(r"…|\.{3}", quotation)):
            yield msg("“{quotation}” is not in {notes}.", quotation=quotation, notes=where)
    known = set(_FIGURE.findall(f"{source} {question}".replace(",", ""))) | set(_FIGURE.findall(source))
    for number, (english, chinese) in enumerate(zip(_NUMBER_WORDS, _CHINESE_NUMBERS, strict=True)):
        if re.search(rf"\b{english}\b|{chinese}", source):
            known.add(str(number))
    for figure in _FIGURE.findall(re.sub(r"(?<=\d),(?=\d{3})", "", fold_accents(claim))):
        if figure not in known:
            yield msg("{figure} is not in {notes}.", figure=figure, notes=where)
    said = key_terms(claim)
    same_language = has_chinese(claim) == has_chinese(source)
    if same_language and len(said) > 3 and said.isdisjoint(key_terms(source)):
        yield msg("Nothing of that sentence is in {notes}.", notes=where)
