"""Runs one case through the real graph, gate and ledger, in a sandbox."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from langsmith import tracing_context

from evals.fakes.stand_ins import StandInError, StandIns, read_state, start_sources
from evals.harness.case import Case, Expect, Step
from evals.harness.replies import Playback, replies_in
from evals.harness.sandbox import config_path, sandbox_settings
from evals.harness.steps import Steps
from evals.harness.stub_tools import StubTools
from evals.harness.transcript import TranscriptLine, transcript_of
from evals.live.conversation import Conversation
from evals.live.customer import CustomerError, CustomerOutageError
from evals.live.models import LiveModels
from evals.live.steps import LiveSteps
from evals.live.writes import writing_tools, wrong_writes
from evals.scoring.assertions import Observations, compare_tools, files_in, lacking, unmet
from evals.scoring.scores import ConversationRecord, TrialError
from evals.scripted import ScriptedEndpoint
from graphs.memory import MemoryService
from graphs.service import RunService
from ledger.tables.contents import Content
from state.config.desks import Desk, ToolPolicy
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.model import ModelSettings
from state.progress import ProgressListener, reporting_to
from state.report import Report
from state.runs import RunStatus
from tools.contract import Tool


class SimulatedSystem(Protocol):
    """A benchmark's own tools, in place of recorded results. It judges their end state itself."""

    def tool(self, name: str, policy: ToolPolicy, built_in: Tool[Any] | None) -> Tool[Any]: ...

    def unmet(self) -> Iterable[str]: ...


@dataclass
class CaseRun:
    """What happened when a case was run, and which expectations it missed."""

    unmet: list[str] = field(default_factory=list)  # Of the answer and the end state.
    wrong_calls: list[str] = field(default_factory=list)
    error: TrialError | None = None
    warnings: list[str] = field(default_factory=list)
    accuracies: list[float] = field(default_factory=list)
    transcript: list[TranscriptLine] = field(default_factory=list)
    conversation: ConversationRecord | None = None
    replies: list[dict[str, Any]] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    changed_files: dict[str, str] = field(default_factory=dict)
    report: Report | None = None
    steps: int = 0
    tokens: int = 0
    seconds: float = 0

    @property
    def problems(self) -> list[str]:
        return [self.error.message] if self.error else self.unmet + self.wrong_calls


def run_case(
    case: Case,
    real: Settings,
    endpoint: ScriptedEndpoint,
    live: LiveModels | None = None,
    system: SimulatedSystem | None = None,
) -> CaseRun:
    """Without `live`, it is a replay."""
    with TemporaryDirectory(prefix="deskhand-eval-", ignore_cleanup_errors=True) as root, _unobserved():
        try:
            with ExitStack() as stack:
                return _CaseRunner(case, real, Path(root).resolve(), endpoint, live, system, stack).run()
        except StandInError as error:
            return CaseRun(error=TrialError(source="stand_in", message=str(error)))
        except UsageError as error:
            message = msg("The case cannot be set up: {error}", error=error)
            return CaseRun(error=TrialError(source="case", message=message)) if live else CaseRun(unmet=[message])


@contextmanager
def _unobserved() -> Iterator[None]:
    with tracing_context(enabled=False), reporting_to(ProgressListener()):
        yield


def _fill_cache(case: Case, service: RunService) -> None:
    from tools.notes.llm.batches import answer_key

    settings = service.settings
    for model in filter(None, map(settings.model_for, settings.config.desks)):
        key = partial(answer_key, case.user, settings.config.notes.library, model)
        answers = case.cached_answers.items()
        service.ledger.contents.add_all(Content(key(each), case.user, "model", None, text) for each, text in answers)


class _Untraced(RunService):
    def _advance(self, run_id: str) -> None:
        with tracing_context(enabled=False):  # A sub-agent starts in an empty context.
            super()._advance(run_id)


class _CaseRunner:
    def __init__(
        self,
        case: Case,
        real: Settings,
        root: Path,
        endpoint: ScriptedEndpoint,
        live: LiveModels | None,
        system: SimulatedSystem | None,
        stack: ExitStack,
    ) -> None:
        self._case, self._real, self._live, self._system = case, real, live, system
        self._case_run = CaseRun()
        self._playback = Playback(endpoint, [] if live else case.replies, lambda it: self._steps.thread.filled(it))
        self._stand_ins = stack.enter_context(StandIns(config_path(root)))
        settings = sandbox_settings(case, real, root, self._model, self._stand_ins)
        self._files = settings.config_path.parent
        self._stub_tools = StubTools(case, self._files, lambda it: self._steps.thread.portable(it), live is not None)
        service = stack.enter_context(closing(_Untraced(settings, system.tool if system else self._stub_tools)))
        self._steps: Steps = (LiveSteps if live else Steps)(case, service, self._playback)
        self._conversation: Conversation | None = None
        for name, roles in case.roles.items():
            service.ledger.people.set_roles(name, roles)
        for fact in case.profile:
            MemoryService(settings, service.ledger, service.ledger.people.named(case.user)).add(fact)
        if case.cached_answers and not live:
            _fill_cache(case, service)
        start_sources(case, service)
        self._at_first = files_in(self._files, self._files)

    def _model(self, name: str, desk: Desk) -> ModelSettings | None:
        if self._live:
            return self._live.agent(name)
        if not (self._case.needs_model or self._case.layer == "tool"):
            return None
        window = desk.context_window or (None if self._case.config else self._real.config.endpoint.context_window)
        return self._playback.settings(name, **({"context_window": window} if window else {}))

    def run(self) -> CaseRun:
        case_run, steps, started = self._case_run, self._steps, time.monotonic()
        try:
            steps.take_all(self._take)
            self._converse()
            case_run.seconds = time.monotonic() - started - (case_run.conversation or ConversationRecord()).seconds
            self._judge()
        except CustomerOutageError as error:
            case_run.error = TrialError(source="endpoint", message=str(error))
        except CustomerError as error:
            case_run.error = TrialError(source="customer", message=str(error))
        if self._live and steps.endpoint_failure:
            case_run.error = TrialError(source="endpoint", message=steps.endpoint_failure)
        self._stand_ins.check()
        self._describe()
        return case_run

    def _converse(self) -> None:
        case = self._case
        if case.customer and self._live:
            self._conversation = Conversation(self._steps, case.customer, self._live.customer(case.desk))
            self._case_run.conversation = self._conversation.record
            try:
                self._conversation.hold()
            except CustomerError:
                raise
            except DeskhandError as error:
                self._case_run.unmet.append(msg("The conversation broke off: {error}", error=error))

    def _judge(self) -> None:
        case, case_run, last = self._case, self._case_run, self._steps.report
        self._check(self._steps.adapted(case.expect, is_last=True), "", since=0)
        case_run.unmet += self._system.unmet() if self._system else ()
        is_stated = case.customer or case.expect.status or case.steps[-1].expect.status
        faults = self._playback.problems()
        if last and not faults and last.status in (RunStatus.FAILED, RunStatus.STOPPED) and not is_stated:
            case_run.unmet.append(
                msg("The run {status} ({reason}): {answer}", status=last.status, reason=last.reason, answer=last.answer)
            )
        unrecorded = [msg("There is no recorded result for {call}", call=call) for call in self._stub_tools.unrecorded]
        case_run.unmet[:0] = [*dict.fromkeys(unrecorded), *faults]
        if self._conversation and case_run.unmet:
            self._conversation.check_customer()

    def _describe(self) -> None:
        case_run, thread, now = self._case_run, self._steps.thread, files_in(self._files, self._files)
        case_run.report = self._steps.report
        case_run.warnings = [
            msg("No result is recorded for {call}", call=call) for call in dict.fromkeys(self._stub_tools.unanswered)
        ]
        case_run.transcript, case_run.replies = transcript_of(thread), replies_in(thread)
        case_run.calls = [call.chain[0].options[0].tool for call in thread.calls]
        changed = (name for name, data in now.items() if self._at_first.get(name) != data and b"\0" not in data)
        case_run.changed_files = {name: now[name].decode(errors="replace") for name in changed}
        case_run.steps = sum(run.step for run in thread.runs)
        case_run.tokens = sum(run.usage.total_tokens for run in thread.asked) if self._case.needs_model else 0

    def _take(self, number: int, step: Step) -> bool:
        """False if the later steps make no sense."""
        label, before, refusal = msg("Step {number} of the case: ", number=number), len(self._steps.thread.calls), None
        try:
            self._steps.do(step)
        except DeskhandError as error:
            refusal = str(error)
        if step.refused:
            faults = lacking(msg("The refusal"), refusal, step.refused) if refusal else [msg("It was not refused.")]
            self._case_run.unmet += [label + fault for fault in faults]
        elif refusal:
            self._case_run.unmet.append(label + refusal)
            return False
        expect = self._steps.adapted(step.expect, is_last=number == len(self._case.steps))
        self._check(expect, label, since=0 if step.decides or step.undo else before)
        return True

    def _check(self, expect: Expect, label: str, since: int) -> None:
        case, case_run, steps, thread = self._case, self._case_run, self._steps, self._steps.thread
        answer = self._conversation.said_by("agent") if self._conversation else steps.answer
        calls, read = thread.calls[since:], partial(read_state, case, steps.service)
        observed = Observations(thread, calls, steps.report, self._files, self._at_first, answer, read)
        case_run.unmet += [label + fault for fault in unmet(expect, observed)]
        if expect.tools is None:
            return
        accuracy, faults = compare_tools(expect.tools, calls, thread, self._live is not None)
        if not case.customer:  # Its case lists only the writes.
            case_run.accuracies.append(accuracy)
        if not self._live:
            case_run.wrong_calls += [label + fault for fault in faults]
        elif not self._system:
            wrong = wrong_writes(expect, calls, thread, writing_tools(steps.service.settings), bool(case.customer))
            case_run.unmet += [label + fault for fault in wrong]
