"""Replaces cases' snapshots with what they do now. What they expect is never changed."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from evals.harness.case import Case, RecordedReply
from evals.harness.case_files import lineage, read_written
from evals.harness.run_case import run_case
from evals.harness.sandbox import config_of
from evals.harness.snapshots import first_drift, read_snapshot, write_snapshot
from evals.live.models import LiveModels
from evals.scripted import ScriptedEndpoint
from nodes.services import Services
from state.config.edit import editing_config
from state.config.settings import Settings
from state.i18n import LocalizableStr, msg
from state.progress import progress_listener
from state.runs import Run
from tools.schemas import compact


class SnapshotUpdate(BaseModel):
    """The cases whose snapshots changed, stayed the same, or were left because they fail."""

    changed: list[str] = []
    unchanged: list[str] = []
    failing: dict[str, list[LocalizableStr]] = {}


def accept(cases: Sequence[Case], settings: Settings, live: bool = False) -> SnapshotUpdate:
    """With `live`, the model runs each case first, and its replies are kept if the case passes."""
    accepted, models = SnapshotUpdate(), LiveModels(settings)
    runnable = [
        case for case in cases if case.layer == "replay" or (live and case.layer == "live" and not case.customer)
    ]
    with ScriptedEndpoint() as endpoint:
        for done, case in enumerate(runnable):
            progress_listener().progress(case.name, done, len(runnable))
            anew = live and case.needs_model and bool(models.agent(case.desk))
            case_run = run_case(case, settings, endpoint, models if anew else None)
            if anew and not case_run.problems:
                # A replay is held to the exact calls, so one that took another right way cannot be kept.
                replies = [RecordedReply.model_validate(each) for each in case_run.replies]
                replayed = run_case(case.model_copy(update={"replies": replies}), settings, endpoint)
                if not replayed.problems:
                    with editing_config(case.path) as written:
                        written["replies"] = case_run.replies
                else:
                    replayed.unmet.insert(0, msg("It passes live, but not by the calls that its replay expects."))
                case_run = replayed
            recorded = read_snapshot(case)
            if problems := case_run.problems:
                accepted.failing[case.name] = problems
            elif recorded is None or first_drift(recorded, case_run.transcript):
                write_snapshot(case, case_run.transcript)
                accepted.changed.append(case.name)
            else:
                accepted.unchanged.append(case.name)
    return accepted


def reload_tools(cases: Sequence[Case], settings: Settings) -> None:
    """Rewrites each case's `tools` from the desk's sources. It loads them, and calls no tool."""
    seen: set[Path] = set()
    with TemporaryDirectory(prefix="deskhand-eval-", ignore_cleanup_errors=True) as home:
        for case in (case for case in cases if case.tools):
            files = [file for file in lineage(case.path) if file not in seen]
            seen.update(files)
            if files := [file for file in files if read_written(file).get("tools")]:
                path = case.config or settings.config_path
                _reload(files, case, Settings(Path(home), path, config_of(case, settings)))


def _reload(files: list[Path], case: Case, settings: Settings) -> None:
    run = Run.unrecorded(case.user, case.desk)
    tools = {name: entry.tool for name, entry in Services(settings).toolbox(run).entries.items()}
    shapes = {name: {"description": t.description, "parameters": compact(t.parameters())} for name, t in tools.items()}
    for file in files:
        old = read_written(file)["tools"]
        if (new := {name: shapes.get(name, shape) for name, shape in old.items()}) != old:
            with editing_config(file) as written:
                written["tools"] = new
