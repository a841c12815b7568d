"""Several reads offered as one tool with a `scope`. Each member keeps its own policy."""

from dataclasses import replace
from typing import Any

from state.actions import Arguments, Level, Result
from state.config.desks import ToolPolicy
from state.config.sources import GroupSource
from state.errors import NotAllowedError
from state.i18n import msg
from state.runs import Person
from tools.contract import Attempt, InvalidCallError, Prepared, Tool
from tools.execution.result_filter import filter_result
from tools.policy.permissions import check_may_ask
from tools.schemas import Schema, compact
from tools.sources.config_location import ConfigLocation

Member = tuple[Tool[Any], ToolPolicy]
# A member with any other key is refused, so that no rule is lost by joining a group.
_SUPPORTED_KEYS = {"level", "enabled", "roles", "idempotent", "timeout", "retry_waits", "rate_limit", "result_fields"}
_SUPPORTED_KEYS |= {"description", "digest", "hosts"}


def may_ask(policy: ToolPolicy, person: Person) -> bool:
    try:
        check_may_ask("", policy, person)
    except NotAllowedError:
        return False
    return True


class GroupTool(Tool[tuple[str, Any]]):
    """A tool that passes each call to the member that its `scope` names."""

    def __init__(self, source: GroupSource, members: dict[str, Member], person: Person, place: ConfigLocation) -> None:
        for scope, (tool, policy) in members.items():
            if policy.level != Level.READ or tool.scope or "scope" in tool.parameters().get("properties", {}):
                raise place.at(scope).wrong(
                    msg("{name} must be an L1 read with no scope of its own to join a group.", name=tool.name)
                )
            for key in sorted(policy.model_dump(exclude_defaults=True).keys() - _SUPPORTED_KEYS):
                raise place.at(scope).wrong(
                    msg("{name} has {key}, which a group cannot uphold. List it by itself.", name=tool.name, key=key)
                )
        self.name = source.group
        self._members = members
        self._person = person
        self._open = {scope: tool for scope, (tool, policy) in members.items() if may_ask(policy, person)}
        self.description = "\n".join(filter(None, [source.description, *map(self._about, self._open)]))

    @property
    def policy(self) -> ToolPolicy:
        """The ledger counts calls under the group's name, so each member's rate limit holds for them all."""
        policies = [policy for _, policy in self._members.values()]
        return ToolPolicy(
            level=Level.READ,
            enabled=bool(self._open),
            timeout=max(policy.timeout for policy in policies),
            retry_waits=min((policy.retry_waits for policy in policies), key=len),
            rate_limit=";".join(dict.fromkeys(policy.rate_limit for policy in policies if policy.rate_limit)) or None,
            hosts=[host for host in policies[0].hosts if all(host in policy.hosts for policy in policies)],
        )

    def _about(self, scope: str) -> str:
        schema = self._open[scope].parameters()
        names = (name if name in schema.get("required", ()) else f"{name}?" for name in schema.get("properties", {}))
        return f"scope={scope} ({', '.join(names)}): {self._open[scope].description}"

    def parameters(self) -> Schema:
        variants: dict[str, list[Schema]] = {"scope": [{"type": "string", "enum": list(self._open)}]}
        definitions: Schema = {}
        for tool in self._open.values():
            schema = compact(tool.parameters())
            definitions |= schema.get("$defs", {})
            for name, each in schema["properties"].items():
                if each not in variants.setdefault(name, []):
                    variants[name].append(each)
        properties = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in variants.items()}
        return {"properties": properties, "required": ["scope"]} | ({"$defs": definitions} if definitions else {})

    def validate(self, args: Arguments) -> tuple[str, Any]:
        scope = args.get("scope")
        if not isinstance(scope, str) or scope not in self._members:
            raise InvalidCallError(
                msg(
                    "Bad arguments for {name}: scope must be one of {scopes}.",
                    name=self.name,
                    scopes=", ".join(self._open),
                )
            )
        tool = self._allowed(scope)
        own = tool.parameters().get("properties", {})
        # A model may send null for the other scopes' parameters.
        given = {key: value for key, value in args.items() if key != "scope" and (value is not None or key in own)}
        return scope, tool.validate(given)

    def canonical(self, args: tuple[str, Any]) -> Any:
        return [args[0], self._members[args[0]][0].canonical(args[1])]

    def prepare(self, args: tuple[str, Any]) -> Prepared:
        prepared = self._members[args[0]][0].prepare(args[1])
        return replace(prepared, change={"scope": args[0], "change": prepared.change})

    def run(self, change: Any, attempt: Attempt) -> Result:
        tool, policy = self._allowed(change["scope"]), self._members[change["scope"]][1]
        return filter_result(tool.run(change["change"], replace(attempt, timeout=policy.timeout)), policy)

    def _allowed(self, scope: str) -> Tool[Any]:
        if scope not in self._members:
            raise NotAllowedError(msg("{name} no longer has the scope {scope}.", name=self.name, scope=scope))
        tool, policy = self._members[scope]
        check_may_ask(msg("{name} with scope {scope}", name=self.name, scope=scope), policy, self._person)
        return tool
