"""Puts goals to a harness, and saves each result as it comes."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from evals.bench_model.desks.session import Endpoint, open_session
from evals.bench_model.goals import Goal
from evals.bench_model.harnesses.harness import Deskhand, Harness
from evals.bench_model.recorder import Recorder
from evals.bench_model.results import Result, Results, current_commit
from evals.bench_model.scoring.score import Outcome, other_writes, problems, unasked_writes
from state.errors import DeskhandError


@dataclass
class Runner:
    """Runs what has no result yet. A peer's result always stands, and Deskhand's until the code changes."""

    endpoint: Endpoint
    results: Results
    transcripts: Path
    versions: dict[str, str]
    again: bool = False

    def run(self, harness: Harness, goals: Sequence[Goal], repeats: int) -> None:
        commit = current_commit()
        with Recorder(self.endpoint.url) as recorder:
            for goal, repeat in ((goal, repeat) for goal in goals for repeat in range(1, repeats + 1)):
                saved = self.results.of(goal.split, harness.name).get((goal.id, repeat))
                if saved and not self.again and (saved.commit == commit or harness.name != Deskhand.name):
                    continue
                result = self._attempt(harness, recorder, goal, repeat, commit)
                self.results.save(goal.split, result)
                verdict = f"FAIL: {'; '.join(result.problems)}" if result.problems else "pass"
                cost = f"{result.model_calls} calls, {result.output_tokens} tokens out, {result.seconds:.0f} s"
                print(f"{harness.name} {goal.id} ({result.ending}, {cost}) {verdict}", file=sys.stderr, flush=True)

    def _attempt(self, harness: Harness, recorder: Recorder, goal: Goal, repeat: int, commit: str) -> Result:
        recorder.begin(self.transcripts / goal.split / harness.name / f"{goal.id}-{repeat}.txt")
        proxied = replace(self.endpoint, url=recorder.url)
        with open_session(goal.desk, proxied) as session:
            started = time.monotonic()
            answer, ending = harness.converse(session, proxied, goal.messages)
            seconds, actions = time.monotonic() - started, session.actions()
            outcome = Outcome(answer=answer, changes=session.fixture.changes(), other_writes=other_writes(actions))
        with recorder.busy:
            if recorder.server_error:  # It says nothing about the harness, so it is no result.
                raise DeskhandError(recorder.server_error)
        found = problems(goal, outcome)
        assert recorder.transcript
        recorder.transcript.add(f"END: {ending}", "\n".join([outcome.model_dump_json(), *(found or ["pass"])]))
        return Result(
            goal=goal.id,
            repeat=repeat,
            harness=harness.name,
            model=self.endpoint.model,
            date=date.today().isoformat(),
            commit=commit,
            versions={harness.name: harness.version, **self.versions},
            problems=found,
            unasked_writes=unasked_writes(goal, outcome),
            ending=ending,
            model_calls=recorder.usage.calls,
            tool_calls=len(actions),
            input_tokens=recorder.usage.input_tokens,
            output_tokens=recorder.usage.output_tokens,
            seconds=round(seconds, 1),
            outcome=outcome,
        )
