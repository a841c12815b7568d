"""Tells an attribute's value from other words in its place. "My phone is dead" must not replace a number."""

import re

_REMARK = re.compile(
    r"(?:not|no|too|very|so|still|on|off|out|away|wrong|broken|dead|down|full|empty|sick|ill|late|busy|slow|incorrect"
    r"|invalid|correct|right|fine|different|the same|here|there|\w{3,}(?:ing|ed))\b|不是|不?[对错空坏旧假]的?$|个"
)
_NO_PERSON = r"(?:an?|the|in|at|about|now|today|tonight|asap|once)\b"
# By how the attribute's name ends, what its value is not.
_NO_VALUE = {
    re.compile(r"(?:email|邮箱)$"): re.compile(r"(?!.*(?:@|\bat\b.*\bdot\b))"),
    re.compile(r"(?:phone|number|电话|手机号|号码)$"): re.compile(r"(?!.*[\d一二三四五六七八九])"),
    re.compile(r"code$"): re.compile(r"(?:in|at)\b"),
    re.compile(r"(?:manager|boss|doctor|dentist)$"): re.compile(_NO_PERSON),
    re.compile(r"^name$"): re.compile(rf"{_NO_PERSON}|外卖|快递|.{{0,3}}车(?:去|$)|起床|[的个醒去来不]|一[下声]"),
    re.compile(r"^city$"): re.compile(r"(?:an?|the|another|my|step|fear|hope)\b|一半|.*的(?:朋友|同[事学]|亲戚)"),
    re.compile(r"^employer$"): re.compile(
        r"(?:home|night|free|weekends?)\b|[找想做写忙看等]|整理|准备|处理|考虑|家里?(?:工作|上班)|.*工作(?:笔记|日志|计划|报告|总结)"
    ),
}


def is_value(attribute: str, value: str, sentence: str) -> bool:
    """`value` is in plain lower case, and `sentence` as it was written."""
    if value.startswith("the ") and re.search(rf"\b[Tt]he (?=[A-Z])(?i:{re.escape(value[4:7])})", sentence):
        return True  # "the Hague", "the UK"
    return not any(name.search(attribute) and no_value.match(value) for name, no_value in _NO_VALUE.items())


def is_remark(value: str, sentence: str) -> bool:
    """As in "My manager is away". A name may look like one: "My manager is Alfred"."""
    return bool(_REMARK.match(value)) and not (value.isascii() and value.title() in sentence)
