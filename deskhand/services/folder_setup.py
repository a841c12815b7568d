"""Remembers the inbox and the library, for `deskhand init` and the console."""

from pathlib import Path

from librarian.rules import read_rules
from nodes.playbooks.folders import check_apart
from state.config.edit import editing_config
from state.errors import UsageError
from state.i18n import msg

_ROLES = {"library": msg("library"), "inbox": msg("inbox")}


def save_folders(config_path: Path, inbox: Path | None, library: Path | None) -> list[Path]:
    """One that is None stays as it is. Returns those that had to be made."""
    given = {role: at.expanduser().resolve() for role, at in (("library", library), ("inbox", inbox)) if at}
    if len(given) == 2:
        check_apart(given["inbox"], given["library"])
    if "library" in given:
        read_rules(given["library"])
    with editing_config(config_path) as config:
        made = [_made(role, folder) for role, folder in given.items() if not folder.is_dir()]
        config["notes"] = (config.get("notes") or {}) | {role: str(folder) for role, folder in given.items()}
    return made


def _made(role: str, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise UsageError(
            msg("Cannot make the {role} {folder}: {cause}.", role=_ROLES[role], folder=folder, cause=error.strerror)
        ) from error
    return folder
