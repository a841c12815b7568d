"""Starts a notifier process where no server runs. It ends when the outbox is empty."""

import logging
import os
import subprocess
import sys
from subprocess import DEVNULL

from ledger.ledger import Ledger
from state.config.settings import Settings
from state.i18n import localized, msg, system_language

NOTIFIER, SERVER = "courier", "a server's courier"  # Locks.


class NotifierSpawner:
    """Starts a notifier process when called, if notices are pending and no notifier runs."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self._settings = settings
        self._ledger = ledger
        self._called: tuple[int, subprocess.Popen[bytes]] | None = None

    def __call__(self) -> None:
        if not self._settings.config.notify.is_on or not (oldest := self._ledger.outbox.oldest_pending()):
            return
        is_on_its_way = self._called and self._called[1].poll() is None and self._called[0] == oldest
        if is_on_its_way or any(map(self._ledger.locks.is_held, (SERVER, NOTIFIER))):
            return
        try:
            self._called = oldest, self._start()
        except OSError as error:
            warning = msg("Notifications wait for the next command: {cause}", cause=error.strerror)
            logging.getLogger(__name__).warning(localized(warning, system_language()))

    def _start(self) -> "subprocess.Popen[bytes]":
        where = {"DESKHAND_HOME": str(self._settings.home), "DESKHAND_CONFIG": str(self._settings.config_path)}
        command = [
            sys.executable,
            "-P",
            "-m",
            "tools.notifications",
        ]  # -P: nothing is imported from the working folder.
        return subprocess.Popen(
            command, env=os.environ | where, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        )
