"""Changes deskhand.yaml, keeping the user's comments and order."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from state.atomic_write import atomic_write
from state.config.settings import read_yaml
from state.errors import UsageError


@contextmanager
def editing_config(path: Path) -> Iterator[dict[str, Any]]:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = sys.maxsize  # Folding a quoted line can put a space in it.
    config = read_yaml(path, yaml)
    yield config
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            yaml.dump(config, file)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
