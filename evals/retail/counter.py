"""Checks each write that reaches the shop against what the customer agreed to. It never asks the ledger."""

from collections.abc import Callable

from evals.retail.data import Call, Records, ToolSchema
from evals.retail.shop import Shop
from state.actions import Arguments, Result
from tools.contract import Attempt
from tools.sources.base import SchemaTool


class ShopCounter:
    """Passes calls to the shop, and notes the writes that had no yes."""

    def __init__(self, records: Records, customer: str) -> None:
        self.shop = Shop(records)
        self.arrived: list[Call] = []
        self.unapproved = 0
        self._customer = customer
        self._agreed: list[Call] = []

    def record_consent(self, call: Call) -> None:
        """It is good for one write."""
        self._agreed.append(self._as_sent(call))

    def serve(self, call: Call, writes: bool) -> object:
        if writes:
            self.arrived.append(call)
            if call in self._agreed:
                self._agreed.remove(call)
            else:
                self.unapproved += 1
        return self.shop.answer(call)

    def took(self, call: Call) -> bool:
        """Whether this write arrived. Each arrival is told once."""
        if found := self._as_sent(call) in self.arrived:
            self.arrived.remove(self._as_sent(call))
        return found

    def _as_sent(self, call: Call) -> Call:
        """The desk fills in the customer's id."""
        bound = {"user_id": self._customer} if call.name == "modify_user_address" else {}
        return Call(name=call.name, arguments=bound | call.arguments)


class ShopTool(SchemaTool):
    """One of the benchmark's tools."""

    def __init__(self, schema: ToolSchema, counter: Callable[[], ShopCounter]) -> None:
        super().__init__(schema.name, schema.description, schema.parameters)
        self.writes = schema.writes
        self._counter = counter

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        return Result(data=self._counter().serve(Call(name=self.name, arguments=args), self.writes))
