"""Finds where a Chinese sentence says that something was done: by 已, 了 or 成功, whatever the verb."""

import re
from collections.abc import Iterator

from nodes.model.grammar.sentences import LONGEST_CLAUSE, Claim, Form
from nodes.model.grammar.vocabulary import CHINESE_WORD, COMMON_ACTIONS, DO, LOOK, term
from state.text.chinese import CHINESE

_CLAUSE_END = re.compile(r"[，；：,;]|但是?")
_JOINED = re.compile(r"(?<!合)并且?|然后|随后")
_HEDGE = re.compile(
    r"未|没|尚|无法|不能|不会|不了|是否|如果|如您|如已|若|假如|一旦|将会|即将|将[为在于]|(?<![例大晚周开约机的])会(?![议员话])|可以|可能"
    r"|需要|想|(?<![摘纪重主概])要(?![求点])|(?<![申邀])请(?![求假])|打算|准备(?!好)|正在|这就|马上|[您你]说|提到|写[着道]"
    r"|(?<![为帮给替])[您你](?:之前|此前)?(?:已|$)"
)
_BEFORE_VERB = re.compile(r"已经?|成功(?=[^。！!率的]{2})")
_AFTER_VERB = re.compile(
    r"(?:(?<![太就变很最不真更可])[掉好完])?(?<![为除罢不])了(?!解)|成功(?!率)|完毕|完成(?=[。！!]|$)"
)
_ADVERBS = re.compile(r"(?:已经?|成功|顺利|全部|都|也|被|重新|自动|[为帮给替][您你]|[按根].{1,8}?(?:要求|意思|指示))*")
_OBJECT_FIRST = re.compile(r"[把将给向在从对为]")
_BEFORE_COMPLEMENT = re.compile(rf"([{CHINESE}]{{2}})(?:[到至给为成入进]|[掉好完]?了|[。！!]?$)")
_NOT_NEWS = re.compile(r"[^。]*[吗？?]|[^。]{0,6}[之以]?[后时]$|.{2}[过好]?的")
_NOT_NEWS_AFTER = re.compile(r"[之以]?[后时]|的|[^。]*[吗？?]")
_POSSIBLE = re.compile(r"(?:(?<![功性智技])能|(?<!许)可|就|才|容易).{0,4}$")  # As in 即可完成 and 就做好了.
_OWN = re.compile(r"我(?!们?的)|[为帮给替][您你]|^(?:好的)?已经?(?:成功)?[将把]")
_DONE = re.compile(
    r"(?:好的[，,]?)?(?:都|已经?|全部)*(?:搞定|完成|(?:办|弄|做|处理)[好妥完]|好(?=了))[了啦]?(?:[。！!，]|$)"
)


def claims_in(sentence: str) -> Iterator[Claim]:
    if done := _DONE.match(sentence):
        yield Claim(Form.DONE, DO, sentence)
        sentence = sentence[done.end() :]
    spoke_of_self = False  # The subject carries over: 我改了代码，提交了修复.
    for clause in _CLAUSE_END.split(sentence):
        claim = None
        for part in _JOINED.split(clause[:LONGEST_CLAUSE]):
            if marker := _BEFORE_VERB.search(part) or _AFTER_VERB.search(part):
                claim = _marked(part, marker, spoke_of_self)
            elif claim and not _HEDGE.search(part[:3]):  # One 已 serves both verbs of 已取消订单并发送邮件.
                claim = Claim(claim.form, _verb_after(part), part)
            else:
                claim = None
            if claim:
                yield claim
            elif _HEDGE.search(part):
                break
            spoke_of_self = spoke_of_self or bool(_OWN.search(part))


def _marked(part: str, marker: re.Match[str], spoke_of_self: bool) -> Claim | None:
    """None if the words around the marker take it back."""
    before, rest, leads = part[: marker.start()], part[marker.end() :], marker.re is _BEFORE_VERB
    verb_at = marker.end() + _skipped(rest)
    is_qualified = _NOT_NEWS.match(part, verb_at) if leads else _NOT_NEWS_AFTER.match(rest)
    if not marker[0].startswith("已") and _POSSIBLE.search(before):
        return None
    if is_qualified or _HEDGE.search(before) or not (verb := _verb_after(rest) if leads else _verb_before(before)):
        return None
    has_no_subject = len(before) <= (0 if leads else 2) or before.startswith(("把", "将"))
    if _OWN.search(part[: verb_at + 1]) or (spoke_of_self and has_no_subject):
        return Claim(Form.OWN, verb, part)
    return Claim(Form.PAST if marker[0] in ("了", "完成") else Form.STATE, verb, part)


def _skipped(text: str) -> int:
    adverbs = _ADVERBS.match(text)
    return adverbs.end() if adverbs else 0


def _verb_after(text: str) -> str:
    """The verb comes first, unless a word such as 把 puts its object before it."""
    text = text[_skipped(text) :].strip()
    if _OBJECT_FIRST.match(text):
        if "了" in text:
            return _verb_before(text.partition("了")[0])
        verbs = [_verb_before(text[: found.end(1)]) for found in _BEFORE_COMPLEMENT.finditer(text, 2)]
        return next((verb for verb in verbs if verb in COMMON_ACTIONS), verbs[0] if verbs else _verb_before(text))
    listed = CHINESE_WORD.match(text) or CHINESE_WORD.fullmatch(text[1:2])
    return term(listed[0] if listed else text[:2])


def _verb_before(text: str) -> str:
    """The verb comes last, unless a complement follows it, as in 改成上海了."""
    text = (
        re.split(r"(?<=..)(?<![完生])[到至给为成](?![您你功])", text.rstrip("。！! "))[0]
        if "给" not in text[:3]
        else text
    )
    text = re.sub(r"(?<=.)[上下出过][去来]?$", "", text)
    listed = [word for word in CHINESE_WORD.finditer(text) if word.end() >= len(text) - 1]
    return term(listed[-1][0] if listed else text[-2:]) if text[-1:].isalpha() else LOOK
