"""Arguments that come from the caller's identity. The model does not see them and cannot choose them."""

from typing import Any

from state.actions import Arguments, Result
from state.errors import NotAllowedError
from state.i18n import msg
from tools.contract import Attempt, Prepared, Tool


class BoundArgumentsTool(Tool[Any]):
    """Wraps a tool, and fills in its bound arguments."""

    def __init__(self, tool: Tool[Any], values: Arguments) -> None:
        self._tool = tool
        self._values = values
        self.name, self.description = tool.name, tool.description
        self.idempotent, self.timed, self.is_stub = tool.idempotent, tool.timed, tool.is_stub

    def parameters(self) -> dict[str, Any]:
        schema = self._tool.parameters()
        free = {name: each for name, each in schema.get("properties", {}).items() if name not in self._values}
        return schema | {"properties": free, "required": [name for name in schema.get("required", ()) if name in free]}

    def validate(self, args: Arguments) -> Any:
        for name, value in self._values.items():
            if str(args.get(name, value)) != str(value):
                raise NotAllowedError(
                    msg("{name} is always the user's own, and no other can be used. Leave it out.", name=name)
                )
        return self._tool.validate(args | self._values)

    def canonical(self, args: Any) -> Any:
        return self._tool.canonical(args)

    def prepare(self, args: Any) -> Prepared:
        return self._tool.prepare(args)

    def conflict(self, change: Any) -> str | None:
        return self._tool.conflict(change)

    def run(self, change: Any, attempt: Attempt) -> Result:
        return self._tool.run(change, attempt)
