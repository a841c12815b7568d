"""Refuses a desk whose policy could not be applied as it is written, before any call depends on it."""

from collections.abc import Iterator, Mapping

from state.actions import Level
from state.config.desks import Desk, ToolPolicy
from state.config.rules import ReadCall
from state.i18n import msg
from state.text.validation_errors import suggest
from tools.policy.cel import ExpressionError, compiled
from tools.sources.config_location import ConfigLocation

VARIABLES = {"args", "user", "roles", "earlier", "result", "key", "sum"}


def check_policies(desk: Desk, place: ConfigLocation) -> None:
    for index, read in enumerate(desk.prefetch):
        _check_read(read, desk, place.at(f"prefetch.{index}"))
    for name, policy in desk.tools.items():
        at = place.at(f"tools.{name}")
        for key, expression in _expressions(policy):
            _check_expression(expression, at.at(key))
        for variable, read in policy.lookups.items():
            if variable in VARIABLES:
                raise at.at(f"lookups.{variable}").wrong(msg("that name is taken. Choose another."))
            _check_read(read, desk, at.at(f"lookups.{variable}"))
        if policy.settle:
            _check_read(policy.settle, desk, at.at("settle"))
        if policy.fallback and policy.fallback.tool:
            _check_listed(policy.fallback.tool, desk.tools, at.at("fallback"))
        if policy.cache and policy.level != Level.READ:
            raise at.at("cache").wrong(msg("only an L1 read can be cached. Remove it."))
        if policy.poll and policy.level != Level.READ:
            raise at.at("poll").wrong(msg("only an L1 read can be polled. Remove it."))
        if policy.poll and policy.about:
            raise at.at("poll").wrong(
                msg("it would hold up every other call with the same `about`. Remove one of them.")
            )


def _expressions(policy: ToolPolicy) -> Iterator[tuple[str, str | None]]:
    yield from (("about", policy.about), ("success", policy.success))
    yield from ((f"bind.{name}", expression) for name, expression in policy.bind.items())
    yield from ((f"rules.{index}.when", rule.when) for index, rule in enumerate(policy.rules))
    if policy.poll:
        yield "poll.until", policy.poll.until
    if policy.settle:
        yield "settle.done_when", policy.settle.done_when
    if policy.fallback:
        yield from ((f"fallback.args.{name}", each) for name, each in (policy.fallback.args or {}).items())


def _check_expression(expression: str | None, place: ConfigLocation) -> None:
    try:
        if expression is not None:
            compiled(expression)
    except ExpressionError as error:
        raise place.wrong(str(error)) from error


def _check_read(read: ReadCall, desk: Desk, place: ConfigLocation) -> None:
    _check_listed(read.tool, desk.tools, place)
    if desk.tools[read.tool].level != Level.READ:
        raise place.wrong(msg("{tool} must be an L1 read, since it runs unasked.", tool=read.tool))
    for name, expression in read.args.items():
        _check_expression(expression, place.at(f"args.{name}"))


def _check_listed(tool: str, listed: Mapping[str, ToolPolicy], place: ConfigLocation) -> None:
    if tool not in listed:
        raise place.wrong(
            msg("list {tool} under the desk's tools.{suggestion}", tool=tool, suggestion=suggest(tool, listed))
        )
