"""Puts what Typer writes, the help and its answers to a wrong call, through the catalogue. English does without it."""

import re
from collections.abc import Iterator
from typing import Any

import typer
from typer.main import get_command

from state.i18n import Localizable, msg, system_language
from state.i18n.catalogue import catalogue

_USAGE = "Usage: "
_PANEL_TITLES = ("ARGUMENTS_PANEL_TITLE", "OPTIONS_PANEL_TITLE", "COMMANDS_PANEL_TITLE")
_FIXED_TEXTS = (*_PANEL_TITLES, "DEFAULT_STRING", "REQUIRED_LONG_STRING")
# Typer's errors have no codes, so they are known by their wording. Any other is shown in English.
_ERRORS = (
    "No such command {name}. Did you mean {names}?",
    "No such command {name}.",
    "Missing command.",
    "No such option: {name} (Possible options: {names})",
    "No such option: {name}",
    "Missing argument {name}.",
    "Missing option {name}.",
    "Option {name} requires an argument.",
    "Option {name} does not take a value.",
    "Got unexpected extra argument(s) ({names})",
    "Invalid value for {name}: Input should be a valid integer, unable to parse string as an integer",
    "Invalid value for {name}: Input should be a valid number, unable to parse string as a number",
    "Invalid value for {name}: Input should be greater than or equal to {least}",
    "Invalid value for {name}: Input should be less than or equal to {most}",
    "Invalid value for {name}: Value error, {value} is not one of {choices}.",
    "Invalid value for {name}: file {path} does not exist.",
    "Invalid value for {name}: file {path} is a directory.",
    "Invalid value for {name}: {cause}",
)


class _TranslatedContext(typer.Context):
    """Translates only when help is asked for, since loading Typer's Rich pages takes a while."""

    def get_help(self) -> str:
        _fold_long_words()
        translate = catalogue(system_language()).gettext
        for holder, name in _help_places(self):
            setattr(holder, name, translate(getattr(holder, name)))
        usage = self.get_usage().replace(_USAGE, translate(_USAGE), 1)
        self.command.get_usage = lambda ctx: usage  # type: ignore[method-assign]
        return super().get_help()


def translated(app: typer.Typer) -> Any:
    """The app's command, with help in the user's language."""
    root = get_command(app)
    for command in _commands(root):
        command.context_class = _TranslatedContext
    return root


def wrong_call(error: typer.TyperException) -> str:
    """The error's message, with a code if it is a known one."""
    text = error.format_message()
    for template in _ERRORS:
        if found := re.fullmatch(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(template)), text):
            return Localizable(text, [template, found.groupdict()])
    return text


def way_to_help(error: typer.TyperException) -> str:
    context = getattr(error, "ctx", None)
    return msg("Try '{command} -h' for help.", command=context.command_path) if context else ""


def templates(app: typer.Typer) -> list[str]:
    """All that the catalogue needs for this module."""
    context = typer.Context(get_command(app))
    return [*(getattr(*place) for place in _help_places(context)), _USAGE, *_ERRORS]


def _fold_long_words() -> None:
    """Rich takes a Chinese sentence for one word, and would cut it off at the edge of its column."""
    from rich.text import Text
    from typer import rich_utils

    class Folding(rich_utils.OptionHighlighter):
        def highlight(self, text: Text) -> None:
            text.overflow = "fold"
            super().highlight(text)

    rich_utils.highlighter = Folding()


def _commands(command: Any) -> Iterator[Any]:
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from _commands(each)


def _help_places(context: typer.Context) -> list[tuple[object, str]]:
    """Each object and attribute that holds a text of the help."""
    from typer import rich_utils

    places: list[tuple[object, str]] = [(rich_utils, name) for name in _FIXED_TEXTS]
    for command in _commands(context.command):
        for holder in (command, *command.get_params(context)):
            texts = {name: getattr(holder, name, None) for name in ("help", "rich_help_panel")}
            places += [(holder, name) for name, text in texts.items() if text and isinstance(text, str)]
    return places
