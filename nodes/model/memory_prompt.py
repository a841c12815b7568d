"""The profile and memories in a run's prompt. They are chosen once, so that the prompt's start does not change."""

from weakref import WeakKeyDictionary

from ledger.tables.contents import Content
from memory.recall import recall
from memory.store import Store
from nodes.model.prompts import prompt
from tools.toolbox import Toolbox

# A toolbox lives while its run advances, which is as long as nothing can be forgotten from under it.
_read: WeakKeyDictionary[Toolbox, str] = WeakKeyDictionary()


def _reference(toolbox: Toolbox) -> str:
    return f"{toolbox.context.run.id}/recalled"


def prepare_memory_prompt(toolbox: Toolbox) -> None:
    context = toolbox.context
    if memory_prompt(toolbox):
        return
    recalled = recall(context.settings, Store(context.ledger, context.run.user), context.run)
    text = "\n\n".join(prompt(name, lines="\n".join(lines)) for name, lines in recalled._asdict().items() if lines)
    if text:
        context.ledger.contents.add_all(
            [Content(_reference(toolbox), context.run.user, "system", context.run.id, text)]
        )
    _read[toolbox] = text


def memory_prompt(toolbox: Toolbox) -> str:
    if toolbox not in _read:
        _read[toolbox] = "".join(toolbox.context.ledger.contents.texts([_reference(toolbox)]).values())
    return _read[toolbox]
