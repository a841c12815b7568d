"""Sends the notices in the outbox. Any number of notifiers can work at once."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ledger.ledger import Ledger
from ledger.tables.outbox import MOST_TRIES, MOST_TRIES_UNREACHABLE, Notice
from state.actions import ActionStatus
from state.config.channels import Address
from state.config.secrets import redact
from state.config.settings import Settings
from state.errors import DeskhandError
from state.i18n import join, localized, msg, system_language
from state.runs import Event
from state.status_names import status_name
from tools.approvals.expiry import close_expired
from tools.notifications.channels import Delivery, open_channel, recipient_of, send
from tools.notifications.messages import MessageWriter, NoticeDetails
from tools.notifications.spawn import NOTIFIER, SERVER

PAUSE_SECONDS = 2
_log = logging.getLogger(__name__)
_DELIVERIES = {each: each for each in (msg("sent"), msg("refused"), msg("unreachable"), msg("unknown"))}


class Notifier:
    """Takes due notices from the outbox and sends them to their recipients."""

    def __init__(self, settings: Settings, ledger: Ledger, console: str | None = None) -> None:
        self._settings = settings
        self._ledger = ledger
        self._wording = MessageWriter(settings, ledger, console)
        self.pause = min(PAUSE_SECONDS, settings.config.notify.every)

    def round(self) -> None:
        close_expired(self._ledger)
        for address, due in self._due("role").items():
            self._deliver(address, due)
        for address, due in self._due("user").items():
            if self._deliver(address, due) in ("unreachable", "unknown"):
                # Each such try lasts a time-out, and a webhook that is down has one for every customer.
                for role, details in self._due("role").items():
                    self._deliver(role, details)

    def _due(self, audience: str) -> dict[Address, list[Notice]]:
        outbox = self._ledger.outbox
        return {to: due for to, due in outbox.due().items() if to.audience == audience and not outbox.is_throttled(to)}

    def until_empty(self) -> None:
        # Looked at again once the lock is free: nobody starts a notifier for what is posted while it is held.
        while self._ledger.outbox.oldest_pending():
            with self._ledger.locks.hold(NOTIFIER):
                self.round()
                while self._ledger.outbox.oldest_pending():
                    time.sleep(self.pause)
                    self._ledger.locks.confirm(NOTIFIER)
                    self.round()

    def _deliver(self, address: Address, due: list[Notice]) -> Delivery | None:
        outbox, details = self._ledger.outbox, self._ready(address, due)
        if not details or not (taken := outbox.take(address, list(details))):
            return None
        told, cause = [details[each] for each in taken], ""
        try:
            channel = open_channel(self._settings, address)
            delivery = send(channel, self._wording.title(told), self._wording.body(address, told))
        except DeskhandError as error:
            delivery, cause = "refused", redact(str(error))
        if is_unsent := delivery in ("refused", "unreachable"):
            outbox.put_back(taken, MOST_TRIES if delivery == "refused" else MOST_TRIES_UNREACHABLE)
        if delivery != "sent":
            failure = msg(
                "A notification to the {recipient}: {outcome}.",
                recipient=recipient_of(address),
                outcome=_DELIVERIES[delivery],
            )
            _log.warning(localized(join(" ", [failure, cause]), system_language()))
        name, status = f"{address.audience} {address.name}", "failed" if is_unsent else delivery
        text = status_name(status) if is_unsent else _DELIVERIES[delivery]
        for run in dict.fromkeys(each.run for each in taken):
            self._ledger.events.add(Event(kind="notice", name=name, run=run, data={"status": status}, text=text))
        return delivery

    def _ready(self, address: Address, due: list[Notice]) -> dict[Notice, NoticeDetails]:
        """What is no longer true is dropped. A run that is still at work is left, so that its news goes together."""
        ledger = self._ledger
        actions = ledger.actions.by_id({each.action for each in due if each.action})
        runs = {run: found for run in {each.run for each in due} if (found := ledger.runs.find(run))}
        busy = {run.id for run in runs.values() if ledger.locks.is_held("thread", ledger.runs.top(run).thread)}
        is_configured = address in self._settings.config.notify.addresses(address.audience, address.name)
        true = {}
        for each in due:
            action = actions.get(each.action or "")
            is_stale = each.kind == "waiting" and not (action and action.status == ActionStatus.WAITING)
            if is_configured and each.run in runs and not is_stale:
                true[each] = NoticeDetails(each.kind, runs[each.run], action)
        ledger.outbox.drop([each for each in due if each not in true])
        return {each: details for each, details in true.items() if each.run not in busy}


@contextmanager
def notifying_in_background(settings: Settings, ledger: Ledger, console: str | None) -> Iterator[None]:
    """For as long as a server runs: notice what expires, and send what is due."""
    stopped = threading.Event()

    def work() -> None:
        notifier = Notifier(settings, ledger, console)
        with ledger.locks.hold(SERVER):
            while not stopped.wait(notifier.pause):
                try:
                    notifier.round()
                except Exception:  # One bad round must not end the notifications for good.
                    _log.exception(
                        localized(msg("Notifications broke off, and will be tried again."), system_language())
                    )

    if settings.config.notify.is_on:
        threading.Thread(target=work, name="notifier", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
