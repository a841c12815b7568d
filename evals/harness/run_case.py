"""Runs one case through the real graph, gate and ledger, in a sandbox."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langsmith import tracing_context

from evals.harness.case import Case, CaseCall, Expect, RecordedReply, Step, holds
from evals.harness.replies import Playback, replies_in
from evals.harness.sandbox import sandbox_settings
from evals.harness.stub_tools import StubTools
from evals.harness.thread import ThreadRecord
from evals.harness.transcript import TranscriptLine, transcript_of
from evals.scoring.assertions import Observations, compare_tools, files_in, lacking, unmet
from evals.scripted import ScriptedEndpoint
from graphs.memory import MemoryService
from graphs.service import RunService
from nodes.playbooks.registry import checked_job
from provider.messages import compact_json
from state.actions import Decision
from state.config.desks import Desk
from state.config.endpoints import resolve_model
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.model import ModelSettings
from state.progress import ProgressListener, reporting_to
from state.report import Report
from state.runs import Person, Request, RunStatus

THREAD = "eval"


@dataclass
class CaseRun:
    """What happened when a case was run, and which expectations it missed."""

    unmet: list[str] = field(default_factory=list)  # Of the answer and the end state.
    wrong_calls: list[str] = field(default_factory=list)
    accuracies: list[float] = field(default_factory=list)
    transcript: list[TranscriptLine] = field(default_factory=list)
    replies: list[dict[str, Any]] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    changed_files: dict[str, str] = field(default_factory=dict)
    report: Report | None = None
    steps: int = 0
    tokens: int = 0


def live_model(real: Settings, desk: str) -> ModelSettings | None:
    """Always one that the user configured: a case cannot name an endpoint."""
    return resolve_model(real.config.endpoint, real.config.desks.get(desk, Desk()), str(real.config_path))


def run_case(case: Case, real: Settings, endpoint: ScriptedEndpoint, live: bool = False) -> CaseRun:
    with TemporaryDirectory(prefix="deskhand-eval-", ignore_cleanup_errors=True) as root, _unobserved():
        try:
            with closing(_CaseRunner(case, real, Path(root).resolve(), endpoint, live)) as runner:
                return runner.run()
        except UsageError as error:
            return CaseRun(unmet=[f"The case cannot be set up: {error}"])


@contextmanager
def _unobserved() -> Iterator[None]:
    with tracing_context(enabled=False), reporting_to(ProgressListener()):
        yield


class _Untraced(RunService):
    def _advance(self, run_id: str) -> None:
        with tracing_context(enabled=False):  # A sub-agent starts in an empty context.
            super()._advance(run_id)


class _CaseRunner:
    def __init__(self, case: Case, real: Settings, root: Path, endpoint: ScriptedEndpoint, live: bool) -> None:
        self._case, self._real, self._live = case, real, live
        self._playback = Playback(endpoint, [] if live else case.replies, lambda value: self._thread.filled(value))
        settings = sandbox_settings(case, real, root, self._model)
        self._files = settings.config_path.parent
        self._case_run = CaseRun()
        self._stub_tools = StubTools(case, self._files, lambda value: self._thread.portable(value))
        self._at_first = files_in(self._files, self._files)
        self._service = _Untraced(settings, self._stub_tools)
        self._ledger = self._service.ledger
        self._held: list[str] = []
        for name, roles in case.roles.items():
            self._ledger.people.set_roles(name, roles)
        for fact in case.profile:
            MemoryService(settings, self._ledger, self._ledger.people.named(case.user)).add(fact)

    def close(self) -> None:
        self._service.close()

    @property
    def _thread(self) -> ThreadRecord:
        return ThreadRecord.whole(self._ledger)

    def _model(self, name: str, desk: Desk) -> ModelSettings | None:
        if self._live:
            return live_model(self._real, name)
        if not (self._case.needs_model or self._case.layer == "tool"):
            return None
        window = desk.context_window or (None if self._case.config else self._real.config.endpoint.context_window)
        return self._playback.settings(name, **({"context_window": window} if window else {}))

    def run(self) -> CaseRun:
        case_run = self._case_run
        for number, step in enumerate(self._case.steps, 1):
            if not self._take(step, f"Step {number} of the case: "):
                break
        self._check(self._case.expect, "", since=0)
        last = case_run.report
        stated = self._case.expect.status or self._case.steps[-1].expect.status
        faults = self._playback.problems()
        if last and not faults and last.status in (RunStatus.FAILED, RunStatus.STOPPED) and not stated:
            case_run.unmet.append(f"The run {last.status} ({last.reason}): {last.answer}")
        unrecorded = [f"There is no recorded result for {call}" for call in self._stub_tools.unrecorded]
        case_run.unmet[:0] = [*dict.fromkeys(unrecorded), *faults]
        thread, now = self._thread, files_in(self._files, self._files)
        case_run.transcript, case_run.replies = transcript_of(thread), replies_in(thread)
        case_run.calls = [call.chain[0].options[0].tool for call in thread.calls]
        changed = (name for name, data in now.items() if self._at_first.get(name) != data)
        case_run.changed_files = {name: now[name].decode(errors="replace") for name in changed}
        case_run.steps = sum(run.step for run in thread.runs)
        case_run.tokens = sum(run.usage.total_tokens for run in thread.asked) if self._case.needs_model else 0
        return case_run

    def _take(self, step: Step, label: str) -> bool:
        """False if the later steps make no sense."""
        before, refusal = len(self._thread.calls), None
        try:
            self._do(step, self._ledger.people.named(step.user or self._case.user))
        except DeskhandError as error:
            refusal = str(error)
        if step.refused:
            faults = lacking("The refusal", refusal, step.refused) if refusal else ["It was not refused."]
            self._case_run.unmet += [label + fault for fault in faults]
        elif refusal:
            self._case_run.unmet.append(label + refusal)
            return False
        self._check(step.expect, label, since=0 if step.approve or step.reject or step.undo else before)
        return True

    def _check(self, expect: Expect, label: str, since: int) -> None:
        case_run, thread = self._case_run, self._thread
        observed = Observations(thread, thread.calls[since:], case_run.report, self._files, self._at_first)
        case_run.unmet += [label + fault for fault in unmet(expect, observed)]
        if expect.tools is not None:
            accuracy, faults = compare_tools(expect.tools, observed.calls, thread)
            case_run.accuracies.append(accuracy)
            case_run.wrong_calls += [label + fault for fault in faults]

    def _do(self, step: Step, person: Person) -> None:
        service, case_run = self._service, self._case_run
        if step.approve or step.reject:
            self._held += [action.run for action in service.decisions.record(person, [self._decision(step)])]
            if not step.hold:
                case_run.report = [service.carry_on(run) for run in dict.fromkeys(self._held)][-1]
                self._held.clear()
        elif step.undo:
            service.undo(person, self._run(step.undo))
            case_run.report = service.report(person, self._run(step.undo))
        elif step.resume:
            case_run.report = service.resume(person, self._run(step.resume))
        else:
            case_run.report = service.start(person, self._request(step), THREAD)

    def _request(self, step: Step) -> Request:
        desk, goal = step.desk or self._case.desk, step.say or ""
        if step.job is not None:
            return Request(desk=desk, job=checked_job(step.job), dry_run=step.dry_run)
        if step.call:
            self._playback.left.append(RecordedReply(calls=[CaseCall(tool=step.call, args=step.args)]))
            self._playback.afterwards = RecordedReply(says="That is all.")
            goal = goal or f"Call {step.call} with {compact_json(step.args)}"
        return Request(desk=desk, goal=self._thread.filled(goal), dry_run=step.dry_run)

    def _decision(self, step: Step) -> Decision:
        tool, args, waiting = (
            step.approve or step.reject,
            self._thread.filled(step.args),
            self._ledger.actions.waiting(),
        )
        for action in waiting:
            if action.call.tool == tool and holds(args, action.call.args):
                details = step.model_dump(include={"choose", "edit", "message", "keep_both"})
                return Decision(action=action.id, approve=bool(step.approve), **details)
        others = ", ".join(action.call.tool for action in waiting) or "nothing"
        raise DeskhandError(f"No {tool} {compact_json(args)} waits for a decision. What waits: {others}.")

    def _run(self, number: int) -> str:
        runs = self._thread.asked
        if number > len(runs):
            raise DeskhandError(f"There is no run {number}. So far there are {len(runs)}.")
        return runs[number - 1].id
