"""Sends cases to a LangSmith dataset, and results to an experiment on it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4, uuid5

from langsmith import Client
from langsmith.run_trees import RunTree
from langsmith.utils import LangSmithError
from pydantic import BaseModel

from evals.harness.case import Case
from evals.scoring.scores import CRITERIA, CaseResult, Results, Trial
from state.config.secrets import protect, redact
from state.errors import DeskhandError, UsageError
from state.i18n import msg


class LangSmithUpload(BaseModel):
    """What was sent to LangSmith."""

    dataset: str
    examples: int
    experiment: str | None = None


def check_key() -> None:
    if not protect(os.environ.get("LANGSMITH_API_KEY", "").strip()):
        raise UsageError(msg("Sending to LangSmith needs a key. Set LANGSMITH_API_KEY."))


@contextmanager
def _client() -> Iterator[Client]:
    check_key()
    try:
        yield Client(auto_batch_tracing=False)  # In the background, a failure would only be logged.
    except LangSmithError as error:
        raise DeskhandError(msg("LangSmith did not take it: {cause}", cause=redact(str(error)))) from None


def send(dataset: str, cases: Sequence[Case], results: Results | None = None) -> LangSmithUpload:
    """A case that is there already is updated. Fixtures and recorded results are not sent."""
    with _client() as client:
        exists = client.has_dataset(dataset_name=dataset)
        found = client.read_dataset(dataset_name=dataset) if exists else client.create_dataset(dataset)
        there = {example.id for example in client.list_examples(dataset_id=found.id)}
        examples = {uuid5(found.id, case.name): _example(case) for case in cases}
        if new := [{"id": key, **example} for key, example in examples.items() if key not in there]:
            for example in new:
                example["reference_outputs"] = example.pop("outputs")
            client.create_examples(dataset_id=found.id, examples=new)
        if old := [{"id": key, **example} for key, example in examples.items() if key in there]:
            client.update_examples(dataset_id=found.id, updates=old)
        experiment = _experiment(client, found.id, results) if results else None
    return LangSmithUpload(dataset=dataset, examples=len(examples), experiment=experiment)


def _example(case: Case) -> dict[str, Any]:
    written = case.model_dump(mode="json", exclude_unset=True)
    customer = {"customer": written["customer"]} if case.customer else {}
    return {
        "inputs": {"desk": case.desk, "steps": written.get("steps", []), **customer},
        "outputs": written.get("expect", {}),
        "metadata": {"case": case.name, "about": case.about, "origin": case.origin, "layer": case.layer},
    }


def _experiment(client: Client, dataset: UUID, results: Results) -> str:
    name = f"deskhand-{results.mode}-{uuid4().hex[:8]}"
    details = results.model_dump(mode="json", include={"mode", "models", "scores"})
    project = client.create_project(name, reference_dataset_id=dataset, metadata=details)
    for case in results.cases:
        for trial in case.judged:
            _send_trial(client, project.id, name, uuid5(dataset, case.name), case, trial)
    client.update_project(project.id, end_time=datetime.now(UTC), metadata=details)
    return name


def _send_trial(client: Client, project: UUID, name: str, example: UUID, case: CaseResult, trial: Trial) -> None:
    place = RunTree(name=case.name, start_time=trial.started, ls_client=client)  # It makes the ids that the API wants.
    client.create_run(
        case.name,
        {"case": case.name},
        "chain",
        project_name=name,
        id=place.id,
        trace_id=place.trace_id,
        dotted_order=place.dotted_order,
        start_time=trial.started,
        end_time=trial.ended,
        outputs=trial.model_dump(mode="json", include={"answer", "calls", "problems", "tokens"}),
        reference_example_id=example,
    )
    marks = trial.model_dump(include={"passed", "completed", "tool_accuracy", "steps"})
    marks |= trial.judge.model_dump(include=set(CRITERIA)) if trial.judge else {}
    where: dict[str, Any] = {"trace_id": place.id, "session_id": project, "start_time": trial.started}
    for key, score in marks.items():
        if score is not None:
            client.create_feedback(place.id, key, score=score, **where)
