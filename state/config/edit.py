"""Changes deskhand.yaml, keeping the user's comments and order."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from state.atomic_write import atomic_write
from state.errors import UsageError
from state.i18n import msg
from state.yaml_files.edit import edited
from state.yaml_files.load import read_yaml


@contextmanager
def editing_config(path: Path) -> Iterator[dict[str, Any]]:
    """Gives the file's mapping, and saves what the block changed in it."""
    config = read_yaml(path)
    yield config
    try:
        before = path.read_text(json.detect_encoding(path.read_bytes())) if path.exists() else ""
        if (text := edited(before, config)) is None:
            raise UsageError(
                msg("Cannot change {path} safely. Write out its anchors (&, * and <<), or edit it by hand.", path=path)
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(text.encode())
    except OSError as error:
        raise UsageError(msg("Cannot write {path}: {cause}.", path=path, cause=error.strerror)) from error
