"""The prompt files beside this one."""

from pathlib import Path

from state.text.prompts import read_prompt


def prompt(name: str, **values: str) -> str:
    return read_prompt(Path(__file__).with_name(f"{name}.md"), **values)
