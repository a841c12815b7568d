"""Keeps earlier goals out of the prompt where a model would take them for the present one.

An episode holds no answer. Shown "Refund order 7" with its receipt, a small model that is asked to refund order 8
refunds order 7 again, or says that the work is done.
"""

import re
from collections.abc import Sequence

from memory.search.text import key_terms
from memory.statements.openings import REMEMBER
from memory.statements.parts import Role, parts_of
from memory.store import RECEIPTS
from state.memories import Memory
from state.text.tokenizer import terms

SAME_REQUEST = 0.6  # The share of an earlier request's key words that the goal has.
_ABOUT_THE_PAST = re.compile(
    r"\b(?:earlier|before|previous(?:ly)?|ago|yesterday|already|usual|same|remember|last (?:time|week|month|year)"
    r"|(?:did|have|had) (?:i|we|you)|(?:i|we|you) (?:asked|said|told|did|mentioned))\b"
    r"|上次|上回|之前|以前|昨天|上周|上个月|刚才|已经|记得|照旧|一样|[说问做提]过",
    re.IGNORECASE,
)
_WRITTEN_TO = re.compile(r"\(([^()]*)\) \w")


def may_mislead(memory: Memory, goal: str, facts_shown: Sequence[Memory]) -> bool:
    """True of an episode that tells nothing new and changed nothing, or that asked for the same of something else."""
    if not memory.is_turn_of_a_run or _ABOUT_THE_PAST.search(goal):
        return False
    said, _, receipts = memory.text.partition(RECEIPTS)
    written_to = [name for call in _WRITTEN_TO.findall(receipts) for name in call.split(", ")]
    if any(
        name and re.search(rf"(?<![a-z\d]){re.escape(name.lower())}(?![a-z\d])", goal.lower()) for name in written_to
    ):
        return False
    if receipts and _is_same_request(said, goal, wrote=bool(written_to)):
        return True
    return not written_to and not _tells_more(said, facts_shown)


def _tells_more(message: str, facts_shown: Sequence[Memory]) -> bool:
    """Whether it has more than questions and facts that the prompt has anyway."""
    for known in (
        *(part.text for part in parts_of(message) if part.role == Role.QUESTION),
        *(f.text for f in facts_shown),
    ):
        message = message.replace(known, " ")
    return bool(key_terms(REMEMBER.sub(" ", message)))


def _is_same_request(earlier: str, goal: str, wrote: bool) -> bool:
    if _asks(earlier) != _asks(goal):
        return False
    if wrote and terms(earlier)[:1] == terms(goal)[:1]:  # The same verb.
        return True
    old, new = ({term for term in key_terms(text) if term.isalpha()} for text in (earlier, goal))
    return len(old & new) >= max(1, SAME_REQUEST * len(old))


def _asks(message: str) -> bool:
    return any(part.role == Role.QUESTION for part in parts_of(message))
