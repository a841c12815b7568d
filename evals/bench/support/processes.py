"""How a benchmark starts a process, so that the caller's home and model stay out of the figures."""

import os
import sys
from pathlib import Path

DESKHAND = str(Path(sys.executable).with_name("deskhand"))


def clean_environment(home: Path | None = None) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DESKHAND_", "OPENAI_"))}
    return inherited | ({"DESKHAND_HOME": str(home)} if home else {})
