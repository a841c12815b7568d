"""Finds an answer that says it is about to act, and then stops."""

import re
from collections.abc import Collection

from nodes.model.grammar.sentences import sentences_in
from nodes.model.grammar.vocabulary import term, terms_in

_ENGLISH = re.compile(
    r"\b(?:(?:i|we)(?:'ll| will| shall|(?:'m| am|'re| are)(?: now)? (?:going|about) to)"
    r"|(?P<at_once>let me|allow me to))"
    r" (?:(?:\w+ly|now|just|also|then|first|go ahead and) )*(?P<verb>[a-z]+)"
    r"|\b(?:i'm|i am) (?:now )?(?P<ongoing>[a-z]+ing)\b",
    re.I,
)
_CHINESE = re.compile(
    r"(?:我们?|^)(?P<at_once>这就|马上|立即|立刻|现在就?|正在)(?=[^，。]{2})|(?:让我|我[先来去])(?=[^，。]{2})"
    r"|我们?(?:将会?|会)(?=[^，。]{2})"
)
_AT_ONCE = re.compile(
    r"\b(?:now|right away|straight away|immediately|go ahead|proceed)\b|马上|立即|^让我|我[先来去]", re.I
)
_PLEASE_WAIT = re.compile(r"\b(?:(?:one|a) (?:moment|second|minute)|hold on|please wait|bear with)\b|稍[等候]", re.I)
_COURTESY = re.compile(r"^thank|anything else|^谢谢|^感谢|其他.{0,6}(?:需要|问题|帮)", re.I)
# The user has the next move, or the act is for another time.
_NOT_YET = re.compile(
    r"[?？吗]|\b(?:if|once|when|whenever|after|until|unless|as soon as|let me know|tell me|send me|give me|from now on"
    r"|next time|in (?:the )?future|going forward|please (?!wait|hold|bear|allow)\w+)\b"
    r"|如果|一旦|的话|[^稍然]后[，,我就再]|以后|今后|下次|请(?!您?稍|耐心)|告诉我",
    re.I,
)
# These need no tool.
_STATES = re.compile(
    r"(?:not|never|be|need|require|have|keep|leave|wait|stop|know|remember|note|bear|assume|explain|clarify|sorry|miss"
    r"|hav|happy|look(?:ing)? forward|do my best|try to be)(?:ing)?\b|不|记住|记得|注意|需要|等|解释|尽力",
    re.I,
)


def promise_in(answer: str, tool_verbs: Collection[str]) -> str | None:
    """The sentence, if nothing but a courtesy follows it. It says "now", or has the verb of one of the desk's tools."""
    sentences = [each for each in sentences_in(answer) if not _COURTESY.search(each.plain)]
    asks_to_wait = False
    if any(_NOT_YET.search(each.plain) for each in sentences[-3:]):
        return None
    for written, plain in reversed(sentences):
        asks_to_wait = asks_to_wait or bool(_PLEASE_WAIT.search(plain))
        is_now = asks_to_wait or bool(_AT_ONCE.search(plain))
        if found := _ENGLISH.search(plain):
            at = found.start("verb" if found["verb"] else "ongoing")
            verbs = [term(found["verb"] or found["ongoing"])]
        elif found := _CHINESE.search(re.sub("^(?:好的|没问题|请稍等)[，,]?", "", plain)):
            at, plain = found.end(), found.string
            verbs = terms_in(plain[at:])
        elif _PLEASE_WAIT.search(plain):
            continue
        else:
            return None
        has_text = re.search(r"[:：]\s*\S", plain[at:])  # "Let me sum up: ..."
        is_an_act = is_now or found["at_once"] or any(verb in tool_verbs for verb in verbs)
        return written if is_an_act and not has_text and not _STATES.match(plain, at) else None
    return None
