"""Checks an answer against the thread's receipts."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nodes.model.conversation import assemble
from nodes.model.grounding.invented import invented_values
from nodes.model.stop_conditions import seconds_left, spent_budget
from nodes.model.stored_messages import encode
from provider.errors import ProviderError
from provider.messages import Message, Reply, estimate_tokens
from state.actions import ActionStatus
from state.i18n import msg
from state.text.chinese import in_language_of
from tools.execution.model_trace import CLAIMS, ModelCall
from tools.toolbox import Toolbox

if TYPE_CHECKING:
    from nodes.model.grounding.question import Question


def unverified_claims(answer: str, toolbox: Toolbox, prefix: Sequence[Message] = ()) -> list[str]:
    """A question to the model follows `prefix`, so that a server with one cache slot keeps that much."""
    return list(dict.fromkeys(_claimed_actions(answer, toolbox, prefix) + invented_values(answer, toolbox)))


def unkept_promise(answer: str, toolbox: Toolbox) -> str | None:
    """The sentence in which an answer says that it is about to act. A call that waits for a yes will keep it."""
    from nodes.model.grammar.promises import promise_in
    from nodes.model.grounding.receipts import tool_verbs, write_verbs
    from nodes.model.grounding.unchanged import has_changed_anything

    context = toolbox.context
    if context.run.dry_run or not (verbs := tool_verbs(toolbox)):
        return None
    if not (promise := promise_in(answer, verbs, write_verbs(toolbox), has_changed_anything(toolbox))):
        return None
    return None if context.ledger.actions.writes_about(None, context.run.thread, ActionStatus.WAITING) else promise


def _claimed_actions(answer: str, toolbox: Toolbox, prefix: Sequence[Message]) -> list[str]:
    from nodes.model.grounding.claims import claims_in, unbacked, verdicts_on
    from nodes.model.grounding.question import settle
    from nodes.model.grounding.receipts import evidence_of

    if not any(claims_in(answer)):
        return []
    evidence = evidence_of(toolbox)
    return unbacked(settle(verdicts_on(answer, evidence), evidence, lambda question: _ask(question, toolbox, prefix)))


def _ask(question: "Question", toolbox: Toolbox, prefix: Sequence[Message]) -> Reply | None:
    """One try, on record like any call of the model. None if it fails, or the run has nothing left to spend."""
    from provider.chat import Chat

    context, messages = toolbox.context, assemble([prefix, [question.message]])
    ledger, settings = context.ledger, context.settings
    run = ledger.runs.get(context.run.id)  # The toolbox's is as it was at the start.
    if run.reason or spent_budget(ledger, run, settings, estimate_tokens(messages)):
        return None
    model = settings.required_model(run.desk).model_copy(update={"max_retries": 0, "tool_calling": "native"})
    stored = [ledger.contents.add_once(encode(prefix), run.user)] if prefix else []
    # It quotes the answer, so forgetting must take it for the model's text.
    stored.append(ledger.contents.add(encode([question.message]), run.user, "model", run.id))
    trace = ModelCall(ledger, run, run.step + 1, model.model, stored, ledger.contents.add_once("[]", run.user))
    seconds = seconds_left(ledger, run, settings)
    deadline = None if seconds is None else time.monotonic() + seconds
    try:
        reply = Chat(model).complete(messages, schema=question.schema, quiet=True, deadline=deadline)
    except ProviderError as error:
        trace.record_failure(error, purpose=CLAIMS)
        return None
    trace.record(reply.usage, reply.model_dump_json(exclude={"usage"}, exclude_defaults=True), purpose=CLAIMS)
    return reply


def with_warning(answer: str, claims: list[str]) -> str:
    if not claims:
        return answer
    warning = msg(
        "[Unverified: Deskhand has no receipt for this, so do not rely on it: {claims}]", claims=" ".join(claims)
    )
    return f"{answer}\n\n{in_language_of(claims[0], warning)}"
