"""Check what an answer says was done against the calls that succeeded."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from nodes.model.grounding.claim_patterns import Claim, claims_in
from nodes.model.grounding.claim_verbs import ANY, CHINESE, CHINESE_VERB, KINDS, VERBS, kinds_in, words_in
from state.text import chinese
from state.text.stemmer import stem

_QUOTED = re.compile(r"```.*?```|^ *>[^\n]*|“[^“”\n]*”|「[^「」\n]*」|(?<!\w)\"[^\"\n]*\"", re.DOTALL | re.MULTILINE)
SENTENCE = re.compile(r"[^\n]+?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_IDENTIFIER = re.compile(r"(?<![a-z\d])(?=[a-z\d]*\d)(?:(?=\d*[a-z])[a-z\d]{5,}|\d{6,})", re.ASCII)
_STATUS_KEYS = {"status", "state", "type", "action", "result", "outcome"}
_SIDE_EFFECTS = {"refund", "pay", "send"}


@dataclass(frozen=True)
class CompletedCall:
    """A call that succeeded."""

    name: str
    description: str
    result: str
    writes: bool

    @cached_property
    def purpose(self) -> set[str]:
        """What the tool is for: the first verb of its name and of its description, and any verb joined to one."""
        summary = re.split(r"[.。]", self.description, maxsplit=1)[0]
        parts = [*re.split(r"_and_|_or_", self.name), *re.split(r"\b(?:and|or|then)\b|[,，并或]", summary)]
        # "create_refund" refunds: where the verb only makes something, that thing is the action.
        return {kind for kinds in map(kinds_in, parts) for kind in kinds[: 2 if kinds[:1] == ["create"] else 1]}

    @cached_property
    def reported(self) -> set[str]:
        """The kinds of action that the result shows to have happened."""
        try:
            value = json.loads(self.result)
        except (ValueError, RecursionError):
            value = self.result
        return set(_reported_in(value))


def unbacked_claims(answer: str, done: Sequence[CompletedCall]) -> list[str]:
    """The sentences that claim an action which no completed call accounts for."""
    unquoted = _QUOTED.sub(lambda quote: re.sub(r"[^\n]", " ", quote[0]), answer)
    return [
        answer[sentence.start() : sentence.end()].strip()
        for sentence in SENTENCE.finditer(unquoted)
        if not all(any(_backs(call, claim) for call in done) for claim in claims_in(" ".join(sentence[0].split())))
    ]


def _backs(call: CompletedCall, claim: Claim) -> bool:
    if not call.writes:
        named = _IDENTIFIER.findall(claim.clause)
        about_it = not named or any(identifier in call.result.lower() for identifier in named)
        return not claim.own and about_it and claim.kind in call.reported
    if claim.kind == ANY or call.purpose & {claim.kind, *KINDS[claim.kind].also_by.split()}:
        return True
    if claim.kind in call.reported:
        return True
    if claim.kind in _SIDE_EFFECTS and not claim.own and claim.kind in kinds_in(call.description):
        return True  # "The payment will be refunded", says the description of a tool that cancels.
    if claim.kind == "pay" and not claim.own and "pay" in kinds_in(call.result):  # A change may carry a charge.
        return any(figure in call.result for figure in re.findall(r"\d{2,}", claim.clause.replace(",", "")))
    # A tool whose verb is unknown backs a claim about the same thing.
    return not call.purpose and bool(_subjects(claim.clause) & _subjects(f"{call.name} {call.description}"))


def _subjects(text: str) -> set[str]:
    english = {stem(word) for word in words_in(text) if word[3:] and word not in ("your", "have", "been", "with")}
    return english | set(re.findall(f"(?=([{chinese.CHINESE}]{{2}}))", text))


def _reported_in(value: object, is_status: bool = True) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if item:
                words = words_in(key)  # "cancelled_at" reports a state; "scheduled_arrival_time" does not.
                yield from (VERBS[word] for word in words if word in VERBS and len(words) <= 2)
                yield from _reported_in(item, bool(_STATUS_KEYS.intersection(words)))
    elif isinstance(value, list):
        for item in value:
            yield from _reported_in(item, is_status)
    elif isinstance(value, str):
        text = re.sub(r"(?i)(?:\b(?:not|never|cannot|be)|n't) (?:\w+ )?\w+|[未没][^，。\n]{0,4}", "", value)
        words = words_in(text)
        yield from (VERBS[word] for word in words if word in VERBS)
        yield from (CHINESE[word] for word in CHINESE_VERB.findall(text) if re.search("[已了]|成功", text))
        if is_status and len(words) <= 2 and len(text) <= 24:  # Such as "refund" or "return requested".
            yield from kinds_in(text)
