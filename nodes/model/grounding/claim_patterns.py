"""Find where a sentence says that something was done, as opposed to offering, asking, denying or planning it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nodes.model.grounding.claim_verbs import ANY, CHINESE, CHINESE_VERB, VERBS, kinds_in


class Claim(NamedTuple):
    """A clause which says that an action of some kind was done."""

    kind: str
    own: bool  # "I cancelled it" needs a write; "it has been cancelled" may report what a read showed.
    clause: str


def _verb(form: str) -> str:
    return rf"(?P<{form}>{'|'.join(VERBS)})\b"


_ADVERBS = r"(?:(?:\w+ly|now|just|also|already|all|both|then|(?:gone|went) ahead and) ){0,4}"
_OBJECT = r"(?= (?:your|the|all|both|it|them|an?|\d+)\b)"
_OWN = re.compile(rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}{_verb('first_person')}|^(?:\w+ly )?{_verb('bare')}{_OBJECT}")
_ANOTHER = re.compile(rf"(?:\band|,) {_ADVERBS}{_verb('joined')}{_OBJECT}")
_FIRST_PERSON = re.compile(r"\b(?:i|we)(?:'ve| have)? (?:\w+ly |just )?(?:\w+ed|found|read|sent|made|wrote|ran)\b")
_PASSIVE = re.compile(
    rf"(?:\b(?:has|have)|'s) {_ADVERBS}been {_ADVERBS}{_verb('perfect')}"
    rf"|\b(?:now|successfully|just|you are being) {_verb('marked')}"
    rf"|\b{_verb('headline')}(?= successfully)|^(?!you )(?:[a-z]+ ){{1,2}}{_verb('heading')}(?=:)"
    rf"|\b(?:your|the) (?:\S+ ){{1,5}}(?:was|were) {_verb('past')}"
    rf"|^(?:your (?:\S+ ){{1,3}}(?:is|are)|(?:order|note|email|message|ticket|file|refund)s?(?: \S*\d\S*)?) "
    rf"{_verb('terse')}(?=[.!]|$)"
    r"|\b(?:is|was|are|were) (?:now )?(?:successful|complete|done)(?=[.!:]|$| for)"
)
_OPENED = re.compile(r"\b(?:opened|raised|filed|logged)(?= an? (?:\w+ )?(?:ticket|case|issue|account|complaint))")
_READING = re.compile(r"\b(?:search|review|check|analysis|calculation|lookup|query|comparison|verification)\b")
_CLAUSE_END = re.compile(r"[,;:] | [-–—] |—| but | so ")
_LONGEST_CLAUSE = 300
_HEDGE = re.compile(
    r"\b(?:if|once|when|after|until|unless|whether|before|no|not|never|none|nothing|neither|cannot|will|would|could"
    r"|should|may(?! \d)|might|must|ensure|sure"
    r"|you(?: have|'ve)?(?= (?:\w+ly |just |now )?$)|said|says|mentioned|mentions|states)\b|n't|'ll|'d"
)
_LONG_AGO = re.compile(
    r"\b(?:ago|originally|previously|last \w+|(?:on|in) (?:\w+ )?\d|by|within|without|before|more than)"
)
_IN_THE_ANSWER = re.compile(
    r"\b(?:below|above|added up|(?:my|the) plan|(?:this|the following) (?:summary|table|list|draft))\b|如下|以下|下面"
)
_WORK_WITH_WORDS = {ANY, "add", "create", "update", "move", "merge", "remove", "send"}

_CHINESE_CLAUSE_END = re.compile(r"[，；：,;]|但是?|(?=并且?已)")
_CHINESE_HEDGE = re.compile(
    r"未|没|尚|无法|不能|不会|是否|如果|若|假如|一旦|将会|即将|会(?![议员话])|可以|可能|需要|想|要(?![求点])|(?<![申邀])请(?![求假])|打算|准备|正在"
    r"|查|找到|看到|了解|收到|核实|发现|列出|读|[您你]说|提到|(?<![为帮给替])[您你](?:之前|此前)?已"
)
_CHINESE_DONE_BEFORE = re.compile(r"已|成功|刚")
_CHINESE_DONE_AFTER = re.compile(r"[掉好]?了|成功|完成|完毕|[成为到至给].{1,20}了|(?:申请|操作)?已(?:完成|成功|生效)")
_CHINESE_NOT_A_CLAIM = re.compile(r"过?的|(?:成功|完成|完毕)?[之以]?[后时]|[^。]*[吗？?]")
_CHINESE_OWN = re.compile(r"我(?!的)|[为帮给替][您你]|^(?:好的)?已经?(?:成功)?[将把]")


def claims_in(sentence: str) -> Iterator[Claim]:
    text = re.sub(r"[*_]{1,2}(?=\W|$)|(?<!\w)[*_]{1,2}", "", sentence.lower().replace("’", "'"))
    text = re.sub(r"^(?:\W|\d+[.)] )+", "", _OPENED.sub("created", text))
    for claim in (*_english(text), *_chinese(text)):
        if not (claim.own and claim.kind in _WORK_WITH_WORDS and _IN_THE_ANSWER.search(text)):
            yield claim


def _english(text: str) -> Iterator[Claim]:
    for match in _OWN.finditer(text):
        yield from _stated(text, match, own=True)
    for match in _PASSIVE.finditer(text):
        yield from _stated(text, match, own=False)
    if opening := _FIRST_PERSON.search(text) or _OWN.search(text):  # "I found the address and sent the report."
        for match in _ANOTHER.finditer(text, opening.end()):
            yield from _stated(text, match, own=True)


def _stated(text: str, match: re.Match[str], own: bool) -> Iterator[Claim]:
    """The claim at `match`, unless its clause takes it back."""
    form = match.lastgroup
    verb_at = match.start(form) if form else match.end()
    before = _CLAUSE_END.split(text[max(0, verb_at - _LONGEST_CLAUSE) : verb_at])[-1]
    after = _CLAUSE_END.split(text[verb_at : verb_at + _LONGEST_CLAUSE])[0]
    if _HEDGE.search(before) or after.endswith("?") or re.match(r"\w+ (?:no|nothing|none)\b", after):
        return
    kind = VERBS[match[form]] if form else ANY
    if form == "past" and (kind in ("book", "create", "pay", ANY) or _LONG_AGO.search(after)):
        return  # The history of a record, not news.
    if form == "heading" and (kind != ANY or _named(before) == ANY):
        return  # "Return submitted:" is news, but "Date created:" is a label.
    if kind == ANY:  # "The refund has been processed" claims a refund.
        thing = after.partition(" ")[2] if own else re.split(r"\band\b", before)[-1]
        kind = _named(thing)
        if kind == ANY and (not form or match[form] in ("started", "requested") or _READING.search(thing)):
            return
    yield Claim(kind, own, before + after)


def _named(phrase: str) -> str:
    head = re.split(r"\b(?:for|of|to|from|on|with|as|in)\b", phrase)[0]
    return next((kind for kind in kinds_in(head) if kind not in ("book", "move", "create", "send")), ANY)


def _chinese(text: str) -> Iterator[Claim]:
    for clause in _CHINESE_CLAUSE_END.split(text):
        claimed = False
        for verb in CHINESE_VERB.finditer(clause, 0, _LONGEST_CLAUSE):
            before, after = clause[: verb.start()], clause[verb.end() : verb.end() + _LONGEST_CLAUSE]
            if _CHINESE_HEDGE.search(before) or _CHINESE_NOT_A_CLAIM.match(after):
                continue
            if claimed and not re.search(r"(?:并且?|且|已经?|、)(?:[为帮给][您你])?$|并[将把]", before):
                continue  # The object of the first verb, as 退款 in 已创建退款工单.
            if _CHINESE_DONE_BEFORE.search(before) or _CHINESE_DONE_AFTER.match(after):
                kind, claimed = CHINESE[verb[0]], True
                yield Claim(_named(clause) if kind == ANY else kind, bool(_CHINESE_OWN.search(before)), clause)
