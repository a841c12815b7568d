"""Stores what a run leaves worth remembering, each time that it pauses or ends."""

from collections import Counter
from collections.abc import Sequence

from memory.compaction import compact_if_due
from memory.facts import Facts, users_words
from memory.store import RECEIPTS, MemoryStore
from nodes.playbooks.registry import playbooks_started_by
from nodes.services import Services
from state.actions import RAN, Action, ActionStatus
from state.memories import FORGOTTEN, Memory
from state.playbooks import survey_tools
from state.runs import Run
from state.text.clip import clip
from tools.policy.desk_access import missing_roles

LONGEST_SAID = 1500
MOST_RECEIPTS = 6
LONGEST_ARGUMENT = 40
LONGEST_CHINESE_WORD = 6
_TOLD = (*RAN, ActionStatus.WAITING, ActionStatus.REJECTED)


def save_memories(services: Services, run: Run) -> None:
    """A dry run and one on sample data leave nothing, and a sub-agent's goal is not the user's."""
    if run.dry_run or run.parent_run or run.is_scratch:
        return
    ledger = services.ledger
    store = MemoryStore(ledger, run.user)
    actions = ledger.actions.of_family(run, *ActionStatus)
    said = users_words(store, run, actions)
    episodes = [] if run.job else _episode(run, said, actions)
    called = {action.call.tool for action in actions if action.run == run.id}
    readable = [tool for tool in survey_tools() if tool in called and _may_read_notes(services, run, tool)]
    for playbook in playbooks_started_by(ledger, run, readable):
        episodes += playbook.memories(services.settings, actions)
    with ledger.transaction():
        store.put(episodes)
        Facts(store).learn(run, said)
    compact_if_due(store)


def _may_read_notes(services: Services, run: Run, tool: str) -> bool:
    person = services.ledger.people.named(run.user)
    return not missing_roles(services.settings.config, person, run.desk, run.job, tool)


def _episode(run: Run, said: Sequence[str], actions: Sequence[Action]) -> list[Memory]:
    words = "\n".join(clip(each, LONGEST_SAID) for each in said)
    if not words.replace(FORGOTTEN, "").strip(" .!?。！？\n"):
        return []
    # What the playbook did is told by its own memories, which leave private notes out.
    told = [action for action in actions if action.status in _TOLD and not action.internal and not action.series]
    writes = [f"{each.call.tool}({_arguments(each)}) {each.status}" for each in told if each.writes]
    reads = Counter(each.call.tool for each in told if not each.writes)
    lines = [*writes[:MOST_RECEIPTS], *(f"{tool} ×{count}" for tool, count in reads.most_common(MOST_RECEIPTS))]
    if len(writes) > MOST_RECEIPTS:
        lines.append(f"{len(writes) - MOST_RECEIPTS} more writes")
    text = words + (RECEIPTS + "; ".join(lines) if lines else "")
    place = {"thread": run.thread, "run": run.id, "at": run.started_at}
    return [Memory(user=run.user, id=f"run-{run.id}", kind="episode", origin="said", text=text, **place)]


def _arguments(action: Action) -> str:
    """Ids and figures only. Prose in a call is a model's, and could carry a note's orders into later runs."""
    values = (str(value) for value in action.call.args.values() if isinstance(value, str | int | float))
    return ", ".join(value for value in values if _is_name(value))


def _is_name(value: str) -> bool:
    """Chinese prose has no spaces to give it away, so there only a file's name or a few characters count."""
    is_one_word = value.isascii() or len(value) <= LONGEST_CHINESE_WORD or value.endswith(".md")
    return is_one_word and len(value) <= LONGEST_ARGUMENT and len(value.split()) == 1
