"""The access that the config grants from beyond this machine: a public address, and the backends' tokens."""

import secrets
from urllib.parse import urlsplit

from state.config.secrets import expand, protect
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg

SHORTEST_TOKEN = 24


class PublicAccess:
    """The configured public address and backend tokens."""

    def __init__(self, settings: Settings) -> None:
        url = settings.config.public_url
        self.origins = {url} if url else set()
        self.hosts = {str(urlsplit(url).hostname)} if url else set()
        self._backends: dict[bytes, str] = {}
        for name, backend in settings.config.backends.items():
            where = f"{settings.config_path}: backends.{name}.token"
            token = protect(expand(backend.token, where).strip())
            if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
                raise UsageError(
                    msg(
                        "{where}: use at least {count} random letters and digits.",
                        where=where,
                        count=SHORTEST_TOKEN,
                    )
                )
            if self._backends.setdefault(token.encode(), name) != name:
                raise UsageError(msg("{where}: another backend has the same token. Give each its own.", where=where))

    def backend_holding(self, token: str) -> str | None:
        sent = token.encode()
        return next((name for known, name in self._backends.items() if secrets.compare_digest(sent, known)), None)
