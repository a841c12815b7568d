"""Reads secrets from the environment, and redacts them from whatever is stored or shown."""

import os
import re
from pathlib import Path

from pydantic import SecretStr

from state.errors import UsageError
from state.i18n import msg, unless_changed

HIDDEN = "[secret]"
# Local servers take a word such as "ollama" for a key. Redacting that would mangle ordinary text.
_PLACEHOLDER = re.compile(r".{0,5}|[A-Za-z-]{0,10}")
_LONG_KEY = 8
_REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_known: set[str] = set()


def secrets_file(home: Path) -> Path:
    return home / "secrets.env"


def load_saved_secrets(home: Path) -> None:
    """What `deskhand init` saved. The real environment wins."""
    if (path := secrets_file(home)).exists():
        from dotenv import load_dotenv

        load_dotenv(path, interpolate=False)


def save_secret(home: Path, name: str, value: str) -> None:
    from dotenv import set_key

    secrets_file(home).touch(mode=0o600)
    set_key(secrets_file(home), name, value)


def expand(text: str, where: str, secret: bool = True, may_be_empty: bool = False) -> str:
    """Fill in each ${NAME}. `where` names the file and key, for the error."""

    def value(reference: re.Match[str]) -> str:
        found = os.environ.get(reference[1])
        if found is None or not (found or may_be_empty):
            raise UsageError(
                msg(
                    "{where}: the environment variable {variable} is not set. Set it.",
                    where=where,
                    variable=reference[1],
                )
            )
        return protect(found) if secret else found

    return _REFERENCE.sub(value, text)


def protect(secret: str) -> str:
    if not _PLACEHOLDER.fullmatch(secret):
        _known.add(secret)
    return secret


def known_secrets() -> list[str]:
    """Longest first, since one may contain another."""
    return sorted(_known, key=len, reverse=True)


def redact(text: str, key: SecretStr | None = None) -> str:
    """Hides every protected secret. `key` is hidden too, even a placeholder: a short one only as a whole word."""
    unescaped = text.replace("\\", "")
    for secret in known_secrets():
        text = text.replace(secret, HIDDEN) if secret in text else text  # A message that has none keeps its code.
        if secret.replace("\\", "") in unescaped:  # A document's Markdown has sk-\_a for sk-_a.
            rest = "".join(each if each.isalnum() else rf"\\*{re.escape(each)}" for each in secret[1:])
            text = unless_changed(text, re.sub(re.escape(secret[:1]) + rest, HIDDEN, text))
    if key and (value := key.get_secret_value()) in text:
        return re.sub(
            re.escape(value) if len(value) >= _LONG_KEY else rf"(?<!\w){re.escape(value)}(?!\w)", HIDDEN, text
        )
    return text
