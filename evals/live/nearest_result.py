"""Finds the recorded result that answers a live model's call, which may be worded differently."""

from collections.abc import Collection

from evals.harness.case import ANY, Case, RecordedResult
from evals.live.free_text import FreeText
from evals.live.values import agrees, text_in, without_defaults
from state.actions import Arguments
from state.text.tokenizer import terms
from tools.schemas import Schema


def nearest_results(case: Case, tool: str, args: Arguments, schema: Schema, writes: bool) -> list[int]:
    """The positions of the results that fit, the nearest first."""
    given, words = without_defaults(args, schema), set(terms(text_in(args)))
    nearness: dict[int, float] = {}
    for at, recorded in enumerate(case.results):
        if recorded.tool == tool:
            free_text = FreeText(case.said, (each.data for each in case.results[:at]))
            wanted = free_text.masked(without_defaults(recorded.args, schema), schema, writes)
            further = free_text.masked({key: given[key] for key in given.keys() - wanted.keys()}, schema, writes)
            if _fits_write(wanted, given, further) if writes else _fits_read(wanted, given, schema):
                known = set(terms(text_in(recorded.args)))
                nearness[at] = len(words & known) / max(len(words | known), 1)
                nearness[at] += len(words & set(terms(text_in(recorded.data)))) / (len(words) + 1) / 100  # For a tie.
    found = sorted(nearness, key=lambda at: -nearness[at])
    is_a_guess = not writes and found and not nearness[found[0]] and _differ(case, found)
    return [] if is_a_guess else found


def _fits_write(wanted: Arguments, given: Arguments, further: Arguments) -> bool:
    return agrees(wanted, given) and all(each == ANY for each in further.values())


def _fits_read(wanted: Arguments, given: Arguments, schema: Schema) -> bool:
    """It may add a filter, and an optional number, such as a limit, may differ."""
    required = schema.get("required", wanted)
    return agrees({key: each for key, each in wanted.items() if key in required or not _is_option(key, each)}, given)


def _is_option(name: str, value: object) -> bool:
    return isinstance(value, int) and not name.lower().endswith(("id", "number", "page", "offset"))


def _differ(case: Case, found: list[int]) -> bool:
    return any(case.results[at].args != case.results[found[0]].args for at in found)


def as_of(results: list[RecordedResult], same: tuple[int, ...], written: Collection[str]) -> tuple[int, ...]:
    """Of one call's results, those that belong after the writes that have been made so far."""
    due = [at for at in same if results[at].after is None or results[at].after in written] or [same[0]]
    return tuple(at for at in same if results[at].after == results[due[-1]].after)
