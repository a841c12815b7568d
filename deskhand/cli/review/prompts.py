"""Reads a key, a line or a folder's name from the person at the terminal."""

import sys
from collections.abc import Sequence

import typer

from deskhand.cli.output.questions import CHINESE_KEYS, ask
from deskhand.cli.output.terminal import inert, say, shown
from state.i18n import join, msg


def keypress(keys: dict[str, str], prefix: str = "", interrupted: str = "q") -> str:
    """`keys` gives each key's meaning. Ctrl-C and Ctrl-D count as the key `interrupted`."""
    numbers = [key for key in keys if key.isdigit()]
    words = [f"[{key}] " + meaning for key, meaning in keys.items() if meaning]
    choose = f"[1-{numbers[-1]}] " + msg("choose") if numbers else ""
    say(prefix + join("  ", [choose, *words]) + " ", "bold", True, end="")
    try:
        while (key := _key()) not in keys:
            pass
    except (EOFError, KeyboardInterrupt):
        key = interrupted
    say(key, aside=True)
    return key


def _key() -> str:
    typed = typer.getchar().strip().lower()
    return CHINESE_KEYS.get(typed, typed)


def confirm(question: str) -> bool:
    return keypress({"y": msg("yes"), "n": msg("no")}, question + " ", interrupted="n") == "y"


def line(prompt: str) -> str:
    try:
        return str(ask(prompt, default="", show_default=False)).strip()
    except typer.Abort:  # Ctrl-C drops the line. Leaving here would strand the decisions already made.
        say(aside=True)
        return ""


def folder_line(prompt: str, folders: Sequence[str]) -> str | None:
    """Tab completes any part of a folder's path, in any case. None after Ctrl-C or Ctrl-D."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import CompleteEvent, WordCompleter
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
    from prompt_toolkit.output import create_output

    shortest_first = sorted((folder for folder in folders if inert(folder) == folder), key=len)
    completer = WordCompleter(shortest_first, ignore_case=True, sentence=True, match_middle=True)
    keys = KeyBindings()

    @keys.add("tab")
    def complete(event: KeyPressEvent) -> None:
        """The library's own Tab works in the background, so a quick Enter would get there first."""
        typed = event.current_buffer
        if typed.complete_state:
            typed.complete_next()
        elif len(matches := list(completer.get_completions(typed.document, CompleteEvent()))) == 1:
            typed.apply_completion(matches[0])
        else:
            typed.start_completion(select_first=True)

    session: PromptSession[str] = PromptSession(
        completer=completer, complete_while_typing=False, key_bindings=keys, output=create_output(sys.stderr)
    )
    try:
        return session.prompt(f"{shown(prompt)}: ").strip()
    except (EOFError, KeyboardInterrupt):
        return None
