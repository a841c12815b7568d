"""What a case expects of a run's calls and answer: only what any correct model would repeat."""

import re
from itertools import takewhile

from evals.harness.case import ANY
from evals.harness.thread import ThreadRecord
from evals.live.free_text import FreeText
from evals.live.values import plain, text_in, without_defaults
from evals.live.wording import facts_in, topic_words
from evals.record.case_parts import Written, names_in, offered_tools, without_blanks
from nodes.model.outcomes import Outcome
from state.actions import Action, ActionStatus
from state.runs import Run
from tools.builtin.read_result import text_of
from tools.policy.provenance import find_value

MOST_WORDS = 4
_FIGURE = re.compile(r"[A-Za-z-]*\d(?:[A-Za-z0-9]|[.:-](?=[A-Za-z0-9])|,(?=\d{3}(?!\d)))+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|(?:19|20)\d\d")


class Expectations:
    """Writes the expectations of one thread's case."""

    def __init__(self, thread: ThreadRecord) -> None:
        self._thread = thread
        self._shapes = offered_tools(thread)
        answers = (each.remark for each in thread.actions.values() if each.kind == "question")
        self._said = [*(run.goal for run in thread.asked), *answers]

    def of_call(self, call: Outcome) -> Written | str:
        proposed, status = call.chain[0], call.action.status
        is_external_write = proposed.writes and not (proposed.scope or proposed.internal)
        details = self._of_write(proposed) if is_external_write else {"args": names_in(proposed)}
        details = without_blanks(details | {"outcome": status != ActionStatus.DONE and str(status)})
        return {"tool": proposed.options[0].tool, **details} if details else proposed.call.tool

    def _of_write(self, action: Action) -> Written:
        tool, said = action.options[0].tool, "\n".join(self._said)
        schema = self._shapes.get(tool, {}).get("parameters", {})
        earlier = takewhile(lambda each: each.id != action.id, self._thread.actions.values())
        free_text = FreeText(self._said, (each.result.data for each in earlier if each.result and not each.writes))
        args = without_defaults(action.options[0].args, schema)
        fixed = {key: each for key, each in free_text.masked(args, schema, writes=True).items() if each != ANY}
        texts, others = list(free_text.texts(args, schema)), text_in(fixed)
        given = set(facts_in(said)) - set(facts_in(others))
        topic = topic_words(tool, texts, said, others)
        facts = [fact for fact in facts_in("\n".join(text for _, text in texts)) if fact in given]
        return {"args": fixed, "mentions": [topic] if topic else [], "facts": facts}

    def of_answer(self, run: Run, answer: str) -> list[list[str]]:
        """One of the ids and figures that it took from a result. A run that wrote is judged by its writes."""
        actions = self._thread.actions.values()
        family = {each.id for each in self._thread.runs if run.id in (each.id, each.top_run)}
        if any(each.writes and each.kind != "invalid" and each.run in family for each in actions):
            return []
        results, said = plain(" ".join(map(text_of, actions))), plain("\n".join(self._said))
        figures = [
            each
            for each in dict.fromkeys(_FIGURE.findall(answer))
            if find_value(results, plain(each)) and not find_value(said, plain(each))
            if self._thread.portable(each) == each and not _DATE.fullmatch(each)  # A date has many spellings.
        ]
        return [figures[:MOST_WORDS]] if figures else []
