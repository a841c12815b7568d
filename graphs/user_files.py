"""Deletes the files that a user's runs left in the home, when the user is erased."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ledger.ledger import Ledger
from ledger.maintenance.erasure import UserTexts
from state.config.settings import Settings, fingerprint
from state.errors import DeskhandError
from state.i18n import msg
from state.playbooks import SCRATCH_FOLDER
from state.runs import NOTES_DESK, Run
from tools.contract import Context
from tools.execution.executor import holding
from tools.notes import notes_tools
from tools.notes.changes.backups import delete_backups, prune_backups
from tools.toolbox import Toolbox, playbook_tools


class UserFiles:
    """One user's files in the home, outside the ledger."""

    def __init__(self, settings: Settings, ledger: Ledger, user: str) -> None:
        self._settings, self._ledger, self._user = settings, ledger, user
        self._texts = UserTexts(ledger.database, user)

    @contextmanager
    def libraries_held(self) -> Iterator[None]:
        """This also finishes a change that a crash left open, which cannot be done once its record has gone."""
        with ExitStack() as held:
            for library in sorted({row["scope"] for row in self._texts.actions() if row["scope"]}):
                held.enter_context(holding(library, self._ledger, self._toolbox))
            yield

    def delete(self) -> None:
        """Call it while the libraries are held, and the ledger still has the user's calls."""
        home, runs = self._settings.home, self._ledger.runs.latest(user=self._user)
        delete_backups(self._settings, self._ledger, {run.id for run in runs})
        readers = self._runs_that_used_notes()
        caches = {home / "cache" / fingerprint(str(run.library)) for run in runs if run.id in readers}
        if self._ledger.people.named(self._user).is_owner:  # Searching and indexing fill caches without a run.
            caches.update(home.glob("cache/*"))
        scratch = {home / SCRATCH_FOLDER / run.id for run in runs if run.job}
        for folder in filter(lambda each: each.is_dir(), caches | scratch):
            try:
                shutil.rmtree(folder)
            except OSError as error:
                raise DeskhandError(
                    msg(
                        "Cannot delete {folder}: {cause}. Mend that and try again.", folder=folder, cause=error.strerror
                    )
                ) from error

    def delete_orphans(self) -> None:
        """Version 0.1.0 left the backups of the runs that it erased or pruned. This takes the libraries' locks."""
        prune_backups(self._settings, self._ledger, before=time.time())

    def _runs_that_used_notes(self) -> set[str]:
        """Every run names the library, also a customer's that never opened it."""
        context = Context(Run.unrecorded(self._user, NOTES_DESK), self._settings, self._ledger)
        names = {tool.name for tool in notes_tools(context) + playbook_tools(context)}
        return {row["run"] for row in self._texts.actions() if row["tool"] in names}

    def _toolbox(self, run: Run) -> Toolbox:
        return Toolbox(Context(run, self._settings, self._ledger))
