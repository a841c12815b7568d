"""Finds what users state about themselves. It is code, so it cannot invent a fact or be talked into one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory.search.text import sentences
from state.text.tokenizer import fold_accents, terms

LONGEST = 300
_MOST_READ = 4000  # Characters. A longer message is mostly pasted material.

_REMEMBER = r"(?:please )?(?:remember|note|keep in mind)(?: that|:|,)? |请?(?:帮我)?记住[:,]?"
_LEAD_IN = re.compile(
    rf"^(?:(?:hi|hello|hey|also|and|but|actually|oh|ok|okay|no|well|btw|by the way|fyi|update|correction)\b[,:!]? "
    rf"|(?:你好|另外|其实|对了|还有|顺便说一下|更正)[,:]?|{_REMEMBER})+"
)
_ASKED_TO_REMEMBER = re.compile(_REMEMBER.replace("remember|note|", "remember(?! to )|"))
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|^[ \t]*>[^\n]*|\"[^\"]{20,}\"|“[^”]{8,}”|「[^」]{8,}」", re.DOTALL | re.MULTILINE
)
# After a colon comes someone else's text: "Translate this: …", "她写道：…".
_HANDED_OVER = re.compile(r":(?=\s)|：|\n\s*-{3,}")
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
_LASTING = re.compile(
    r"^(?:i (?:really |much )?(?:prefer|like|love|hate|dislike|always|never|usually|speak)\b"
    r"(?! (?:it|this|that|these|those)\b)"
    r"|i (?:do not|don't) (?:like|eat|drink)|i(?:'m| am) (?:allergic|an? (?!bit|little)|vegan|vegetarian)"
    r"|(?:please )?(?:always|never(?! mind)) |from now on|请?(?:以后|今后|从现在|永远|始终)"
    r"|我(?:很|更|最|比较|不)?(?:喜欢|讨厌|偏好|习惯)|我(?:总是|从不|通常|不吃|不喝|是一?[名位个]|对.+过敏))"
)
_ABOUT_SELF = re.compile(r"^(?:(?:i|my|we|our)\b|我)")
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


def own_sentences(message: str) -> list[str]:
    """The sentences of a message that are its writer's own, without what they quote or hand over."""
    text = _QUOTED.sub("\0", message[:_MOST_READ])
    for colon in _HANDED_OVER.finditer(text):
        before = _plain((sentences(text[: colon.end()]) or [""])[-1]) + " "
        if _LEAD_IN.sub("", before).strip():
            text = text[: colon.start()] + "\0"
            break
    found = sentences(text)
    if len(message) > _MOST_READ:
        found = found[:-1]
    return [sentence for sentence in found if "\0" not in sentence and len(sentence) <= LONGEST]


def statements(message: str) -> Iterator[Statement]:
    """A sentence that states two things gives two, so that each can be replaced alone."""
    for sentence in own_sentences(message):
        clauses = [statement_in(clause) for clause in _NEXT_CLAUSE.split(sentence)]
        apart = all(clause and clause.lasting for clause in clauses)
        yield from filter(None, clauses if apart else [statement_in(sentence)])


def statement_in(sentence: str) -> Statement | None:
    whole = _plain(sentence)
    text = _LEAD_IN.sub("", whole)
    if _QUESTION.search(text) or not terms(text):
        return None
    for setting, value in preferences(sentence).items():
        return Statement(sentence, setting, str(value))
    lasting = bool(_LASTING.match(text) or _ASKED_TO_REMEMBER.search(whole[: len(whole) - len(text) + 3]))
    if lasting and (language := _LANGUAGE.search(text)):
        return Statement(sentence, "reply language", language[1] or language[2])
    first, *rest = _NEXT_CLAUSE.split(text)
    if any((other := statement_in(clause)) and other.lasting for clause in rest) and statement_in(first):
        return Statement(sentence)  # A new value for one half must not retire the other.
    for attribute, pattern in _ATTRIBUTES.items():
        if found := pattern.match(text):
            return Statement(sentence, attribute, found[1])
    if (found := _OF_MINE.match(text) or _OF_MINE_CHINESE.match(text)) and _ONE_VALUED.search(found[1].strip()):
        attribute = " ".join(
            _FILLER.sub("", found[1]).replace("favourite", "favorite").replace("colour", "color").split()
        )
        value = found[2].removeprefix("now ")
        # "My manager is away" is no new manager.
        is_remark = re.match(r"(?:not|no|too|very|so|still|on|off|out|away|wrong|\w{3,}(?:ing|ed))\b", value)
        if not is_remark or value.title() in sentence:
            return Statement(sentence, _SAME_ATTRIBUTE.get(attribute, attribute), value)
    if lasting or (_ABOUT_SELF.match(text) and not _PASSING.match(text) and len(terms(text)) > 1):
        return Statement(sentence, lasting=lasting)
    return None


def preferences(sentence: str) -> dict[str, Any]:
    """The notes settings that a sentence asks for."""
    text = _LEAD_IN.sub("", _plain(sentence))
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


def _plain(sentence: str) -> str:
    return " ".join(fold_accents(sentence).replace("’", "'").split())
