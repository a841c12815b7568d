"""Tells a sentence that gives away a password, a card or an identity number. A locker's code is none."""

import re

_SECRET = re.compile(
    r"\b(?:pass(?:word|code|phrase)|pin|cv[vc]|ssn|iban|(?:api|secret|private|access) (?:key|token)"
    r"|(?:card|social security|passport|bank account|routing) (?:number|no)"
    r"|(?:security|verification|recovery|one-time|2fa) code)(?: (?:number|code)| for(?: \S+){1,3})?"
    r"(?: (?:is|was|has changed to)\b|['’]s\b|\s*[:=])"
    r"|(?<![柜门禁锁])(?:密码|口令|验证码|安全码|卡号|身份证号?|护照号)码?(?:现在)?(?:是|为|改|换|[:：]|\s*[a-z\d])"
    r"|(?<![\d+])(?:\d{4}[ -]?){3}\d{3,7}(?!\d)",
    re.IGNORECASE,
)


def holds_secret(text: str) -> bool:
    return bool(_SECRET.search(text))
