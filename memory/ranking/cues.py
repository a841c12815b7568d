"""What a turn's wording shows of it. It is worked out once, when the turn is stored."""

import re
from enum import IntFlag, auto

from state.text.chinese import CHINESE


class Cue(IntFlag):
    """What a turn of a conversation does."""

    ASKS = auto()
    TELLS_OF_SELF = auto()
    NAMES_A_TIME = auto()
    HAS_A_NAME = auto()
    HAS_A_NUMBER = auto()
    CURRENT = auto()  # Set on every turn, and always the last: a turn with less was stored with fewer cues.


_CUES = {
    Cue.ASKS: re.compile("[?？]"),
    Cue.TELLS_OF_SELF: re.compile(r"\b(?:I|me|my|we|our)\b|我", re.IGNORECASE),
    Cue.NAMES_A_TIME: re.compile(
        r"\b(?:tonight|tomorrow|ago|recently|last|next|(?:week|weekend|month|year)s?|[a-z]{2,6}days?|(?:19|20)\d\d)\b"
        r"|[昨今明前后][天晚年]|去年|最近|[上下这]个?(?:周|月|星期)|周[一二三四五六日末]|\d[年月日号]",
        re.IGNORECASE,
    ),
    Cue.HAS_A_NAME: re.compile(r'[a-z] [A-Z][a-z]|["“][A-Z]|《'),
    Cue.HAS_A_NUMBER: re.compile(
        r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|second|third)\b|[两二三四五六七八九十百千]",
        re.IGNORECASE,
    ),
}
# The cue that an answer has, by the way in which the question is put.
_WANTED = {
    Cue.NAMES_A_TIME: re.compile(r"^\s*(?:when|how long)\b|什么时候|何时|哪一?[天年]|多久", re.IGNORECASE),
    Cue.HAS_A_NAME: re.compile(r"^\s*(?:where|which|who)\b|\b(?:names?|called|titles?)\b|哪[本部首]", re.IGNORECASE),
    Cue.HAS_A_NUMBER: re.compile(r"^\s*how (?:many|much|long|old|often)\b|多少|多[大久]|几[个次岁]", re.IGNORECASE),
}
_LABEL = re.compile(rf"([A-Z][a-zà-ÿ'’-]+(?: [A-Z][a-zà-ÿ'’-]+)?|[{CHINESE}]{{2,3}})(?:: |：)(?=\s*\S)")
_NO_NAME = re.compile(
    "remember|note|todo|translate|summari[sz]e|rewrite|question|error|warning|update|correction|subject|also|actually"
    "|.*[记译说请我]|总结|问题|注意|更正|另外|错误|备注|待办",
    re.IGNORECASE,
)


def cues_in(text: str) -> int:
    return int(Cue.CURRENT) + sum(cue for cue, pattern in _CUES.items() if pattern.search(text))


def cues_wanted_by(question: str) -> list[Cue]:
    return [cue for cue, pattern in _WANTED.items() if pattern.search(question)]


def speaker_of(message: str) -> str | None:
    """The name in "Ada: I joined a choir". A message with no name is the user's own."""
    label = _LABEL.match(message)
    return label[1] if label and not _NO_NAME.fullmatch(label[1]) else None
