"""Turns the words for some notes, such as "mail from acme.com", into a rule's conditions."""

import re

from librarian.rules.sentences.instruction import Conditions, UnclearError, entries, pattern
from librarian.rules.sentences.nouns import NAMES_NOTES, conditions_for, subject_words
from state.i18n import msg
from state.text.chinese import CHINESE

_DETERMINERS = pattern(
    r"^(?:(?:all(?: of)?|any(?: of)?|every|each|my|our|the|an?|new|incoming|future) "
    r"|所有的?|全部的?|任何|每[个篇份张封]|我的|新的)+"
)
_THAT = "(?:(?:that|which) )?(?:is |are )?"
_HAS = f"(?:with|{_THAT}ha(?:s|ve)|having)"
_NAME = "(?:file ?)?(?:names?|titles?)"
_ITS_NAME = f"(?:(?:whose|where the|with an?|with) {_NAME} (?:that )?|{_THAT})"
_CONTAINS = "(?:contain|mention|includ|say)(?:s|es?|ing)?"
_WORD = "(?:the (?:words?|phrase|text) )?"
# Each takes the noun before it, and gives one condition.
_ENGLISH = [
    ("name", rf"(?:{_HAS}|{_THAT}{_CONTAINS}) {_WORD}(?P<value>.+?) in (?:the|its|their) {_NAME}"),
    ("name", rf"(?:{_THAT}(?:named|called|titled)|(?:whose|where the) {_NAME} (?:{_CONTAINS}|has|is)) (?P<value>.+)"),
    ("starts", rf"{_ITS_NAME}(?:start|begin)(?:s|n?ing)? with (?P<value>.+)"),
    ("ends", rf"{_ITS_NAME}end(?:s|ing)? (?:with|in) (?P<value>.+)"),
    (
        "tag",
        rf"(?:{_THAT}(?:i )?(?:tagged|tag|marked|labell?ed)(?: with| as)?|{_HAS} (?:the |an? )?tags?) (?P<value>.+)",
    ),
    ("tag", rf"{_HAS} (?:the |an? )?(?P<value>#\S+|\S+(?= tag))(?: tag)?"),
    ("text", rf"(?:{_THAT}{_CONTAINS} {_WORD}|{_HAS} the (?:words?|phrase|text) )(?P<value>.+)"),
    (
        "property",
        rf"(?:{_HAS}|where|whose) (?:the )?(?:property )?(?P<key>[\w-]+)(?: ?::? ?| ?= ?| is | set to )(?P<value>.+)",
    ),
    ("property", r"of (?:the )?(?P<key>type|kind|category) (?P<value>.+)"),
    ("from", rf"{_THAT}(?:(?:clipped |saved |sent |comes? |coming )?from|sent by) (?P<value>.+)"),
    ("about", rf"{_THAT}(?:about|on|regarding|concerning|relat(?:ed|ing) to|to do with) (?P<value>.+)"),
]
_CHINESE = [
    ("tag", "标签(?:是|为|包含|含有?|有)(?P<value>.+?)"),
    ("tag", "(?:带有?|含有?|有|打了|打上|标了|标有)(?P<value>.+?标签|标签.+?| ?#.+?)"),
    ("name", "(?:文件名|名字|名称|标题)[里中]?(?:包含|含有?|带有?|有|是|叫)(?P<value>.+?)"),
    ("starts", "(?:文件名|名字|名称|标题)?以(?P<value>.+?)开头"),
    ("ends", "(?:文件名|名字|名称|标题)?以(?P<value>.+?)结尾"),
    ("text", "(?:内容|正文)?[里中]?(?:包含|含有|提到了?)(?P<value>.+?)"),
    ("from", "(?:来自|发件人[是为]|从)(?P<value>.+?)(?:发来|剪藏|保存|来)?"),
    ("from", "(?P<value>.+?)(?:发来|寄来|发)"),
    ("about", "(?:关于|有关)(?P<value>.+?)"),
    ("about", "[和与跟]?(?P<value>.+?)(?:相关|有关|方面)"),
    ("property", r"(?:属性)? ?(?P<key>[a-z_-]+|类型|状态|分类) ?(?:属性)?(?:是|为|[:：=])(?P<value>.+?)"),
]
_QUALIFIERS = [
    *((key, pattern(rf"(?P<noun>.+?) {form}")) for key, form in _ENGLISH),
    *((key, pattern(rf"(?=.*[{CHINESE}])(?:笔记|文件)?{form}(?:的(?P<noun>[^的]*))?")) for key, form in _CHINESE),
]
_DOMAIN = pattern(r"(?:https?://)?[\w-]+(?:\.[\w-]+)+(?:/\S*)?")
_BOTH = pattern(r" (?:and|&) |[和与及]")
_A_TIME = pattern(r"\b(?:\d{4}|last|this|today|yesterday|before)\b|[去今]年|上个?[月周]")


def conditions_of(subject: str) -> list[Conditions]:
    """A note is meant if it meets any one of them. Raises UnclearError."""
    alternatives = _alternatives(subject.strip())
    if not all(alternatives):
        raise UnclearError(msg("it does not say which notes are meant"))
    keys = {key for each in alternatives for key in each}
    if len(keys) > 1 or keys == {"property"}:
        return alternatives
    return [{key: list(dict.fromkeys(entry for each in alternatives for entry in each[key])) for key in keys}]


def without_determiners(words: str) -> str:
    return _DETERMINERS.sub("", words.strip()).strip()


def _alternatives(subject: str) -> list[Conditions]:
    subject = without_determiners(subject)
    for key, qualifier in _QUALIFIERS:
        if found := qualifier.fullmatch(subject):
            nouns = _alternatives(found["noun"]) if found["noun"] else [{}]
            return [_both(noun, own) for noun in nouns for own in _qualified(key, found, noun)]
    return [conditions_for(without_determiners(noun)) for noun in entries(subject)] or [{}]


def _both(noun: Conditions, qualifier: Conditions) -> Conditions:
    if "about" in noun and "about" in qualifier:  # Both must hold, and one key would take either.
        return noun | {"text": qualifier["about"]}
    if noun.keys() & qualifier.keys():
        raise UnclearError(msg("it has two conditions of one sort"))
    # "Articles from example.com" do not call themselves articles.
    return qualifier if "source" in qualifier and noun.get("about", [""])[0] == "article" else noun | qualifier


def _qualified(key: str, found: re.Match[str], noun: Conditions) -> list[Conditions]:
    values = entries(found["value"].replace("标签", "") if key == "tag" else found["value"])
    is_quoted = found["value"].strip() not in values and len(values) == 1
    if not values or (not is_quoted and key != "about" and any(len(value.split()) > 3 for value in values)):
        raise UnclearError(msg("a rule cannot tell which notes are “{subject}”", subject=found[0]))
    if key in ("tag", "text", "name") and values[1:] and _BOTH.search(found["value"]):
        raise UnclearError(
            msg("a rule takes any one of a list, and cannot ask for all of “{value}”", value=found["value"].strip())
        )
    match key:
        case "starts" | "ends":
            return [{"name": [f"{value}*" if key == "starts" else f"*{value}" for value in values]}]
        case "property":
            return [{"property": {found["key"]: values}}]
        case "about":
            return [{"about": [word for value in values for word in subject_words(without_determiners(value))]}]
        case "from":
            return _origins(list(map(without_determiners, values)), noun)
    return [{key: values}]


def _origins(values: list[str], noun: Conditions) -> list[Conditions]:
    if any(map(_A_TIME.search, values)):
        raise UnclearError(msg("a rule cannot choose notes by their age"))
    if noun.get("kind") == ["mail"] or all("@" in value for value in values):
        return [{"sender": values}]
    if noun.get("kind") == ["clipping"] or noun.get("about", [""])[0] == "article":
        return [{"source": values}]
    if not noun and all(map(NAMES_NOTES.fullmatch, values)):  # "Notes from meetings" have no sender.
        return [{"about": [word for value in values for word in subject_words(value)]}]
    if not noun and all("/" in value and not _DOMAIN.fullmatch(value) for value in values):
        return [{"path": values}]
    if not noun or all(map(_DOMAIN.fullmatch, values)):
        return [{"source": values}, {"sender": values}]
    return [{"text": values}]  # An invoice from Acme says so, whatever brought it.
