"""Reads prompts, which are Markdown files with $placeholders."""

from functools import cache
from pathlib import Path
from string import Template


def read_prompt(path: Path, /, **values: object) -> str:
    """A missing value is an error."""
    return _template(path).substitute(values)


@cache
def _template(path: Path) -> Template:
    return Template(path.read_text(encoding="utf-8").strip())
