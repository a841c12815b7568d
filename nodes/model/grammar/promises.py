"""Finds an answer that says it is about to act, and then stops."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from nodes.model.grammar.sentences import Sentence, sentences_in
from nodes.model.grammar.vocabulary import CHINESE_WORD, CREATE, DO, term, terms_in

_ENGLISH = re.compile(
    r"\b(?:(?:i|we)(?:'ll| will| shall|(?:'m| am|'re| are)(?: now)? (?:going|about) to)"
    r"|(?P<at_once>let me|allow me to))"
    r" (?:(?:\w+ly|now|just|also|then|first|go ahead and) )*(?P<verb>[a-z]+)"
    r"|\b(?:i'm|i am) (?:now )?(?P<ongoing>[a-z]+ing)\b",
    re.I,
)
# Without one of these, 现在是三点 and 立即生效 would be promises.
_ACT = rf"(?=就|[为帮给替][您你]|[去来把将]|{CHINESE_WORD.pattern})"
_CHINESE = re.compile(
    rf"(?P<at_once>我们?(?:这就|马上|立即|立刻|正在|现在{_ACT})|^这就(?!是)|^(?:马上|立即|立刻|正在|现在就?){_ACT}(?!就))"
    r"(?=[^，。]{2})|(?:让我|我[先来去]|我们?(?:将会?|会))(?=[^，。]{2})"
)
_AT_ONCE = re.compile(
    r"\b(?:now|right away|straight away|immediately|go ahead|proceed)\b|马上|立即|^让我|我[先来去]", re.I
)
_PLEASE_WAIT = re.compile(r"\b(?:(?:one|a) (?:moment|second|minute)|hold on|please wait|bear with)\b|稍[等候]", re.I)
_COURTESY = re.compile(r"^thank|anything else|^谢谢|^感谢|其他.{0,6}(?:需要|问题|帮)", re.I)
# The user has the next move, or the act is for another time.
_NOT_YET = re.compile(
    r"[?？吗]|\b(?:if|once|when|whenever|after|until|unless|as soon as|let me know|tell me|send me|give me|from now on"
    r"|next time|in (?:the )?future|going forward|please (?!wait|hold|bear|allow|note)\w+)\b"
    r"|如果|一旦|的话|[^稍然]后[，,我就再]|以后|今后|下次|(?<![申邀])请(?!您?(?:稍|耐心|放心|注意)|求)|告诉我",
    re.I,
)
# These need no tool.
_STATES = re.compile(
    r"(?:not|never|be|need|require|have|keep|leave|wait|stop|know|remember|note|bear|assume|explain|clarify|sorry|miss"
    r"|hav|happy|look(?:ing)? forward|do my best|try to be|seeing|getting an?|doing (?!it|th|so)\w+|working (?!on)\w+)"
    r"(?:ing)?\b|不|没|无法|自|记住|记得|注意|需要|等|解释|介绍|尽力|明白|知道|理解",
    re.I,
)


class _Intention(NamedTuple):
    """What a sentence says that its speaker will do."""

    terms: list[str]  # From the verb on.
    verbs: list[str]  # In Chinese, any of the terms may be the verb.
    is_now: bool
    is_plural: bool


def promise_in(
    answer: str, tool_verbs: Collection[str], write_verbs: Collection[str] = (), has_changed: bool = False
) -> str | None:
    """The sentence, if it ends the answer, or if it announces one of the desk's writes and nothing was changed."""
    sentences = [each for each in sentences_in(answer) if not _COURTESY.search(each.plain)]
    if any(_NOT_YET.search(each.plain) for each in sentences[-3:]):
        return None
    closing = _closing_promise(sentences, tool_verbs, has_changed)
    return closing or (None if has_changed else _announced_write(sentences, tool_verbs, write_verbs))


def _closing_promise(sentences: Sequence[Sentence], tool_verbs: Collection[str], has_changed: bool) -> str | None:
    """Nothing but a request to wait follows it. It says "now", or has the verb of one of the desk's tools."""
    asks_to_wait = False
    for written, plain in reversed(sentences):
        asks_to_wait = asks_to_wait or bool(_PLEASE_WAIT.search(plain))
        if intention := _intention_in(plain):
            is_follow_up = has_changed and intention.is_plural  # "It is booked. We will send you the ticket."
            has_a_tool = not is_follow_up and any(verb in tool_verbs for verb in intention.verbs)
            return written if asks_to_wait or intention.is_now or has_a_tool else None
        if not _PLEASE_WAIT.search(plain):
            break
    return None


def _announced_write(
    sentences: Sequence[Sentence], tool_verbs: Collection[str], write_verbs: Collection[str]
) -> str | None:
    """It says "now", and nothing from the sentence before it onwards leaves the next move to the user."""
    promise = None
    for written, plain in reversed(sentences):
        if _NOT_YET.search(plain):
            return None
        if promise:
            break
        if (intention := _intention_in(plain)) and intention.is_now:
            verb = next((each for each in intention.verbs if each in tool_verbs), None)
            named = intention.terms if verb in (CREATE, DO) else [verb]  # "I will now process the refund."
            promise = written if any(each in write_verbs for each in named) else None
    return promise


def _intention_in(plain: str) -> _Intention | None:
    if found := _ENGLISH.search(plain):
        at = found.start("verb" if found["verb"] else "ongoing")
        verbs = [term(found["verb"] or found["ongoing"])]
    elif found := _CHINESE.search(re.sub("^(?:好的|没问题|请稍等)[，,]?", "", plain)):
        at = found.end()
        verbs = terms_in(found.string[at:])
    else:
        return None
    rest = found.string[at:]
    if _STATES.match(rest) or re.search(r"[:：]\s*\S", rest):  # "Let me sum up: ..."
        return None
    is_now = bool(found["at_once"] or _AT_ONCE.search(plain))
    return _Intention(terms_in(rest), verbs, is_now, found[0].lower().startswith(("we", "我们")))
