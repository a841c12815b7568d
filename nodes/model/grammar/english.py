"""Finds where an English sentence says that something was done, and does not offer, ask, deny or plan it."""

import re
from collections.abc import Iterator

from nodes.model.grammar.sentences import LONGEST_CLAUSE, Claim, Form
from nodes.model.grammar.vocabulary import DO, PAST_FORM, term

_VERB = rf"(?P<verb>{PAST_FORM})"
_ADVERBS = r"(?:(?:\w+ly|now|just|also|already|all|both|then|first|since|(?:gone|went) ahead and) ){0,4}"
_OBJECT = r"(?:your|the|all|both|it|them|an?|this|that|these|those|him|her|you|#?\d+)\b"
_THING = rf"(?= (?:(?:up|out|off|down|back) )?(?:{_OBJECT}|(?:\w+ )?\S*\w[\d./@]\w))"
_OPENING = r"^(?:(?:ok|okay|sure|done|yes|great|all set)\W{1,3})?"
_FIRST_PERSON = re.compile(rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}{_VERB}", re.I)
_NO_SUBJECT = re.compile(rf"{_OPENING}{_ADVERBS}{_VERB}(?:{_THING}|(?= and {PAST_FORM}))", re.I)
_ONE_WORD = re.compile(rf"{_OPENING}{_VERB}[.!]?$", re.I)
_MANAGED = re.compile(rf"\b(?:i|we)(?:'ve| have)? (?:managed|(?:was|were|been) able) to {_ADVERBS}(?P<verb>\w+)", re.I)
_JOINED = re.compile(rf"(?:\band|\bthen|\bbut|,) {_ADVERBS}{_VERB}(?:{_THING}|(?=[.!,]|$| to\b))", re.I)
_STATE = re.compile(
    rf"(?:(?:\bhas|\bhave|'s|'ve) {_ADVERBS}been|\b(?:is|are|was|were) (?:now|just|successfully)|'s now"
    rf"|\byou(?: are|'re) (?:now )?being|\bsuccessfully) {_ADVERBS}{_VERB}",
    re.I,
)
_HEADLINE = re.compile(rf"\b{_VERB}(?= successfully)", re.I)
_PAST = re.compile(
    rf"\b(?:was|were|(?:is|are) (?:now )?being) {_ADVERBS}{_VERB}"
    rf"|(?:^(?:\S+ ){{1,5}}(?:is|are) |'s |{_OPENING}(?!(?:i|we|you|he|she|they)\b)(?:(?!be |being )[\w#-]+ ){{1,3}})"
    rf"(?P<last>(?!(?-i:Set)){PAST_FORM})(?=[.!:]| and {PAST_FORM})"
    rf"|\b(?:status|state)(?: now)?: (?:\w+ )?(?P<status>{PAST_FORM})",
    re.I,
)
_COMPLETE = re.compile(r"\b(?:is|was|are|were) (?:now )?(?:successful|complete|done)(?=[.!:,]|$| for| and)", re.I)
_DONE = re.compile(
    r"(?:(?:ok|okay|sure|all|it's|that's|it is|you're)\W{1,3}){0,2}"
    r"(?:done|finished|success|all set)(?:[.!]|$| ?[-–—,])",
    re.I,
)
_QUESTION = re.compile(r"(?:did|do|does|has|have|is|are|was|were|would|shall|should|can)\b.*\?$", re.I)
_CLAUSE_END = re.compile(r"[;:] |, (?!(?:and )?#?[A-Z]*\d)| [-–—] |—| but | so | because | which ")
# A comma alone may stand inside a subject, as in "your order of May 3, 2024, has been cancelled".
_SUBJECT_START = re.compile(
    r"[;:] | [-–—] |—| (?:but|so|because|which) |, (?=(?:and|the|your|an?|it|they|this|these|all|both|I)\b)"
    r"|\b(?:been|was|were) .* and (?=\w)"
)
_HEDGE = re.compile(
    r"\b(?:if|once|when|after|until|unless|whether|before|no|not|never|none|nothing|neither|cannot|will|would|could"
    r"|should|may(?! \d)|might|must|can(?! confirm)|(?:^|please )confirm\w*|ensure|(?:make|be) sure|whose|what"
    r"|you(?: have|'ve)?(?= (?:\w+ly |just |now )?$)"
    r"|said|say|says|suppose|maybe|mentioned|mentions|states|according)\b|n't|'ll|'d",
    re.I,
)
_NOTHING = re.compile(r"\S+ (?:no|nothing|none|an? (?:mistake|error)|sure|out of|into)\b|told you", re.I)
_LONG_AGO = re.compile(r"\b(?:ago|originally|previously|last \w+|(?:on|in) (?:\w+ )?\d|by|within|before)", re.I)
_OPENERS = ("done", "given", "provided", "set", "put", "run", "cut", "split", "shut")  # Or imperatives.
_RELATIVE = re.compile(r"\b(?:that|who|as)\s+(?:(?:has|have|been|is|are|was|were|already) )+$|\bas (?:i|we) $", re.I)


def claims_in(sentence: str) -> Iterator[Claim]:
    if _QUESTION.match(sentence):
        return
    if _DONE.match(sentence):
        yield Claim(Form.DONE, DO, sentence)
    verbs: dict[int, tuple[Form, str]] = {}  # By position. The first pattern to find a verb gives its form.
    for form, pattern in (
        (Form.OWN, _MANAGED),
        (Form.OWN, _FIRST_PERSON),
        (Form.OWN, _NO_SUBJECT),
        (Form.STATE, _STATE),
        (Form.STATE, _HEADLINE),
        (Form.PAST, _ONE_WORD),
        (Form.PAST, _PAST),
    ):
        for match in pattern.finditer(sentence):
            group = match.lastgroup or 0
            if match.start(group) or match[group].lower() not in _OPENERS:
                verbs.setdefault(match.start(group), (form, match[group]))
    for match in _COMPLETE.finditer(sentence):
        verbs.setdefault(match.end(), (Form.STATE, "done"))
    for match in _JOINED.finditer(sentence):  # "I found the address and sent the report."
        if earlier := [at for at in verbs if at < match.start()]:
            verbs.setdefault(match.start("verb"), (verbs[max(earlier)][0], match["verb"]))
    starts = sorted(verbs)
    for at, end in zip(starts, [*starts[1:], len(sentence)], strict=False):
        if claim := _claim(sentence, at, end, *verbs[at]):
            yield claim


def _claim(sentence: str, at: int, end: int, form: Form, verb: str) -> Claim | None:
    """None if its clause takes it back. `end` is where the next verb stands."""
    before = _CLAUSE_END.split(sentence[max(0, at - LONGEST_CLAUSE) : at])[-1]
    after = _CLAUSE_END.split(sentence[at : at + LONGEST_CLAUSE])[0]
    if _HEDGE.search(before) or _RELATIVE.search(before) or after.endswith("?") or _NOTHING.match(after):
        return None
    if verb.lower() == "managed" or (form == Form.PAST and _LONG_AGO.search(before + after)):
        return None
    if end - at < len(after):  # What follows the last "and" is the next verb's.
        after = after[: end - at].rpartition(" and ")[0] or after[: end - at]
    subject = _SUBJECT_START.split(sentence[max(0, at - LONGEST_CLAUSE) : at])[-1]
    return Claim(form, term(verb), after if form == Form.OWN else subject + after)
