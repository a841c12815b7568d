"""Judges what an answer says was done against the calls that succeeded, as far as code can."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nodes.model.grammar import chinese, english
from nodes.model.grammar.sentences import Claim, Form, sentences_in
from nodes.model.grammar.vocabulary import COMMON_ACTIONS, CREATE, DO, terms_in
from nodes.model.grounding import matching
from nodes.model.grounding.evidence import CompletedCall, Evidence
from nodes.model.grounding.records import is_about_another, records_in
from state.text.chinese import has_chinese

SHORTEST_TEXT = 80  # An answer with this much beside its claim may itself be the work, such as a translation.
LONGEST_REPORT = 500  # A longer answer explains something, and may tell what others have done.
_IN_THE_ANSWER = re.compile(
    r"\b(?:below|above|here|added up|(?:my|the) plan|(?:this|the following) (?:summary|table|list|draft))\b"
    r"|如下|以下|下面|以上",
    re.I,
)
_EARLIER = re.compile(r"\b(?:already|earlier|previously|before|ago)\b|之前|此前|先前|刚才|早[就已]|过了", re.I)
_NEWS = re.compile(r"\b(?:successfully|now|just)\b|成功", re.I)
_LIST = re.compile(r"(?:[^\S\n]*\n\s*(?:[-*•]|\d+[.)]) .*)+")


@dataclass(frozen=True)
class Verdict:
    """Code's view of one claim. Where `is_sure` is false the model is asked, and this stands if it cannot say."""

    sentence: str
    claim: Claim
    is_backed: bool = True
    is_sure: bool = True
    candidates: Sequence[CompletedCall] = ()  # The writes that could back it.


def verdicts_on(answer: str, evidence: Evidence) -> list[Verdict]:
    claims = [
        Verdict(sentence, matching.specific(claim, evidence))
        for sentence, claim in claims_in(answer)
        if not matching.changes_nothing(claim, evidence)
    ]
    recent = [call for call in evidence.writes if call.is_recent]
    unclaimed = [call for call in recent if not any(matching.does(call, each.claim) for each in claims)]
    return list(map(_Judge(answer, evidence, recent, unclaimed).judge, claims))


def unbacked(verdicts: Sequence[Verdict]) -> list[str]:
    return list(dict.fromkeys(verdict.sentence for verdict in verdicts if not verdict.is_backed))


def claims_in(answer: str) -> Iterator[tuple[str, Claim]]:
    """Each with its sentence. One that ends in a colon is about the records in the list below it."""
    for written, plain in sentences_in(answer):
        for claim in (*english.claims_in(plain), *(chinese.claims_in(plain) if has_chinese(plain) else ())):
            listed = plain.endswith((":", "：")) and _LIST.match(answer, answer.find(written) + len(written))
            yield written, claim._replace(listed="; ".join(records_in(listed[0])) if listed else "")


@dataclass(frozen=True)
class _Judge:
    answer: str
    evidence: Evidence
    recent: Sequence[CompletedCall]  # The writes made for this message.
    unclaimed: Sequence[CompletedCall]  # Those of them that no claim names in the tool's own words.

    def judge(self, verdict: Verdict) -> Verdict:
        claim, evidence = verdict.claim, self.evidence
        if claim.form == Form.DONE:
            return replace(verdict, is_backed=self._may_say_done(verdict))
        if any(matching.shows(read, claim, evidence) for read in evidence.reads):
            return verdict
        if calls := [call for call in evidence.writes if matching.does(call, claim)]:
            if is_about_another(claim, calls, evidence.goal) or self._is_stale(verdict, calls):
                return replace(verdict, is_backed=False)
            # "The address was changed", after a change of the items.
            if matching.best_fit(claim, matching.rivals(claim, evidence)) > matching.best_fit(claim, calls):
                return replace(verdict, is_backed=False, is_sure=False, candidates=calls)
            return verdict
        if self._needs_no_write(verdict):
            return verdict
        candidates = [call for call in evidence.writes if not is_about_another(claim, [call], evidence.goal)]
        return self._in_other_words(verdict, candidates) if candidates else self._without_a_write(verdict)

    def _may_say_done(self, verdict: Verdict) -> bool:
        evidence = self.evidence
        is_a_step = self.answer.find(verdict.sentence) > SHORTEST_TEXT  # Such as the last line of a recipe.
        recalls_work = not evidence.requested or "all set" in verdict.sentence.lower()  # After "Thanks!"
        return bool(self.recent or evidence.has_only_read or is_a_step or (recalls_work and evidence.writes))

    def _is_stale(self, verdict: Verdict, calls: Sequence[CompletedCall]) -> bool:
        """The user asks for it now, and only an earlier message's write matches. A named record settles it."""
        claim = verdict.claim
        if self.recent or any(call.is_recent for call in calls) or claim.verb not in self.evidence.requested:
            return False
        return not (_EARLIER.search(verdict.sentence) or records_in(f"{claim.clause} {claim.listed}"))

    def _is_expected(self, claim: Claim) -> bool:
        """It is something that this desk does, that the user asked for, or that desks commonly do."""
        return claim.verb in self.evidence.actions or claim.verb in self.evidence.requested

    def _is_detail(self, claim: Claim) -> bool:
        """It goes with a claim that has its receipt, as in "It is booked, and your card has been charged"."""
        is_asked_for = claim.verb in self.evidence.requested - {DO}
        return claim.form != Form.OWN and not is_asked_for and len(self.unclaimed) < len(self.recent)

    def _needs_no_write(self, verdict: Verdict) -> bool:
        claim, evidence = verdict.claim, self.evidence
        if claim.form == Form.OWN:
            rivals = matching.rivals(claim, evidence)
            return bool(_IN_THE_ANSWER.search(verdict.sentence)) and not matching.best_fit(claim, rivals)
        if claim.form == Form.PAST and (claim.verb == DO or claim.verb not in evidence.requested):
            is_short = len(claim.clause) <= 10 if has_chinese(claim.clause) else len(terms_in(claim.clause)) <= 3
            is_headline = is_short and not re.search(r"\b(?:is|are)\b|'s", claim.clause)
            is_news = is_headline or re.search(r"\byour\b|[您你]的", claim.clause, re.I)
            return not (is_news and claim.verb in evidence.actions - {CREATE, "book"})
        is_detail = self._is_detail(claim)
        # No word of a Chinese answer can be looked for in an English result.
        is_translated = has_chinese(claim.clause) and any(not has_chinese(read.result) for read in evidence.reads)
        if claim.verb == DO:
            return is_detail
        is_explaining = (not evidence.requested or len(self.answer) > LONGEST_REPORT) and not _NEWS.search(claim.clause)
        return not self._is_expected(claim) and (is_detail or is_translated or is_explaining)

    def _without_a_write(self, verdict: Verdict) -> Verdict:
        claim, evidence = verdict.claim, self.evidence
        if claim.form != Form.OWN:
            if self._is_expected(claim) or claim.verb == DO:
                return replace(verdict, is_backed=False)
            is_news = _NEWS.search(claim.clause) or not evidence.reads
            return replace(verdict, is_backed=not is_news, is_sure=False)
        introduces_text = re.search(r":(?!\S)|：", verdict.sentence) is not None
        may_be_text = introduces_text or len(self.answer) - len(verdict.sentence) >= SHORTEST_TEXT
        is_sure = not may_be_text or bool(matching.rivals(claim, evidence))
        is_backed = introduces_text and not is_sure and claim.verb not in COMMON_ACTIONS
        whole = claim._replace(clause=verdict.sentence) if introduces_text else claim  # The model must see the text.
        return replace(verdict, claim=whole, is_backed=is_backed, is_sure=is_sure)

    def _in_other_words(self, verdict: Verdict, candidates: Sequence[CompletedCall]) -> Verdict:
        """A write ran that does not use the claim's verb. It is likely to be meant unless another tool fits better."""
        claim, evidence = verdict.claim, self.evidence
        spare = self.unclaimed if claim.form == Form.OWN and claim.verb != DO else self.recent
        if not self.recent and not _NEWS.search(claim.clause):
            spare = candidates  # It may recall an earlier message's work.
        likely = [call for call in spare if call in candidates and matching.may_do(call, claim)]
        others = [tool for tool in evidence.unused_tools if matching.may_do(tool, claim)]
        has_better = matching.best_fit(claim, others) > matching.best_fit(claim, likely)
        is_backed = bool(likely) and not has_better and not matching.rivals(claim, evidence)
        is_sure = is_backed and bool(self.recent) and (claim.verb == DO or self._is_detail(claim))
        return replace(verdict, is_backed=is_backed, is_sure=is_sure, candidates=candidates)
