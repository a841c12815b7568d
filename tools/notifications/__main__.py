"""Runs the notifier in a process of its own until the outbox is empty."""

from ledger.ledger import Ledger
from state.config.settings import Settings
from tools.notifications.notifier import Notifier

if __name__ == "__main__":
    settings = Settings.load()
    Notifier(settings, Ledger(settings)).until_empty()
