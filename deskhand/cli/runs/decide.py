"""Commands that approve or reject what waits, and that resume or undo a run."""

from typing import Annotated, Any

import typer

from deskhand.cli.output.rules import say_notices
from deskhand.cli.output.terminal import print_json, progress_bars, say
from deskhand.cli.runs.edits import parse_edit
from deskhand.cli.session import AsJson, RunId, Session, User
from state.errors import NotFoundError, UsageError
from state.i18n import msg

Ids = Annotated[list[str] | None, typer.Argument(metavar="ID...", help="From `deskhand approvals`.")]
Every = Annotated[bool, typer.Option("--all", help="Everything that waits and passes the filters.")]
OfRun = Annotated[str | None, typer.Option("--run", help="Only this run's.")]
OfTool = Annotated[
    str | None, typer.Option("--tool", help="Only where this tool is the first option, such as file_note.")
]
OfTopic = Annotated[str | None, typer.Option("--topic", help="Only where this topic is the best guess.")]


def approvals(
    ids: Ids = None,
    run: OfRun = None,
    review: Annotated[bool, typer.Option("--review", help="Go through them, one keypress for each.")] = False,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for a decision, or show some in full."""
    from deskhand.cli.output.approvals import show_approval, show_approvals
    from deskhand.cli.review import InteractiveReview
    from nodes.run.spoken_rules import notices_of_run

    session = Session(as_json, user)

    def chosen(to_decide: bool = False) -> list[Any]:
        return [each for each in session.service.approvals(session.person, run, to_decide) if not ids or each.id in ids]

    waiting = chosen()
    if missing := ", ".join(sorted(set(ids or ()) - {each.id for each in waiting})):
        raise NotFoundError(msg("Nothing waits as {ids}. List what does with: deskhand approvals", ids=missing))

    if review and session.interactive:
        asking = InteractiveReview(session.service, session.person)
        while asking.ask_about(chosen(to_decide=True)):
            pass
        say(msg("{count} still waiting.", count=len(chosen())))
        for reviewed in dict.fromkeys(each.run for each in waiting):
            notices = notices_of_run(session.service.ledger, session.service.ledger.runs.get(reviewed))
            say_notices(each for each in notices if each.status == "offered")
    elif as_json:
        print_json(waiting)
    elif ids or (review and waiting):
        for approval in waiting:
            show_approval(approval)
    else:
        runs = (session.service.ledger.runs.get(each) for each in {approval.run for approval in waiting})
        show_approvals(waiting, {each.id: each.user for each in runs if each.user != session.person.name})


def approve(
    ids: Ids = None,
    choose: Annotated[int | None, typer.Option(help="Take this option, not the first.")] = None,
    edit: Annotated[str | None, typer.Option(metavar="JSON", help="Keys to change in the arguments.")] = None,
    answer: Annotated[str, typer.Option("--answer", "--reason", help="Your answer to a question, or a note.")] = "",
    keep_both: Annotated[bool, typer.Option("--keep-both", help="Withdraw no request about the same thing.")] = False,
    every: Every = False,
    run: OfRun = None,
    tool: OfTool = None,
    topic: OfTopic = None,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Say yes, and carry the run on."""
    changes = None if edit is None else parse_edit(edit)
    session = Session(as_json, user)
    chosen = _select(session, ids, every, run, tool, topic)
    _decide(
        session,
        _without_checks(session, chosen) if every else chosen,
        True,
        choose=choose,
        edit=changes,
        message=answer,
        keep_both=keep_both,
    )


def reject(
    ids: Ids = None,
    reason: Annotated[str, typer.Option(help="Why, for the record and for the model.")] = "",
    every: Every = False,
    run: OfRun = None,
    tool: OfTool = None,
    topic: OfTopic = None,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Say no, or withdraw your own request, and carry the run on. It is not proposed again."""
    session = Session(as_json, user)
    _decide(session, _select(session, ids, every, run, tool, topic), False, message=reason)


def resume(run: RunId, user: User = None, as_json: AsJson = False) -> None:
    """Carry on a run that was interrupted or that waits."""
    session = Session(as_json, user)
    session.drive(lambda: [session.agent.resume(run)])


def undo(
    run: RunId,
    only: Annotated[list[str] | None, typer.Option(metavar="PATH", help="Just this note. Repeat it for more.")] = None,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Take back what a run changed, and withdraw what it left waiting."""
    from deskhand.cli.output.reports import show_undo

    session = Session(as_json, user)
    with progress_bars():
        report = session.agent.undo(run, only=only or ())
    if as_json:
        print_json(report)
    else:
        show_undo(report)
    if report.partial:
        raise typer.Exit(1)


def _select(
    session: Session, ids: list[str] | None, every: bool, run: str | None, tool: str | None, topic: str | None
) -> list[str]:
    if bool(ids) == every or (ids and (run or tool or topic)):
        raise UsageError(
            msg("Give either ids, or --all with any of --run, --tool and --topic. See: deskhand approvals")
        )
    if ids:
        return list(dict.fromkeys(ids))
    waiting = session.agent.approvals(run)
    return [each.id for each in waiting if tool in (None, each.tool) and topic in (None, each.args.get("topic"))]


def _without_checks(session: Session, ids: list[str]) -> list[str]:
    """A call that may have taken effect already is run again only by its id."""
    checks = [each.id for each in session.service.ledger.actions.by_id(ids).values() if each.kind == "retry"]
    if checks:
        say(
            msg(
                "Left out, since they may have taken effect: {ids}. Check, then decide by id.",
                ids=", ".join(checks),
            ),
            aside=True,
        )
    return [each for each in ids if each not in checks]


def _decide(session: Session, ids: list[str], yes: bool, **details: Any) -> None:
    from state.actions import Decision

    if not ids:
        say(msg("Nothing that waits passes the filters."), aside=True)
    decisions = [Decision(action=action, approve=yes, **details) for action in ids]
    session.drive(lambda: session.agent.decide(decisions), ask=False)
