"""The profile and memories in a run's prompt. They are chosen once, so that the prompt's start does not change."""

from ledger.tables.contents import Content
from memory.recall import recall
from memory.store import MemoryStore
from nodes.model.prompts import prompt
from tools.contract import Context


def _reference(context: Context) -> str:
    return f"{context.run.id}/recalled"


def prepare_memory_prompt(context: Context) -> None:
    if memory_prompt(context):
        return
    run = context.run
    recalled = recall(context.settings, MemoryStore(context.ledger, run.user), run)
    text = "\n\n".join(prompt(name, lines="\n".join(lines)) for name, lines in recalled._asdict().items() if lines)
    if text:
        context.ledger.contents.add_all([Content(_reference(context), run.user, "system", run.id, text)])


def memory_prompt(context: Context) -> str:
    return "".join(context.ledger.contents.texts([_reference(context)]).values())


def profile_prompt(context: Context) -> str:
    """The part with the user's facts. Empty if there are none."""
    first = memory_prompt(context).partition("\n\n" + prompt("memories", lines=""))[0]
    return first if first.startswith(prompt("profile", lines="")) else ""
