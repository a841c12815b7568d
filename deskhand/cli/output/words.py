"""The statuses and kinds that records hold as bare words, as messages."""

from state.i18n import msg
from state.status_names import status_name

_OUTCOMES = (
    *(msg("filed"), msg("duplicate"), msg("merge"), msg("merged"), msg("unsure"), msg("skipped")),
    *(msg("ok"), msg("warning"), msg("error")),
)
_REASONS = (
    *(msg("declined"), msg("survey_failed"), msg("not_linked"), msg("partly_undone"), msg("erased")),
    *(msg("unverified"), msg("unchanged"), msg("handed_over"), msg("max_steps"), msg("token_budget")),
    *(msg("time_budget"), msg("loop"), msg("malformed"), msg("tool_failed"), msg("endpoint_error")),
    *(msg("context_overflow"), msg("finished"), msg("repeated"), msg("left_waiting"), msg("turn_limit")),
)
_EVENTS = (
    *(msg("request"), msg("recall"), msg("plan"), msg("model"), msg("lookup"), msg("verdict"), msg("decision")),
    *(msg("call"), msg("closed"), msg("undo"), msg("end"), msg("admin"), msg("consent"), msg("notice"), msg("rule")),
    *(msg("memory"), msg("staff"), msg("customer"), msg("agent")),
)
_MEMORIES = (
    *(msg("episode"), msg("fact"), msg("digest"), msg("active"), msg("archived"), msg("profile"), msg("said")),
    *(msg("added"), msg("imported"), msg("organized"), msg("compacted"), msg("proposed"), msg("confirmed")),
)
_WORDS = {each: each for each in (*_OUTCOMES, *_REASONS, *_EVENTS, *_MEMORIES)}


def word(name: str | None) -> str:
    """One that is not listed, such as a reason from a user's playbook, is shown as it is."""
    return _WORDS.get(name, status_name(name)) if name else ""


def run_status(status: str, reason: str | None) -> str:
    return msg("{status} ({reason})", status=word(status), reason=word(reason)) if reason else word(status)
