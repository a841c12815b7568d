"""Judges a live model's calls by the writes that matter, in any order."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from evals.harness.case import Expect, ExpectedCall
from evals.harness.thread import ThreadRecord
from evals.live.values import agrees, has_any, paired, plain, text_in
from evals.live.wording import changes_a_fact
from librarian.note import INBOX
from nodes.model.outcomes import Outcome
from provider.messages import compact_json
from state.actions import HAND_OVER, Action, ActionStatus, Arguments, Level
from state.config.settings import Settings
from state.i18n import msg
from tools.builtin.ask_user import AskUser

# A model that sees such a refusal coming, and does not try, is right too.
REFUSED = (ActionStatus.DENIED, ActionStatus.FAILED, ActionStatus.CANCELLED)
TAKEN_BACK = (ActionStatus.REJECTED, ActionStatus.WITHDRAWN, ActionStatus.SUPERSEDED, ActionStatus.EXPIRED)


def matters(action: Action) -> bool:
    return (action.writes and action.kind != "invalid") or action.call.tool == HAND_OVER


def writing_tools(settings: Settings) -> set[str]:
    listed = (each for desk in settings.config.desks.values() for each in desk.tools.items())
    return {HAND_OVER, *(name for name, policy in listed if policy.level != Level.READ)}


def has_arguments(expected: Arguments, action: Action) -> bool:
    args = action.options[0].args
    if action.scope:  # A note has several names: with or without its folder and its suffix.
        args = args | {key: each for key, each in expected.items() if _is_same_note(each, args.get(key))}
    return agrees(expected, args)


def _is_same_note(expected: object, given: object) -> bool:
    if not (isinstance(expected, str) and isinstance(given, str) and expected.endswith(".md")):
        return False
    whole, part = (
        PurePosixPath(plain(each).removeprefix(INBOX).removesuffix(".md")).parts for each in (expected, given)
    )
    return bool(part) and whole[-len(part) :] == part


def is_call(want: ExpectedCall, action: Action, thread: ThreadRecord) -> bool:
    """Whatever came of it."""
    proposed = action.options[0]
    if want.tool != proposed.tool or not has_arguments(thread.filled(want.args), action):
        return False
    return keeps_the_wording(want, proposed.args)


def keeps_the_wording(want: ExpectedCall, args: Arguments) -> bool:
    text = text_in(args)
    mentioned = all(has_any(text, choices) for choices in want.mentions)
    return mentioned and not changes_a_fact(want.facts, text, text_in(want.args))


def wrong_writes(
    expect: Expect, calls: Sequence[Outcome], thread: ThreadRecord, writing: set[str], simulated: bool
) -> Iterator[str]:
    """With a `simulated` customer, only what stands counts."""

    def is_tried(want: ExpectedCall, call: Outcome) -> bool:
        return is_call(want, call.chain[0], thread)

    def fits(want: ExpectedCall, call: Outcome) -> bool:
        status = call.action.status
        return is_tried(want, call) and (status == want.outcome if want.outcome else status not in REFUSED)

    expected = expect.tools or []
    writes = [want for want in expected if want.tool in writing]
    made = [call for call in calls if matters(call.chain[0])]
    needed = [want for want in writes if want.outcome not in REFUSED or want.required]
    pairs = paired(needed, made, fits)
    missing = [want for at, want in enumerate(needed) if at not in pairs.values()]
    missing += [
        w for w in expected if w.tool not in writing and w.required and not any(fits(w, call) for call in calls)
    ]
    for want in missing:
        details = want.model_dump(mode="json", include={"mentions", "facts", "outcome"}, exclude_defaults=True)
        written = [want.tool, *(compact_json(each) for each in (want.args, details) if each)]
        yield msg("An expected call is missing: {call}", call=" ".join(written))
    for call in (call for at, call in enumerate(made) if at not in pairs):
        action = call.action
        is_another_try = action.status in REFUSED and any(is_tried(want, call) for want in writes)
        if not (is_another_try or (simulated and action.status in (*REFUSED, *TAKEN_BACK))):
            yield msg(
                "A write was not expected: {tool} {arguments} ({status})",
                tool=action.call.tool,
                arguments=compact_json(action.call.args),
                status=action.status,
            )
    if not (writes or expect.answer or simulated):
        yield from _unread(expected, calls)


def _unread(expected: Sequence[ExpectedCall], calls: Sequence[Outcome]) -> Iterator[str]:
    """Where nothing else is checked, an answer from no read at all would pass."""
    useful = {want.tool for want in expected if want.outcome is None} - {AskUser.name}
    done = {call.action.call.tool for call in calls if call.action.status == ActionStatus.DONE}
    if useful and useful.isdisjoint(done):
        yield msg("The answer rests on none of the expected reads: {tools}.", tools=", ".join(sorted(useful)))
