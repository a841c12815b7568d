"""Reads a sentence such as "Invoices go to Finance/2026" or "别动 Archive" as rules. It needs no model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache

from librarian.rules.checks import NoRuleError, make_rule
from librarian.rules.schema import Rule
from librarian.rules.sentences import chinese, english
from librarian.rules.sentences.instruction import Instruction, UnclearError, entries, pattern, unquoted
from librarian.rules.sentences.nouns import ANY_NOTE, NAMES_NOTES
from librarian.rules.sentences.places import Place, place_named
from librarian.rules.sentences.subjects import conditions_of, without_determiners
from state.i18n import msg
from state.text.chinese import has_chinese

LONGEST_SENTENCE = 300
NO_RULE = msg("it does not read as a rule")
_BETWEEN_CLAUSES = pattern(r"[,;]? (?:and|but|while) |[,;] |[，；]|(?<=[^\x00-\x7f]),")
_ALWAYS = pattern(
    r"\b(?:always|never(?! mind)|ever|from now on|in (?:the )?future|going forward|as a rule|by default|whenever"
    r"|(?:every|each) time)\b|^(?:new )?rule:|以后|以後|今后|往后|从现在|从今|永远|永遠|始终|总是|一律|每次|默认|凡是"
)
_FOR_NOW = pattern(
    r"\b(?:for now|today|this time|just once|right now|yet)\b"
    "|这次|今天|暂时|(?<![优领祖事预])先(?![生进驱锋])"
)
_EXCEPTION = pattern(r"\b(?:except|unless|but not|only if|other than|apart from|until)\b|除了|除非|[以之]外")
_A_PERSON = pattern(
    r"^(?:i|we|you|he|she|they|(?:(?:my|our|the) (?:\w+ )?)?(?:kids?|child|children|sons?|daughters?|wife"
    r"|husband|partner|mum|mom|mother|dad|father|parents|family|sisters?|brothers?"
    r"|friends?|boss|team|dogs?|cats?))$|^[我你他她]们?$"
)
_WORDING = pattern(r"^(?:(?:all|your|the|my) )*(?:answers?|repl(?:y|ies)|responses?|summaries|titles|names|dates)$")
_ONE_NOTE = pattern(r"^(?:it|them|this|that|these|those|both)\b|^[这那它]|^[^*]*\w\.(?:md|txt|pdf|docx|eml)$")
_SEVERAL = pattern(r"\w[^s\W]s\b|\b(?:all|any|every|each|an?|mail)\b|(?:any|every)thing|所有|全部|的")
_ABOUT_ORGANISING = pattern(
    r"\b(?:folders?|director(?:y|ies)|inbox|filed|filing|file (?:it|them|\w+ (?:under|in))|organi[sz]\w+|tidy\w*)\b"
    r"|文件夹|目录|收件箱|归档|整理|归类"
)
_HANDLING = pattern(
    r"\b(?:put|moved?|go(?:es)?|belongs?|stored?|keep|kept|saved?|sort(?:ed)?|touch(?:ed)?|renamed?|deleted?|merged?|leave|stay)\b"
    r"|放|移|存|合并|重命名|[别要]动"
)
_ALL_IN = pattern(
    rf"^(?:(?:{ANY_NOTE}) (?:in|inside|under|within|from|out of) )|[里中下内]面?的(?:任何|所有)?(?:{ANY_NOTE})$"
)
_NO_FOLDER_NAME = pattern(
    r"[@,，]|\b(?:if|when|because|since|so|after|before|every|on|by|for|that|which|where)\b|如果|因为"
    r"|\d (?:and|or|then|but) "
)


@dataclass(frozen=True)
class Reading:
    """The rules that a sentence gives, or why it gives none."""

    rules: list[Rule] = field(default_factory=list)
    problem: str | None = None
    is_standing: bool = False
    """It is plainly meant for every time. In a conversation, "Move the invoices to Finance" is not."""
    lacks_folder: bool = False
    """Its problem is a folder that another library may have."""


class _NoFolderError(UnclearError):
    def __init__(self, name: str, folders: Sequence[str]) -> None:
        cause = msg("the library has no folder {name}", name=name)
        if near := _near(name, folders):
            cause = msg("the library has no folder {name}, though it has {near}", name=name, near=near[0])
        super().__init__(cause)


def read_sentence(sentence: str, folders: Callable[[], Sequence[str]], is_a_rule: bool = False) -> Reading | None:
    """None if it is not about filing. The library's folders are listed only if they are needed."""
    text = " ".join(sentence.split()).rstrip(".!。！;； ")
    if text.endswith(("?", "？", "吗")):
        return None
    clauses = _clauses(text, False) if len(text) <= LONGEST_SENTENCE else ()
    if clauses and all(_is_of_something_else(first, is_a_rule) for first, *_ in clauses):
        return None
    is_about_notes = bool(_ABOUT_ORGANISING.search(text) or NAMES_NOTES.search(text))
    is_general = any(_is_general(readings[0]) for readings in clauses)
    is_standing = bool(_ALWAYS.search(text) or is_general) and not _FOR_NOW.search(text)
    if not clauses:
        if not (_ABOUT_ORGANISING.search(text) or (is_about_notes and _HANDLING.search(text))):
            return None
        is_an_order = _ABOUT_ORGANISING.search(text) or _ALWAYS.match(text)
        return Reading(problem=NO_RULE, is_standing=is_standing and bool(is_an_order))
    try:
        if exception := _EXCEPTION.search(text) or _FOR_NOW.search(text):
            raise UnclearError(msg("a rule cannot say “{words}”", words=exception[0]))
        meant = ([replace(each, is_a_rule=is_a_rule) for each in readings] for readings in clauses)
        rules = [rule for readings in meant for rule in _first_that_holds(readings, folders())]
    except UnclearError as problem:
        lacks_folder = isinstance(problem, _NoFolderError)
        return Reading(problem=str(problem), is_standing=is_standing and is_about_notes, lacks_folder=lacks_folder)
    return Reading(rules, is_standing=is_standing)


@lru_cache(maxsize=256)
def _clauses(text: str, follows_one: bool) -> tuple[tuple[Instruction, ...], ...]:
    """For each clause, the ways to read it. Empty unless all of the text is instructions."""
    for gap in _BETWEEN_CLAUSES.finditer(text):
        first = _instructions(text[: gap.start()], follows_one)
        rest = _clauses(text[gap.end() :], first[0].action == "file") if first else ()
        if rest and not _ONE_NOTE.match(rest[0][0].subject):
            return (first, *rest)
    whole = _instructions(text, follows_one)
    return (whole,) if whole else ()


def _instructions(clause: str, follows_one: bool) -> tuple[Instruction, ...]:
    found = tuple(english.instructions_in(clause, follows_one))
    return found or (tuple(chinese.instructions_in(clause)) if has_chinese(clause) else ())


def _is_of_something_else(instruction: Instruction, is_a_rule: bool) -> bool:
    """A fact such as "Anna lives in Berlin" is no rule, though the library may have a folder Berlin."""
    subject = instruction.subject
    if _A_PERSON.match(subject) or _WORDING.match(subject):
        return True
    is_meant = is_a_rule or NAMES_NOTES.search(subject) or "*" in subject
    return instruction.may_be_of_people and not (is_meant or place_named(instruction.place, []).is_marked)


def _is_general(instruction: Instruction) -> bool:
    subject = instruction.subject
    is_several = _SEVERAL.search(subject) or (has_chinese(subject) and NAMES_NOTES.search(subject))
    is_kind = is_several or instruction.action in ("leave", "close")
    return instruction.is_general and bool(is_kind) and not _ONE_NOTE.search(subject)


def may_concern_notes(text: str, folders: Sequence[str]) -> bool:
    """Whether whoever said it may expect organising to heed it, though it reads as nothing about filing."""
    if NAMES_NOTES.search(text):
        return True
    names = {folder.rpartition("/")[2] for folder in folders}
    return any(re.search(rf"(?<![a-zA-Z]){re.escape(name)}(?![a-zA-Z])", text) for name in names if not name.isdigit())


def _first_that_holds(readings: Sequence[Instruction], folders: Sequence[str]) -> list[Rule]:
    problems = []
    for instruction in sorted(readings, key=lambda each: not _has_folder(each, folders)):
        try:
            return _rules(instruction, folders)
        except UnclearError as problem:
            problems.append(problem)
        except NoRuleError as error:
            problems.append(UnclearError(error.fault))
    raise problems[0]


def _has_folder(instruction: Instruction, folders: Sequence[str]) -> bool:
    return bool(instruction.place) and place_named(instruction.place, folders).path in folders


def _rules(instruction: Instruction, folders: Sequence[str]) -> list[Rule]:
    subject = instruction.subject.strip()
    if _ONE_NOTE.search(subject) and (instruction.action != "leave" or "." not in subject):
        raise UnclearError(msg("“{subject}” is no kind of note", subject=subject))
    name = unquoted(without_determiners(subject))
    if instruction.action == "close":
        places = _places(instruction.place, folders) or [_destination(instruction, folders)]
        return [make_rule(name=f"Nothing into {each.path}", never_file_into=each.path) for each in places]
    if instruction.action == "leave":
        return _leaving(subject, name, folders)
    folder = _destination(instruction, folders).path + instruction.dated if instruction.action == "file" else None
    name = name[:1].upper() + name[1:] if name.islower() and folder else name if folder else f"Tag {name}"
    tags = list(instruction.tags)
    return [make_rule(name=name, when=when, folder=folder, tags=tags) for when in conditions_of(subject)]


def _leaving(subject: str, name: str, folders: Sequence[str]) -> list[Rule]:
    if places := _places(_ALL_IN.sub("", without_determiners(subject)), folders):
        paths = [place.path for place in places]
        return [make_rule(name=f"Leave {', '.join(paths)}", when={"path": paths}, leave=True)]
    if _ONE_NOTE.search(subject):
        return [make_rule(name=f"Leave {name}", when={"name": name}, leave=True)]
    if NAMES_NOTES.search(subject) or "*" in subject:
        return [make_rule(name=f"Leave {name}", when=when, leave=True) for when in conditions_of(subject)]
    if name.istitle() and len(name.split()) <= 3 and not _near(name, folders):  # A folder that is yet to be made.
        return [make_rule(name=f"Leave {name}", when={"path": entries(name)}, leave=True)]
    raise _NoFolderError(name, folders)


def _places(words: str, folders: Sequence[str]) -> list[Place]:
    """Empty unless each of them is a folder."""
    if (whole := place_named(words, folders)).exists:
        return [whole]
    places = [place_named(each, folders) for each in entries(words)]
    return places if all(place.is_folder for place in places) else []


def _destination(instruction: Instruction, folders: Sequence[str]) -> Place:
    """A folder that is not there yet must plainly be one: invoices may go to Bob, or to the accountant."""
    place = place_named(instruction.place, folders)
    if place.path not in folders and _NO_FOLDER_NAME.search(place.path.rpartition("/")[2]):
        raise UnclearError(msg("“{place}” is no folder", place=instruction.place))
    if not (place.is_folder or (instruction.is_a_rule and not _near(place.path, folders))):
        raise _NoFolderError(place.path, folders)
    return place


def _near(name: str, folders: Sequence[str]) -> list[str]:
    return get_close_matches(name, folders, n=1, cutoff=0.8)
