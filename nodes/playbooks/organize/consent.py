"""The question that comes before a library's notes are first sent to a host."""

import re

from state.actions import Action, ActionStatus, Call
from state.i18n import msg
from tools.builtin.ask_user import AskUser
from tools.notes.findings import Offer

_YES = re.compile(r"(?i)\s*(?:$|(?:y|yes|ok|okay|sure)\b|是|好|可以|同意)")


def question_about(offer: Offer) -> Call:
    question = msg("May Deskhand send notes of this library to {host}?", host=offer.host)
    details = msg(
        "{notes:,} of your notes, about {tokens:,} tokens, would go to the model {model} at {host} with the names of "
        "your topic folders, for summaries, topics and merged drafts. Notes under notes.private in the config never "
        "do.\nReject it to organise without the model. The answer is kept for this library and host; to change it, "
        "run deskhand organize with --use-model or --no-use-model.",
        notes=offer.notes,
        tokens=offer.tokens,
        model=offer.model,
        host=offer.host,
    )
    return Call(tool=AskUser.name, args={"question": question, "details": details, "yes_or_no": True})


def is_about(action: Action, offer: Offer | None) -> bool:
    """To the letter, so that a yes to a model's own question never counts."""
    return offer is not None and action.kind == "question" and action.call.args == question_about(offer).args


def answer_to(question: Action) -> bool | None:
    """None if it expired or still waits. `approve --answer no` is a no."""
    if question.status == ActionStatus.DONE:
        return bool(_YES.match(question.remark))
    return False if question.status == ActionStatus.REJECTED else None
