"""The `current_time` tool."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field

from state.actions import Result
from state.errors import DeskhandError
from state.i18n import msg
from state.text.validation_errors import suggest
from tools.contract import Args, Attempt, TypedTool


class CurrentTimeArgs(Args):
    """The arguments of `current_time`."""

    timezone: str | None = Field(default=None, description=msg("An IANA name such as Asia/Shanghai. Default: local."))


class CurrentTime(TypedTool[CurrentTimeArgs]):
    """Returns the date and time in a time zone."""

    name = "current_time"
    description = "Get the date, weekday and time now, in any time zone."
    args = CurrentTimeArgs
    idempotent = True

    def run(self, change: Any, attempt: Attempt) -> Result:
        zone = _zone(change["timezone"]) if change["timezone"] else None
        now = datetime.now().astimezone(zone)
        data = {"now": now.isoformat(timespec="seconds"), "weekday": f"{now:%A}", "timezone": str(now.tzinfo)}
        return Result(data=data, summary=" ".join(data.values()))


def _zone(name: str) -> ZoneInfo:
    known = {each.lower(): each for each in available_timezones()}
    if found := known.get(name.strip().lower().replace(" ", "_")):
        return ZoneInfo(found)
    fix = suggest(name, known.values()) or msg(" Give an IANA name such as Asia/Shanghai.")
    raise DeskhandError(msg("There is no time zone {name}.", name=name) + fix)
