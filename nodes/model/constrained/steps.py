"""Asks a constrained model for its next call, among the tools that can be of use, until code accepts one."""

from collections.abc import Sequence

from nodes.model.constrained.arguments import ArgumentCheck
from nodes.model.constrained.progress import Progress
from nodes.model.constrained.questions import Ask, fields_of, prompt, question
from nodes.model.constrained.schemas import ANSWER, step_schema
from provider.messages import Json, Message, Reply, ToolCall, ToolSpec, new_call_id
from state.text.tokenizer import terms

MOST_TRIES = 4


class NextStep:
    """One step's questions. `exchange` collects them with their replies, for the answer to follow on from."""

    def __init__(self, tools: Sequence[ToolSpec], progress: Progress, check: ArgumentCheck) -> None:
        self._progress, self._check = progress, check
        self.exchange: list[Message] = []
        self.offered = {tool.name: tool for tool in tools if progress.may_call(tool)}
        untried = self._untried_reads()
        missing = {name: check.missing_id(tool, untried, not progress.outcomes) for name, tool in self.offered.items()}
        self._missing_ids = {} if all(missing.values()) else {name: each for name, each in missing.items() if each}
        self.offered = {name: tool for name, tool in self.offered.items() if name not in self._missing_ids}
        if self._needs_no_lookup():
            self.offered = {name: self.offered[name] for name in progress.changes}
        # With a change on offer, the right step may be to ask the user for what it lacks.
        self.must_call = not progress.has_results and self.offered.keys().isdisjoint(progress.changes)
        self._was_reminded = self._has_invented_words = False

    def ask(self, ask: Ask) -> Reply | None:
        """A reply with a call, or None if it is time to answer."""
        for _ in range(MOST_TRIES):
            if not self.offered:
                break
            self.exchange.append(self._question())
            reply = ask(self.exchange, step_schema(self.offered.values(), not self.must_call), self._read)
            if reply.message.calls:
                return reply
        return None

    def _needs_no_lookup(self) -> bool:
        """A change that requires no argument works from the user's own words. Shown a list, a model picks too few."""
        progress = self._progress
        if progress.outcomes or progress.is_conditional or len(progress.intent) != 1 or not progress.changes:
            return False
        tool = self.offered.get(progress.changes[0])
        return tool is not None and not tool.parameters.get("required")

    def _question(self) -> Message:
        run = self._progress.run
        advice = [
            prompt("blocked", tool=name, argument=self._missing_ids[name])
            if name in self._missing_ids
            else prompt("intended", tool=name)
            for name in self._progress.untried
            if name in self._missing_ids or name in self.offered
        ]
        advice += [] if self._progress.untried or self.must_call else [prompt("enough")]
        calls = [f"{name}({', '.join(tool.parameters.get('required', ()))})" for name, tool in self.offered.items()]
        return question(
            "step",
            run,
            advice="".join(f"{line}\n" for line in advice),
            tools=", ".join(calls + [ANSWER] * (not self.must_call)),
        )

    def _read(self, reply: Reply) -> Reply:
        step = fields_of(reply)
        name, arguments = str(step.get("tool")), step.get("arguments") or {}
        if name == ANSWER:
            self._on_answer(reply)
        elif name not in self.offered or not isinstance(arguments, dict):
            self._send_back(reply, reply.problem or prompt("malformed"))
        else:
            arguments = self._check.without_invented_filters(self.offered[name], arguments)
            if self._accepts(reply, self.offered[name], arguments):
                call = ToolCall(id=new_call_id(), name=name, arguments=arguments)
                message = Message(role="assistant", content=str(step.get("thought", "")), calls=[call])
                return reply.model_copy(update={"message": message})
        return reply

    def _on_answer(self, reply: Reply) -> None:
        progress = self._progress
        if progress.has_failure:  # It may have guessed a name that a search would find.
            searches = (tool.name for tool in self._untried_reads() if "search" in terms(tool.name))
            undone = [] if any(map(progress.has_called, progress.changes)) else list(searches)
        else:
            undone = [tool for tool in progress.untried if tool in self.offered]
        if undone and not self._was_reminded:
            self._was_reminded = True
            self._send_back(reply, prompt("undone", tools=" or ".join(undone)))
        else:
            self.exchange.append(reply.message)
            self.offered = {}

    def _accepts(self, reply: Reply, tool: ToolSpec, arguments: Json) -> bool:
        """Otherwise the call is sent back, or the steps are given up."""
        progress = self._progress
        is_intended_read = tool.name in progress.intent and tool.name not in progress.changes
        invented = not progress.has_called(tool.name) and self._check.invented_words(
            tool, arguments, self._has_invented_words
        )
        if progress.has_made(tool.name, arguments):
            del self.offered[tool.name]
            if progress.untried or progress.last_found_nothing:
                self._send_back(reply, prompt("repeated"))
            else:
                self._give_up()
        elif invented and not self._has_invented_words:
            self._has_invented_words = True
            self._send_back(reply, prompt("invented", text=invented))
        elif invented and not (self.must_call or is_intended_read):
            self._give_up()
        elif objection := self._check.objection(tool, arguments, self._untried_reads()):
            kept = objection.lookups or self.offered.keys() - (set() if objection.may_retry else {tool.name})
            self.offered = {name: each for name, each in self.offered.items() if name in kept}
            self.must_call = bool(objection.lookups)
            self._send_back(reply, objection.text)
        else:
            return True
        return False

    def _untried_reads(self) -> list[ToolSpec]:
        reads = (tool for name, tool in self.offered.items() if name not in self._progress.changes)
        return [tool for tool in reads if not self._progress.has_called(tool.name)]

    def _send_back(self, reply: Reply, objection: str) -> None:
        self.exchange += [reply.message, Message(role="user", content=objection)]

    def _give_up(self) -> None:
        self.exchange.pop()
        self.offered = {}
