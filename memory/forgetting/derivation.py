"""Finds what derives from a memory, going by the ledger's links and not by wording."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from memory.store import MemoryStore, dedupe_key
from state.memories import Memory
from state.runs import Run


def memories_to_erase(store: MemoryStore, memory: Memory, everything: Sequence[Memory]) -> list[Memory]:
    """The memory, its repeats, the facts told in an episode, and all that any of these replaced."""
    replaced: dict[str | None, list[Memory]] = defaultdict(list)
    for each in everything:
        replaced[each.replaced_by].append(each)
    same = dedupe_key(memory.text)
    found: dict[int, Memory] = {}
    queue = [memory, *(each for each in everything if dedupe_key(each.text) == same)]
    for each in queue:
        if each.number in found:
            continue
        found[each.number] = each
        queue += replaced[each.id]
        if each.kind == "episode" and each.origin == "said" and each.run:
            queue += store.told_in(each.run)
        if each.attribute and each.status != "superseded":  # A link of its chain may have been deleted.
            queue += store.where(kind="fact", attribute=each.attribute, status="superseded")
    return list(found.values())


def runs_that_saw(
    newest_first: Sequence[Run], direct: Iterable[str], readers: Mapping[str, Collection[str]]
) -> set[str]:
    """The `direct` runs, and all that their turns reached: later runs on a thread, sub-agents and their callers.

    `readers` names, for a run, those that sent its turns to a model. An older run does so when it is resumed.
    """
    found = set(direct)
    while True:
        before, threads = len(found), set()
        for run in reversed(newest_first):
            if run.id in found or run.thread in threads or run.parent_run in found:
                found.update([run.id, run.parent_run or run.id, *readers.get(run.id, ())])
                threads.add(run.thread)
        if len(found) == before:
            return found
