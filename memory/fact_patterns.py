"""Finds what users state about themselves. It is code, so it cannot invent a fact or be talked into one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory.statements.lasting import FOR_THIS_TASK, is_lasting
from memory.statements.openings import ABOUT_SELF, REPORTS
from memory.statements.own_text import plain_body
from memory.statements.parts import STATING, Part, Role, parts_of
from memory.statements.values import is_remark, is_value
from state.text.tokenizer import terms

_QUESTION = re.compile(
    r"^(?:should|can|could|would|is|are|does|do (?:you|i|we)|what|why|how)\b"
    r"|(?:\?|[吗呢么][。!]?)$|什么|多少|哪|谁|是不是|怎么"
)
_CLAUSE_END = r"(?=$|[,;!。]|\.(?:\s|$)| (?:and|but|so|now)\b)"
_NEXT_CLAUSE = re.compile(r"(?:,? and|[,;]) (?=(?:I|my)\b)|[,，](?=我)", re.IGNORECASE)
_ONE_VALUED = re.compile(
    r"favou?rite|preferred|default|current|\b(?:name|address|e-?mail|phone|number|code|pin|password|birthday|age|zone"
    r"|timezone|language|city|country|editor|manager|boss|employer|job|title|role|size|budget|id|currency|doctor"
    r"|dentist|bank|team)$|最喜欢|最爱|默认|常用|名字|姓名|地址|邮箱|电话|手机号|号码|密码|生日|时区|语言|经理|老板|职位|尺码|预算|工号"
)
_OF_ONE_ERRAND = re.compile(r"\b(?:order|tracking|ticket|invoice|booking|reference|confirmation)\b|订单|快递|工单")
_OF_MINE = re.compile(rf"^my ((?:[\w'’-]+ ){{1,4}}?)(?:is|are|has changed to) (.+?){_CLAUSE_END}")
_OF_MINE_CHINESE = re.compile(rf"^我(?:的|(?=最))(.{{1,12}}?)(?:现在)?(?:是|叫|改成|改为|换成)了?(.+?){_CLAUSE_END}")
_FILLER = re.compile(r"\b(?:new|current|now)\b|[新的]")
_NAMED = {
    "name": r"(?:please )?call me (?!at|on|back|when|if|later|tomorrow|after|before|in )|我叫(?![了你他她])|请?叫我",
    "city": r"i(?: now| currently)? live in |i(?:'ve| have)?(?: just)? moved to |i(?:'m| am) (?:now )?based in "
    r"|我(?:现在|目前)?住在|我(?:已经|刚)?搬[到去]了?",
    "employer": r"i(?: now| currently)? work (?:at|for) |我(?:现在|目前)?在(?=.{1,20}(?:工作|上班))",
}
_ATTRIBUTES = {name: re.compile(rf"^(?:{opening})(.+?){_CLAUSE_END}") for name, opening in _NAMED.items()}
_SAME_ATTRIBUTE = {"名字": "name", "姓名": "name", "e-mail": "email", "email address": "email", "time zone": "timezone"}
_PASSING = re.compile(
    r"^(?:i|we)(?:'d|'ll|'m not sure| (?:would|will|want|need|just|think|guess|wonder|can|do not know|don't know))"
    r"|^我们?(?:想|要|需要|希望|打算|刚|觉得|不知道)"
)
_LANGUAGE = re.compile(r"(?:answer|reply|respond|write)(?: to me| me)? in (\w+)|用(\w{1,3}[文语])(?:回答|回复)")
_SUMMARY_LIMIT = re.compile(
    r"summaries\D{0,40}?(?:under|below|within|at most|no (?:more|longer) than|(?:shorter|less|fewer) than|up to"
    r"|max(?:imum)?(?: of)?|to) (\d[\d,]{0,6}) ?char"
    r"|摘要\D{0,12}?(?:不要?超过|不多于|少于|最多|控制在|限制在|保持在) ?(\d{1,6}) ?个?字"
)
_REVOKED = re.compile(r"(?:please )?(?:don't|do not|stop|no need to) (?:keep|limit)|不用|不必")
_LIMIT_EXCLUDED = re.compile("under|below|(?:shorter|less|fewer) than|少于")
_SWITCHES = {"summaries": ("summaries", "摘要"), "tags": ("tags", "标签")}
_TO_NOTES = r"(?: (?:to|on|for|in) (?:my |the )?notes)?(?: any ?more| again)?"
_ADD = "(?:给笔记)?(?:加|添加|写|生成|打)"
_SWITCHED = {
    False: rf"(?:please |from now on,? |i )?(?:no|never|don't|do not|stop)(?: add| write| want| adding| writing)?"
    rf"(?: any)? ENGLISH{_TO_NOTES}|请?(?:以后)?(?:不要|不用|别)再?(?:{_ADD})?CHINESE了?",
    True: rf"(?:please |from now on,? )?(?:always|do) (?:add|write) ENGLISH{_TO_NOTES}"
    rf"|请?(?:以后)?(?:总是|都要|要){_ADD}CHINESE",
}


class Statement(NamedTuple):
    """A user's sentence about themselves, with the attribute and value that it states."""

    quote: str  # A whole sentence or clause, as the user wrote it.
    attribute: str | None = None  # Set where only one value can be true at a time.
    value: str = ""
    lasting: bool = True  # False if it is about the user but may be passing: it counts only if it recurs.


def asks_to_remember(message: str) -> bool:
    """Whether the message says "remember …" of something that code then stores."""
    return any(part.role == Role.TO_REMEMBER and terms(part.text) for part in parts_of(message))


def statements(message: str) -> Iterator[Statement]:
    for part in parts_of(message):
        yield from statements_in(part)


def statements_in(part: Part) -> list[Statement]:
    """A sentence that states two things gives two, so that each can be replaced alone."""
    if part.role not in STATING and not (part.role == Role.REQUEST and preferences(part.text)):
        return []
    clauses = [statement_in(clause) for clause in _NEXT_CLAUSE.split(part.text)]
    if all(clause and clause.lasting for clause in clauses):
        return list(filter(None, clauses))
    whole = statement_in(part.text)
    if part.role == Role.TO_REMEMBER and terms(part.text):
        whole = (whole or Statement(part.text))._replace(lasting=True)
    return [whole] if whole else []


def statement_in(sentence: str) -> Statement | None:
    text = plain_body(sentence)
    if _QUESTION.search(text) or not terms(text):
        return None
    for setting, value in preferences(sentence).items():
        return Statement(sentence, setting, str(value))
    lasting = is_lasting(text)
    if lasting and (language := _LANGUAGE.search(text)):
        return Statement(sentence, "reply language", language[1] or language[2])
    first, *rest = _NEXT_CLAUSE.split(text)
    also_lasting = any((other := statement_in(clause)) and other.lasting for clause in rest)
    if also_lasting and statement_in(first) and not REPORTS.search(first):
        return Statement(sentence)  # A new value for one half must not retire the other.
    for attribute, pattern in _ATTRIBUTES.items():
        if (found := pattern.match(text)) and is_value(attribute, found[1], sentence):
            return Statement(sentence, attribute, found[1])
    found = _OF_MINE.match(text) or _OF_MINE_CHINESE.match(text)
    if found and _ONE_VALUED.search(found[1].strip()) and not _OF_ONE_ERRAND.search(found[1]):
        attribute = " ".join(
            _FILLER.sub("", found[1]).replace("favourite", "favorite").replace("colour", "color").split()
        )
        value = found[2].removeprefix("now ")
        attribute = _SAME_ATTRIBUTE.get(attribute, attribute)
        if is_value(attribute, value, sentence) and not is_remark(value, sentence) and not FOR_THIS_TASK.search(value):
            return Statement(sentence, attribute, value)
    if lasting or (ABOUT_SELF.match(text) and not _PASSING.match(text) and len(terms(text)) > 1):
        return Statement(sentence, lasting=lasting)
    return None


def preferences(sentence: str) -> dict[str, Any]:
    """The notes settings that a sentence asks for."""
    text = plain_body(sentence)
    wanted: dict[str, Any] = {}
    if (
        not _REVOKED.match(text)
        and (found := _SUMMARY_LIMIT.search(text))
        and (limit := int((found[1] or found[2]).replace(",", "")))
    ):
        wanted["summary_limit"] = max(1, limit - bool(_LIMIT_EXCLUDED.search(found[0])))
    for setting, (english, chinese) in _SWITCHES.items():
        for value, wording in _SWITCHED.items():
            if re.fullmatch(wording.replace("ENGLISH", english).replace("CHINESE", chinese), text.rstrip(".!。")):
                wanted[setting] = value
    return wanted
