"""Writes a thread down as a case."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evals.harness.replies import is_judgement, replies_in
from evals.harness.stub_tools import is_confined, works_on_notes
from evals.harness.thread import ThreadRecord
from evals.record.case_parts import Written, offered_tools, steps_of, without_blanks
from evals.record.expectations import Expectations
from evals.record.restore_notes import RestoredNotes, is_private
from evals.record.tool_results import ToolResults
from graphs.service import RunService
from nodes.playbooks.registry import playbooks_started_by
from state.actions import ActionStatus
from state.config.sources import GroupSource
from state.i18n import msg
from state.playbooks import survey_tools
from state.report import Report
from state.runs import OWNER, Run, RunStatus
from tools.builtin.memory import ReadProfile, SearchMemory
from tools.contract import Context, Tool
from tools.toolbox import shipped_tools


class CaseFromThread:
    """Builds a case's contents from a thread, with warnings about what it cannot reproduce."""

    def __init__(self, service: RunService, thread: ThreadRecord, run: Run, fixture: Path) -> None:
        self._settings, self._ledger = service.settings, service.ledger
        self._thread, self._run, self._fixture = thread, run, fixture
        self._fetched: Mapping[str, object] = {}
        self.warnings: list[str] = []

    def case(self, report: Report, origin: str | None) -> Written:
        thread, run = self._thread, self._run
        built_in, shapes = self._tools()
        own = {name: tool for name, tool in built_in.items() if name not in shapes}
        # What is read from memory is recorded, since the memory is not copied.
        real = {name for name, tool in own.items() if is_confined(tool)} - {SearchMemory.name, ReadProfile.name}
        uses_notes = any(
            works_on_notes(own[each.call.tool]) for each in thread.actions.values() if each.call.tool in own
        )
        setting, files = self._notes(run.library) if uses_notes and run.library else ({}, {})
        left_out = self._about_consent() | {each.id for each in thread.actions.values() if is_private(each)}
        calls = [call for call in thread.calls if call.chain[0].id not in left_out]
        waiting = [call.action.call.tool for call in calls if call.action.status == ActionStatus.WAITING]
        # A job also waits on what the case leaves out: private notes, and what earlier runs proposed.
        status = RunStatus.DONE if report.status == RunStatus.WAITING and not waiting else report.status
        expectations = Expectations(thread)
        expect = {
            "tools": [expectations.of_call(call) for call in calls],
            **without_blanks({"answer": [] if run.job else expectations.of_answer(run, report.answer)}),
            **without_blanks({"status": str(status), "reason": report.reason, "files": files}),
            "waiting": waiting,
        }
        models = ", ".join(sorted({event.name for event in thread.model_calls}))
        users = sorted({event.user for event in thread.events if event.user})
        roles = {name: sorted(self._ledger.people.named(name).roles - ({name} & {OWNER})) for name in users}
        consulted = any(is_judgement(event) and not thread.run_of(event).job for event in thread.model_calls)
        consulted = consulted or any(not thread.run_of(event).job for event in thread.reuses)
        results = ToolResults(thread, self._settings, self._fetched)
        case = {
            "about": " ".join(thread.portable(run.goal).split())[:100],
            "origin": origin or f"recorded run{f' with {models}' if models else ''}",
            "desk": thread.runs[0].desk,
            "user": run.user != OWNER and run.user,
            "roles": without_blanks(roles),
            "settings": consulted and {"notes": {"use_model": True}},
            **setting,
            "steps": steps_of(thread, left_out),
            "expect": thread.portable(expect),
            "replies": replies_in(thread),
            "cached_answers": self._cached_answers(),
            "results": thread.portable(results.of_all_but(real)),
            "tools": shapes,
        }
        return without_blanks(case)

    def _cached_answers(self) -> dict[str, str]:
        """Those that an earlier run was given, such as a dry run. The thread's own are among its replies."""
        keys = {identity: key for event in self._thread.reuses for identity, key in event.data["answers"].items()}
        answers = self._ledger.contents.texts(keys.values(), not_of=[run.id for run in self._thread.runs])
        return {identity: answers[key] for identity, key in keys.items() if key in answers}

    def _tools(self) -> tuple[dict[str, Tool[Any]], dict[str, Written]]:
        """The built-in tools, and the shape of each tool that came from a source. No source is loaded."""
        desks = [self._settings.desk(run.desk) for run in self._thread.runs]
        context = Context(self._run, self._settings, self._ledger)
        built_in = {
            name: tool for desk in desks for name, tool in shipped_tools(context, desk, set(desk.tools)).items()
        }
        sourced = {name for desk in desks if desk.sources for name in desk.tools}
        sourced |= {source.group for desk in desks for source in desk.sources if isinstance(source, GroupSource)}
        shapes = {name: shape for name, shape in offered_tools(self._thread).items() if name in sourced}
        described = {name: tool.description for name, tool in built_in.items()}
        return built_in, {name: shape for name, shape in shapes.items() if described.get(name) != shape["description"]}

    def _notes(self, library: Path) -> tuple[Written, dict[str, bool]]:
        """The fixture's keys, and which files must be there at the end."""
        restored = RestoredNotes(self._thread, self._settings, library, self._run.inbox)
        if private := restored.copy_to(self._fixture):
            self.warnings.append(
                msg("{private} files that are or may be private were left out of the fixture.", private=private)
            )
        self._fetched, files = restored.fetched, {}
        for action in sorted(self._thread.actions.values(), key=lambda action: action.started_at or 0):
            if action.status == ActionStatus.DONE and not is_private(action) and (change := restored.change_of(action)):
                for edit in change.edits:
                    name = restored.name_of(Path(edit.path))
                    if name and (not edit.before or name in files or (self._fixture / name).exists()):
                        files[name] = bool(edit.after)
        return {"fixture": self._fixture.name, "inbox": restored.inbox_name != "inbox" and restored.inbox_name}, files

    def _about_consent(self) -> set[str]:
        """A case says itself whether the model is used, so that question and the survey after it are left out."""
        playbooks = (
            each for run in self._thread.runs for each in playbooks_started_by(self._ledger, run, survey_tools())
        )
        return {action.id for playbook in playbooks for action in playbook.consent_actions()}
