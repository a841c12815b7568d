"""Withholds a change that the user made conditional, until the model has found that the condition holds."""

from nodes.model.constrained.progress import Progress
from nodes.model.constrained.questions import Ask, fields_of, question
from nodes.model.constrained.schemas import SENTENCE, one_of, record
from nodes.model.constrained.steps import NextStep
from nodes.model.grammar.requests import condition_in
from state.text.tokenizer import terms
from tools.builtin.read_result import ReadResult, text_of

LOOK_UP_MORE = "look up more"
LONGEST_REPEATED = 600  # Characters.
LOOKUPS_TO_DECIDE = 2  # A small model that may always look further never decides.


def is_ruled_out(progress: Progress, step: NextStep, ask: Ask) -> bool:
    """Whether the condition fails for every change that is left."""
    undecided = [tool for tool in progress.changes if not progress.has_called(tool)]
    can_look = not step.offered.keys() <= {*progress.changes, ReadResult.name}
    if not undecided or not (can_look or progress.has_results):
        return False
    if can_look and not progress.outcomes:
        verdicts = dict.fromkeys(undecided, LOOK_UP_MORE)
    else:
        may_look = can_look and len(progress.outcomes) < LOOKUPS_TO_DECIDE
        verdicts = {tool: _verdict(tool, progress, step, may_look, ask) for tool in undecided if tool in step.offered}
    for tool in (tool for tool, verdict in verdicts.items() if verdict != "yes"):
        step.offered.pop(tool, None)
    step.must_call = LOOK_UP_MORE in verdicts.values()
    return all(verdicts.get(tool) == "no" for tool in undecided)


def _verdict(tool: str, progress: Progress, step: NextStep, may_look: bool, ask: Ask) -> str:
    which = f" for {tool}" if len(progress.changes) > 1 else ""
    step.exchange.append(question("condition", progress.run, which=which, result=_reminder(progress)))
    verdicts = one_of("yes", "no", *[LOOK_UP_MORE] * may_look)
    reply = ask(step.exchange, record(needs=SENTENCE, found=SENTENCE, go_ahead=verdicts))
    step.exchange.append(reply.message)
    return str(fields_of(reply).get("go_ahead"))


def _reminder(progress: Progress) -> str:
    """The result that bears most on the condition, unless it is the last. A small model overlooks the others."""
    words = set(terms(condition_in(progress.run.goal)))
    latest_first = [text_of(each.action) for each in reversed(progress.outcomes)]
    best = max(latest_first, key=lambda text: len(words.intersection(terms(text))), default="")
    return f"Result: {best}\n" if best and best != latest_first[0] and len(best) <= LONGEST_REPEATED else ""
