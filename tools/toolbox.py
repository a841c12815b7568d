"""The tools that exist for one run: those that its desk lists, and the loop's own."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from provider.messages import ToolSpec
from state.actions import HAND_OVER, WITHDRAW, Level
from state.config.desks import Desk, ToolPolicy
from state.config.sources import GroupSource
from state.i18n import msg
from state.playbooks import playbook_specs, survey_tools
from state.runs import Person
from state.text.validation_errors import suggest
from tools.builtin import builtin_tools
from tools.builtin.ask_user import AskUser
from tools.builtin.delegate import Delegate
from tools.builtin.handover import HandOver
from tools.builtin.memory import memory_tools
from tools.builtin.read_result import ReadResult
from tools.builtin.withdraw_call import WithdrawCall
from tools.contract import Context, InvalidCallError, Tool
from tools.policy.bound_arguments import BoundArgumentsTool
from tools.policy.cel import ExpressionError, values_of
from tools.policy.desk_access import policy_for
from tools.policy.validate import check_policies
from tools.schemas import compact
from tools.selection import LARGE_DESK, FindTools, ToolSelection
from tools.sources import load
from tools.sources.config_location import ConfigLocation
from tools.sources.group import GroupTool, may_ask

if TYPE_CHECKING:
    from tools.answer_schema import AnswerSchema

MOST_NAMED = 20
BUILT_IN = "built-in"
# For evals: given a listed name that no source has, its policy and the built-in tool if any, the tool to use.
StubFactory = Callable[[str, ToolPolicy, Tool[Any] | None], Tool[Any]]


@dataclass(frozen=True)
class ToolEntry:
    """A tool with the policy that its desk gives it."""

    tool: Tool[Any]
    policy: ToolPolicy
    source: str = BUILT_IN

    @property
    def may_repeat(self) -> bool:
        idempotent = self.tool.idempotent if self.policy.idempotent is None else self.policy.idempotent
        return idempotent or self.policy.level == Level.READ


class Toolbox:
    """One run's tools by name, each with its policy."""

    def __init__(self, context: Context, stub: StubFactory | None = None) -> None:
        """Raises DeskhandError if the desk is set up wrongly or a source is down, before any call is judged."""
        self.context = context
        self._stub = stub
        self.desk = context.settings.desk(context.run.desk)
        self._place = ConfigLocation(context.settings.config_path, f"desks.{context.run.desk}", context.settings.home)
        written = {self._place.at(f"sources.{index}"): source for index, source in enumerate(self.desk.sources)}
        self.sources = [load(source, at) for at, source in written.items() if not isinstance(source, GroupSource)]
        self.entries = self._listed()
        self._group({at: source for at, source in written.items() if isinstance(source, GroupSource)})
        check_policies(self.desk, self._place)
        self._add_the_loops_own()
        self.answer_schema = self._answer_schema()

    def _answer_schema(self) -> "AnswerSchema | None":
        if self.desk.answer_schema is None:
            return None
        from tools.answer_schema import AnswerSchema

        return AnswerSchema(self.desk.answer_schema, self._place.at("answer_schema"))

    def _add_the_loops_own(self) -> None:
        context = self.context
        if context.run.client:  # Its model has the conversation with the user, and runs the loop.
            self.entries.setdefault(ReadResult.name, ToolEntry(ReadResult(context), ToolPolicy(level=Level.READ)))
            return
        hand_over = HandOver(context)
        self.entries[hand_over.name] = ToolEntry(
            hand_over, ToolPolicy(level=Level.READ, approvers=hand_over.terms.roles)
        )
        own: list[Tool[Any]] = [AskUser(), ReadResult(context), WithdrawCall(context)]
        if sum(not entry.tool.internal for entry in self.entries.values()) > LARGE_DESK:
            own.append(FindTools(lambda: self.selection.search))
        if self.desk.team:
            own.append(Delegate(context, self._person))
        for tool in own:
            self.entries.setdefault(tool.name, ToolEntry(tool, ToolPolicy(level=Level.READ)))

    def get(self, name: str) -> ToolEntry:
        if name not in self.entries:
            missing = msg("The {desk} desk has no tool {name}.", desk=self.context.run.desk, name=name)
            raise InvalidCallError(missing + suggest(name, self.entries))
        return self.entries[name]

    def may_call(self, name: str) -> bool:
        return name in self.entries and may_ask(self.entries[name].policy, self._person)

    def changes_things(self, name: str) -> bool:
        """Whether a user must have asked for it: a write, a playbook that writes, a hand-over or a withdrawal."""
        entry = self.entries.get(name)
        is_write = entry is not None and entry.policy.level != Level.READ
        return is_write or name in survey_tools() or name in (HAND_OVER, WITHDRAW)

    @cached_property
    def specs(self) -> list[ToolSpec]:
        """The tools that this run's user may call."""
        return [
            ToolSpec(name=name, description=entry.tool.description, parameters=compact(entry.tool.parameters()))
            for name, entry in self.entries.items()
            if entry.tool.offered and self.may_call(name)
        ]

    @cached_property
    def selection(self) -> ToolSelection:
        internal = {name for name, entry in self.entries.items() if entry.tool.internal}
        return ToolSelection(self.context, self.specs, internal)

    @property
    def identity(self) -> dict[str, Any]:
        """Who is asking, as policy expressions see it."""
        return {"user": self._person.name, "roles": sorted(self._person.roles)}

    @cached_property
    def _person(self) -> Person:
        return self.context.ledger.people.named(self.context.run.user)

    def _listed(self) -> dict[str, ToolEntry]:
        unsourced = set(self.desk.tools).difference(*(source.names for source in self.sources))
        shipped = shipped_tools(self.context, self.desk, unsourced)
        entries = {name: self._entry(name, policy, shipped) for name, policy in self.desk.tools.items()}
        notes_tools = shipped.keys() - {tool.name for tool in _general_tools(self.context, self.desk)}
        for name, entry in entries.items():
            uses_notes = name in notes_tools and entry.source == BUILT_IN
            policy = policy_for(self.context, self._person, name, entry.policy, uses_notes)
            entries[name] = replace(entry, tool=_described(entry.tool, policy.description), policy=policy)
        return entries

    def _entry(self, name: str, policy: ToolPolicy, shipped: dict[str, Tool[Any]]) -> ToolEntry:
        place = self._place.at(f"tools.{name}")
        owners = [source for source in self.sources if name in source.names]
        if len(owners) > 1:
            raise place.wrong(
                msg(
                    "{one} and {other} both have it. Give one a prefix.",
                    one=owners[0].place.key,
                    other=owners[1].place.key,
                )
            )
        if owners:
            tool = owners[0].tool(name)
            if tool.writes and policy.level == Level.READ:
                raise place.wrong(
                    msg("it writes, so it cannot be L1, which is retried and runs in a dry run. Raise it.")
                )
            return ToolEntry(self._bound(tool, policy, place) if policy.bind else tool, policy, owners[0].kind)
        if self._stub:
            stub = self._stub(name, policy, shipped.get(name))
            return ToolEntry(self._bound(stub, policy, place) if policy.bind else stub, policy)
        if name in shipped:
            if policy.bind:
                raise place.at("bind").wrong(msg("only a tool from one of the desk's sources can be bound."))
            return ToolEntry(shipped[name], policy)
        if any(isinstance(source, GroupSource) and source.group == name for source in self.desk.sources):
            raise place.wrong(msg("a group takes its policy from its members. Remove this line, and list them."))
        known = [*(name for source in self.sources for name in source.names), *shipped]
        advice = suggest(name, known) or msg(" Some are: {names}.", names=_first(known))
        raise place.wrong(msg("there is no such tool.") + advice)

    def _bound(self, tool: Tool[Any], policy: ToolPolicy, place: ConfigLocation) -> Tool[Any]:
        parameters = tool.parameters().get("properties", {})
        for name in policy.bind.keys() - parameters.keys():
            raise place.at(f"bind.{name}").wrong(
                msg("{name} has no such argument.{suggestion}", name=tool.name, suggestion=suggest(name, parameters))
            )
        try:
            return BoundArgumentsTool(tool, values_of(policy.bind, self.identity))
        except ExpressionError as error:
            raise place.at("bind").wrong(msg("{error}. It can use user and roles.", error=error)) from error

    def _group(self, groups: dict[ConfigLocation, GroupSource]) -> None:
        """A member is reached only through its group, which keeps one count for its rate limit."""
        ungrouped = dict(self.entries)
        for place, source in groups.items():
            members = {}
            for scope, name in source.scopes.items():
                if name not in ungrouped:
                    raise place.at(f"scopes.{scope}").wrong(
                        msg("list {name} under tools, and in only one scope.", name=name)
                    )
                members[scope] = (ungrouped[name].tool, ungrouped.pop(name).policy)
                del self.entries[name]
            if source.group in self.entries:
                raise place.wrong(msg("two groups are named {group}. Rename one.", group=source.group))
            group = GroupTool(source, members, self._person, place.at("scopes"))
            self.entries[group.name] = ToolEntry(group, group.policy, "group")


def shipped_tools(context: Context, desk: Desk, wanted: set[str]) -> dict[str, Tool[Any]]:
    """Deskhand's own tools, among them all that are wanted. A toolkit is imported only if a name is still missing."""
    shipped = {tool.name: tool for tool in _general_tools(context, desk)}
    if wanted - shipped.keys():
        from tools.notes import notes_tools

        shipped |= {tool.name: tool for tool in notes_tools(context)}
    if wanted - shipped.keys():
        shipped |= {tool.name: tool for tool in playbook_tools(context)}
    return shipped


def playbook_tools(context: Context) -> list[Tool[Any]]:
    toolkits = (resolve_name(spec.toolkit) for spec in playbook_specs().values() if spec.toolkit)
    return [tool for toolkit in toolkits for tool in toolkit(context)]


def _general_tools(context: Context, desk: Desk) -> list[Tool[Any]]:
    """The shipped tools that touch no note. Every other one is for those who may use the notes."""
    return [*builtin_tools(desk), *memory_tools(context)]


def _described(tool: Tool[Any], description: str | None) -> Tool[Any]:
    if description:
        tool = copy(tool)  # A source's tool outlives this run and its config.
        tool.description = description
    return tool


def _first(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED])
