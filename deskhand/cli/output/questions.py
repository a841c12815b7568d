"""Asks the person at the terminal for a line, or for a yes or no, in their language."""

from typing import Any

import typer

from deskhand.cli.output.terminal import say, shown
from state.i18n import msg

CHINESE_KEYS = {"是": "y", "否": "n"}
_ANSWERS = {"y": "y", "yes": "y", "n": "n", "no": "n"} | CHINESE_KEYS


def ask(question: str, **options: Any) -> Any:
    """Takes the options of `typer.prompt`."""
    return typer.prompt(shown(question), err=True, **options)


def agrees(question: str, default: bool = False) -> bool:
    prompt = question + (" [Y/n]" if default else " [y/N]")
    while typed := ask(prompt, default="", show_default=False).strip().lower():
        if typed in _ANSWERS:
            return _ANSWERS[typed] == "y"
        say(msg("Error: invalid input"), aside=True)
    return default
