"""Prints the actions that wait for a decision."""

import json
from collections.abc import Container, Mapping, Sequence

from deskhand.cli.output.terminal import print_table, say, say_preview, shorten, shown
from state.i18n import join, msg
from state.report import Approval

LONGEST_VALUE = 80


def arguments(args: object) -> str:
    return json.dumps(args, ensure_ascii=False)


def about(approval: Approval) -> list[str]:
    """Every argument has a line and is cut by itself, so that a long text cannot push an amount out of sight."""
    args = approval.args
    if approval.kind in ("question", "handover"):
        asked = args.get("question") or args.get("reason") or approval.why
        return [_brief(approval.why if asked == approval.why else asked)]  # Of the two, `why` is sure to have its code.
    if approval.options and (notes := args.get("note") or args.get("notes")):
        return [_brief(notes)]  # The options name the rest.
    return [f"{_brief(name)}: {_brief(value)}" for name, value in args.items()]


def _brief(value: object) -> str:
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        text = " ".join(", ".join(value).split())
        if len(text) <= LONGEST_VALUE:
            return text
        return shown(msg("{values} ({count} in all)", values=shorten(text, LONGEST_VALUE), count=len(value)))
    return shorten(value if isinstance(value, str) and value.strip() else arguments(value), LONGEST_VALUE)


def show_approvals(approvals: Sequence[Approval], users: Mapping[str, str]) -> None:
    """`users` has who asked, for each run that is not the reader's own."""
    if not approvals:
        say(msg("Nothing waits."))
        return
    rows = [
        (each.id, each.level, "\n".join(about(each)), _proposal(each, users.get(each.run)), each.why)
        for each in approvals
    ]
    print_table([msg("Id"), msg("Level"), msg("About"), msg("Proposal"), msg("Why it waits")], rows)
    say()
    say(msg("See one with `deskhand approvals ID`, or go through them with `deskhand approvals --review`."), "dim")


def _proposal(approval: Approval, user: str | None) -> str:
    lines = [f"{number} " + option.label for number, option in enumerate(approval.options, 1)] or [approval.tool]
    return join("\n", [*lines, user and msg("for {user}", user=user)])


def show_approval(
    approval: Approval, aside: bool = False, opening: Sequence[str] = (), new_folders: Container[int] = ()
) -> None:
    """`opening` is a note's title and first lines, and `new_folders` are the options that would make one."""
    heading = ", ".join(about(approval))
    say(f"\n{heading}  ({approval.tool}, {approval.level}, {approval.id})", "bold", aside)
    for at, text in enumerate(opening):
        say(f"  │ {text}", "" if at else "bold", aside)
    if shown(approval.why) != heading:
        say(approval.why, "yellow", aside)
    if approval.preview != approval.why:
        say_preview(approval.preview, aside)
    for at, option in enumerate(approval.options):
        new = msg(" (new folder)") if at in new_folders else ""
        recommended = msg(" (recommended)") if at == 0 and approval.likely else ""
        say(f"  [{at + 1}] " + option.label + new + recommended, "cyan", aside)
