"""One turn of a constrained model: a few small questions that end in a call or an answer."""

from collections.abc import Sequence

from nodes.model.constrained.arguments import ArgumentCheck
from nodes.model.constrained.intent import classify, stored_intent
from nodes.model.constrained.progress import Progress
from nodes.model.constrained.questions import Ask, fields_of, question
from nodes.model.constrained.schemas import ANSWER, SENTENCE, one_of, record
from nodes.model.constrained.steps import NextStep
from nodes.model.conversation import Conversation
from nodes.model.grammar.requests import sets_a_condition
from provider.messages import Message, Reply, ToolSpec
from state.progress import progress_listener
from state.text.chinese import has_chinese
from tools.toolbox import Toolbox

LOOK_UP_MORE = "look up more"
LOOKUPS_TO_DECIDE = 2  # A small model that may always look further never decides.


def constrained_turn(conversation: Conversation, toolbox: Toolbox, tools: Sequence[ToolSpec], ask: Ask) -> Reply:
    if (intent := stored_intent(conversation)) is None:
        intent = classify(conversation, [tool.name for tool in tools], ask)
    progress = Progress(conversation, toolbox, intent)
    if not intent or progress.is_settled or (progress.was_corrected and not progress.untried):
        return _answer(progress, [], ask)
    messages = [conversation.messages(turn)[0].content for turn in conversation.window if turn.kind == "goal"]
    step = NextStep(tools, progress, ArgumentCheck(toolbox, messages))
    is_undecided = progress.changes and not any(map(progress.has_called, progress.changes))
    if is_undecided and sets_a_condition(progress.run.goal) and _is_ruled_out(progress, step, ask):
        return _answer(progress, step.exchange, ask)
    return step.ask(ask) or _answer(progress, step.exchange, ask)


def _is_ruled_out(progress: Progress, step: NextStep, ask: Ask) -> bool:
    """Whether the user's condition fails. The change is withheld until a lookup has shown that it holds."""
    verdict = LOOK_UP_MORE if not progress.outcomes else None
    if progress.outcomes and not step.offered.keys().isdisjoint(progress.changes):
        verdicts = one_of("yes", "no", *[LOOK_UP_MORE] * (len(progress.outcomes) < LOOKUPS_TO_DECIDE))
        asked = question("condition", progress.run)
        reply = ask([asked], record(needs=SENTENCE, found=SENTENCE, go_ahead=verdicts))
        step.exchange += [asked, reply.message]
        verdict = fields_of(reply).get("go_ahead")
    if verdict != "yes":
        step.withhold_changes()
        step.must_call = verdict == LOOK_UP_MORE
    return verdict == "no"


def _answer(progress: Progress, exchange: Sequence[Message], ask: Ask) -> Reply:
    """As plain text, so that it streams. A model that goes on writing JSON is held to one field of it."""
    run = progress.run
    is_unchanged = (progress.changes or progress.was_corrected) and not progress.has_changed
    changes = "Nothing was changed. Say so, and why. " if is_unchanged else ""
    language = "\n请用中文回答。" if has_chinese(run.goal) else ""
    tail = [
        *exchange,
        question("answer" if progress.intent or changes else "chat", run, changes=changes, language=language),
    ]
    reply = ask(tail, None, _as_text)
    if fields_of(reply).keys() & {"thought", "tool", "user_wants_to"}:
        progress_listener().retract()
        return ask(tail, record(**{ANSWER: {"type": "string"}}), _as_text)
    return reply


def _as_text(reply: Reply) -> Reply:
    answer = fields_of(reply).get(ANSWER)
    if not isinstance(answer, str) or not answer.strip():
        return reply
    progress_listener().retract()
    return reply.model_copy(update={"message": Message(role="assistant", content=answer)})
