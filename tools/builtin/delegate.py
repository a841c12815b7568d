"""The `delegate` tool. The graph's `delegate` node does the work, since a graph must never run inside a tool."""

from typing import Any

from pydantic import Field

from state.actions import OPEN, Action, ActionStatus
from state.config.settings import fingerprint
from state.i18n import msg
from state.runs import RUN_ID_LENGTH, Person
from tools.contract import Args, Context, InvalidCallError, Prepared, TypedTool


class DelegateArgs(Args):
    """The arguments of `delegate`."""

    desk: str
    goal: str = Field(
        default="",
        description="Its part, with every fact that it needs. Leave out to pass on the user's whole message.",
    )


class Delegate(TypedTool[DelegateArgs]):
    """Gives a goal to another desk of the team."""

    name = "delegate"
    args = DelegateArgs
    internal = True

    def __init__(self, context: Context, person: Person) -> None:
        settings, run = context.settings, context.run
        above = {each.desk for each in context.ledger.runs.lineage(run)}
        team = {name: settings.desk(name) for name in settings.desk(run.desk).team if name not in above}
        self._team = {name: desk for name, desk in team.items() if desk.admits(person)}
        self.offered = bool(self._team)
        listing = "\n".join(f"- {name}: {desk.description}" for name, desk in self._team.items())
        self.description = (
            "Have another desk do something, and get its answer. Parts that do not depend on each other go in one "
            f"turn. If desks disagree, do not choose: put both views to the user with ask_user. The desks:\n{listing}"
        )

    def parameters(self) -> dict[str, Any]:
        schema = super().parameters()
        schema["properties"]["desk"]["enum"] = list(self._team)
        return schema

    def prepare(self, args: DelegateArgs) -> Prepared:
        if args.desk not in self._team:
            raise InvalidCallError(
                msg("There is no desk {desk} here. Choose from: {team}.", desk=args.desk, team=", ".join(self._team))
            )
        return super().prepare(args)


def child_id(delegation: Action) -> str:
    return fingerprint(delegation.id)[:RUN_ID_LENGTH]


def disagreement(context: Context, action: Action) -> str | None:
    """Another desk of the same team has proposed or made a different change to the same thing."""
    run = context.run
    if not run.parent_run or not action.writes or not (action.subject or action.about):
        return None
    ledger = context.ledger
    for other in ledger.actions.of_family(ledger.runs.top(run), *OPEN, ActionStatus.DONE):
        same_thing = other.subject == action.subject if action.subject else other.about == action.about
        same_question = other.call.tool == action.call.tool or other.status in OPEN
        if same_thing and same_question and other.writes and other.signature != action.signature:
            desk = ledger.runs.get(other.run).desk
            if desk != run.desk:
                return msg(
                    "The {one} and {other} desks disagree. See {action}: {label}.",
                    one=desk,
                    other=run.desk,
                    action=other.id,
                    label=other.call.label,
                )
    return None
