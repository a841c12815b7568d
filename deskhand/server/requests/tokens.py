"""Access tokens. The owner's is a private file in the home; the ledger holds only hashes of the others."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from ledger.ledger import Ledger
from state.atomic_write import atomic_write
from state.config.secrets import protect
from state.errors import UsageError
from state.i18n import msg
from state.runs import OWNER, Person

OVERRIDE = "DESKHAND_TOKEN"


def new_token() -> str:
    return f"dh_{secrets.token_urlsafe(24)}"


class Tokens:
    """Keeps the owner's token, and finds whose a token is."""

    def __init__(self, home: Path, ledger: Ledger) -> None:
        self._file = home / "token"
        self._ledger = ledger

    def owners(self) -> str:
        """Made on first use, and read afresh each time so that a running server sees a new one."""
        if chosen := os.environ.get(OVERRIDE, "").strip():
            if not (chosen.isascii() and chosen.isprintable()):
                raise UsageError(
                    msg(
                        "{variable} holds a character that a header cannot carry. Use letters and digits.",
                        variable=OVERRIDE,
                    )
                )
            return protect(chosen)
        with suppress(FileNotFoundError):  # Every request asks, so the lock is taken only to make one.
            if saved := self._file.read_text().strip():
                return protect(saved)
        if not (saved := self._saved()):
            with self._ledger.locks.hold("token"):
                saved = self._saved() or self._save(new_token())
        return protect(saved)

    def renew(self, name: str) -> str:
        """A new token for the user. Their old one stops working."""
        token = new_token()
        if name != OWNER:
            self._ledger.people.set_token(name, token)
        elif os.environ.get(OVERRIDE):
            raise UsageError(msg("{variable} sets the owner's token. Change it there, or unset it.", variable=OVERRIDE))
        else:
            with self._ledger.locks.hold("token"):
                self._save(token)
        return token

    def holder(self, token: str) -> Person | None:
        if secrets.compare_digest(token.encode(), self.owners().encode()):
            return self._ledger.people.named(OWNER)
        if person := self._ledger.people.holding(token):
            protect(token)
        return person

    def guest(self, name: str) -> Person:
        """A user who has shown no token. They have the roles that were given to their name, but never the owner's."""
        return Person(name=name, roles=self._ledger.people.named(name).roles - {OWNER})

    def _saved(self) -> str:
        return self._file.read_text().strip() if self._file.exists() else ""

    def _save(self, token: str) -> str:
        with atomic_write(self._file) as file:
            file.write(f"{token}\n".encode())
        return token
