"""Takes a run's changes back, newest first, and names what it cannot."""

from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path

from ledger.ledger import Ledger
from state.actions import Action
from state.actions import ActionStatus as Status
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.progress import progress_listener
from state.report import Receipt, UndoReport
from state.runs import PARTLY_UNDONE, UNDONE, Person, Run, RunStatus
from tools.execution.executor import ToolboxFor, holding
from tools.execution.recovery import toolbox_for_change
from tools.toolbox import Toolbox, ToolEntry

NOT_KNOWN = msg("It is not known whether it took effect.")


class Undo:
    """Undoes all or some of a run's actions, or previews that. The caller holds the thread's lock."""

    def __init__(self, run: Run, person: Person, ledger: Ledger, toolbox_for: ToolboxFor) -> None:
        self._run = run
        self._person = person
        self._ledger = ledger
        self._toolbox_for = toolbox_for
        self._runs = {each.id: each for each in ledger.runs.family(run)}
        # On demand, so that a run whose desk is gone or down can still be withdrawn.
        self._toolboxes: dict[str, Toolbox] = {}
        self._report = UndoReport(run=run.id)

    def whole(self) -> UndoReport:
        self._finish_open_changes()
        with self._ledger.transaction():
            self._withdraw(self._ledger.actions.of_family(self._run, Status.WAITING, Status.APPROVED, Status.DELEGATED))
            for run in self._runs.values():
                self._ledger.actions.forget_keys(run.id)
                # So it stands if the undo is cut off.
                self._ledger.runs.update(run.id, status=RunStatus.DONE, ending=RunStatus.DONE, reason=PARTLY_UNDONE)
        self._take_back(self._effects())
        with self._ledger.transaction():
            for run in self._runs.values():
                self._ledger.runs.close(run, PARTLY_UNDONE if self._report.partial else UNDONE)
        return self._report

    def only(self, names: Sequence[str]) -> UndoReport:
        """A name is a file's path before or after the run, as given or relative to either folder, or an action id."""
        self._finish_open_changes()
        wanted = self._named(names)
        with self._ledger.transaction():
            unrun = self._ledger.actions.of_family(self._run, Status.WAITING, Status.APPROVED)
            self._withdraw([action for action in unrun if action.id in wanted])
        self._take_back([action for action in self._effects() if action.id in wanted])
        return self._report

    def preview(self, names: Sequence[str] = ()) -> UndoReport:
        """What `whole`, or with names `only`, would do now. It changes nothing, and needs no lock."""
        wanted = self._named(names)
        unrun = self._ledger.actions.of_family(self._run, Status.WAITING, Status.APPROVED, Status.DELEGATED)
        self._report.withdrawn = [action.id for action in unrun if not names or action.id in wanted]
        restored: set[Path] = set()  # Files that an earlier part of this undo would have put back.
        for action in (each for each in self._effects() if not names or each.id in wanted):
            entry, paths = self._entry(action), self._paths(action)
            if action.status != Status.DONE or entry is None:
                obstacle: str | None = (
                    NOT_KNOWN if entry else msg("The desk no longer has {tool}.", tool=action.call.tool)
                )
            else:
                obstacle = entry.tool.undo_conflict(action.call.change, restored)
            if obstacle:
                self._report.not_undone.append(Receipt.of(action).model_copy(update={"summary": obstacle}))
            else:
                self._report.undone.append(Receipt.of(action))
                restored.update(paths)
        return self._report

    def _named(self, names: Sequence[str]) -> set[str]:
        changes = self._ledger.actions.of_family(self._run, Status.DONE, Status.UNDONE, Status.WAITING, Status.APPROVED)
        return {action.id for name in names for action in self._about(name, changes)}

    def _finish_open_changes(self) -> None:
        for scope in {action.scope for action in self._ledger.actions.of_family(self._run, Status.STARTED)}:
            with holding(scope, self._ledger, self._toolbox_for):
                pass

    def _effects(self) -> list[Action]:
        ran = self._ledger.actions.of_family(self._run, Status.DONE, Status.UNKNOWN, Status.STARTED)
        # People approve in any order, so the order of proposal is not the order of effect.
        order = self._ledger.events.order_of_calls(self._runs)
        return sorted((action for action in ran if action.writes), key=lambda action: -order.get(action.id, 0))

    def _about(self, name: str, changes: Sequence[Action]) -> list[Action]:
        folders = [folder for folder in (self._run.inbox, self._run.library, Path.cwd()) if folder]
        meant = {(folder / Path(name).expanduser()).resolve() for folder in folders}
        found = [action for action in changes if action.id == name or meant.intersection(self._paths(action))]
        if not found:
            raise UsageError(
                msg("Run {run} changed nothing at {name}. See: deskhand trace {run}", run=self._run.id, name=name)
            )
        return found

    def _paths(self, action: Action) -> list[Path]:
        return entry.tool.paths(action.call.change) if (entry := self._entry(action)) else []

    def _entry(self, action: Action) -> ToolEntry | None:
        return self._toolbox(action).entries.get(action.call.tool)

    def _toolbox(self, action: Action) -> Toolbox:
        known = self._toolboxes.get(action.run)
        if known is None or action.call.tool not in known.entries:
            known = toolbox_for_change(action, self._runs[action.run], self._ledger, self._toolbox_for)
        self._toolboxes[action.run] = known
        return known

    def _withdraw(self, unrun: Sequence[Action]) -> None:
        for action in unrun:
            if self._ledger.actions.move(self._runs[action.run], action, Status.WITHDRAWN, by=self._person.name):
                self._report.withdrawn.append(action.id)

    def _take_back(self, effects: Sequence[Action]) -> None:
        handled = count(1)
        for scope, batch in groupby(effects, key=lambda action: action.scope):
            with holding(scope, self._ledger, self._toolbox_for):
                for action in batch:
                    self._take_back_one(action)
                    progress_listener().progress(msg("Undoing"), next(handled), len(effects))

    def _take_back_one(self, action: Action) -> None:
        try:
            if action.status != Status.DONE:
                raise DeskhandError(NOT_KNOWN)
            self._toolbox(action).get(action.call.tool).tool.undo(action.call.change)
        except DeskhandError as error:
            self._report.not_undone.append(Receipt.of(action).model_copy(update={"summary": str(error)}))
        else:
            undone = self._ledger.actions.move(self._runs[action.run], action, Status.UNDONE, by=self._person.name)
            self._report.undone.append(Receipt.of(undone or action))
