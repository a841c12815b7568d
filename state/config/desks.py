"""A desk in deskhand.yaml: its model, its limits and the policy for each tool."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from state.actions import Level
from state.config.base import Section
from state.config.rules import Fallback, Handover, Poll, ReadCall, Rule, Settle
from state.config.sources import Sources
from state.i18n import LocalizableStr, msg
from state.model import ToolCalling
from state.runs import Person

VariableName = Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")]


def _valid_rate(rate: str) -> str:
    from limits import parse_many

    try:
        parse_many(rate)
    except ValueError:
        raise ValueError(msg("write it like 100/minute")) from None
    return rate


class ToolPolicy(Section):
    """One tool's entry in a desk: its level, approvers, limits and rules."""

    level: Level = Level.BUSINESS_WRITE
    description: str | None = Field(default=None, min_length=1)  # In place of the tool's own.
    enabled: bool | None = None  # Unset means on, except at L4.
    roles: list[str] = []  # Who may ask for it. Empty means every user.
    approvers: list[str] = []  # Who may approve it. Empty means the person who asked, or the owner.
    idempotent: bool | None = None  # Unset leaves it to the tool.
    timeout: float = Field(default=60, gt=0)
    retry_waits: tuple[float, ...] = (1, 2, 4)  # Seconds before each retry of a read or an idempotent call.
    rate_limit: Annotated[str, AfterValidator(_valid_rate)] | None = None
    result_fields: list[str] | None = Field(default=None, alias="fields")
    digest: str | None = None  # One line for a result, such as "order {id} is {status}".
    hosts: list[str] = []  # Where an outbound tool may go unasked.
    confirm: bool = False  # The person who asked says yes first, whoever else must.
    bind: dict[str, str] = {}  # Arguments that come from the caller's identity.
    identifiers: list[str] | None = None  # Arguments that must come from the user or a result. Unset goes by name.
    lookups: dict[str, ReadCall] = {}
    about: str | None = None  # What the call concerns. Calls about one thing see each other and never overlap.
    rules: list[Rule] = []
    success: str | None = None
    settle: Settle | None = None
    fallback: Fallback | None = None
    cache: float | None = Field(default=None, gt=0)  # Seconds for which a read's result is used again.
    poll: Poll | None = None


class ModelOptions(Section):
    """The model keys that the `endpoint` section and a desk share.

    What is left unset takes its default from ModelSettings, which also checks the values.
    """

    model: str | None = None
    provider: str | None = None
    base_url: str | None = None
    api_version: str | None = None
    use_responses_api: bool | None = None
    api_key: str | None = Field(default=None, repr=False)
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    stop: list[str] | str | None = None
    extra_body: dict[str, Any] | None = None
    parallel_tool_calls: bool | None = None
    context_window: int | None = None
    tool_calling: ToolCalling | None = None
    timeout: float | None = None
    max_retries: int | None = None
    retry_wait: float | None = None
    send_reasoning: str | None = None


class Desk(ModelOptions):
    """One desk: its instructions, model, limits, tools and team."""

    description: LocalizableStr = ""
    instructions: str = ""
    context: dict[VariableName, bool | int | float | str] = {}  # The instructions' variables, with their defaults.
    answer_schema: dict[str, Any] | None = None
    max_steps: int = Field(default=15, gt=0)
    token_budget: int | None = Field(default=None, gt=0)
    time_budget: float | None = Field(default=None, gt=0)  # Seconds of work.
    sources: Sources = []
    tools: dict[str, ToolPolicy] = {}
    roles: list[str] = []  # Who may use the desk. Empty means every user.
    prefetch: list[ReadCall] = []
    handover: Handover | None = None
    team: list[str] = []  # The desks that it may delegate to.

    def instructions_with(self, given: Mapping[str, str]) -> str:
        """Each declared `{name}` becomes its value. Any other braces stay as they are."""
        values = {name: each if isinstance(each, str) else json.dumps(each) for name, each in self.context.items()}
        values |= {name: given[name] for name in values.keys() & given.keys()}
        return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), self.instructions).strip()

    def admits(self, person: Person) -> bool:
        return not self.roles or person.is_owner or not person.roles.isdisjoint(self.roles)

    def is_staff(self, person: Person) -> bool:
        return self.handover is not None and not person.roles.isdisjoint(self.handover.roles)

    @field_validator("tools", mode="before")
    @classmethod
    def _allow_bare_names(cls, tools: object) -> object:
        if isinstance(tools, list) and all(isinstance(name, str) for name in tools):
            tools = dict.fromkeys(tools)
        if isinstance(tools, dict):
            return {name: {} if policy is None else policy for name, policy in tools.items()}
        return tools
