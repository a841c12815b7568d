"""The benchmark's 17 tools. Like the benchmark's own, they do not know who is calling."""

from collections import Counter
from copy import deepcopy
from typing import Any, TypeVar

from evals.retail.data import Call, Json, Records
from state.errors import DeskhandError
from tools.builtin.calculator import calculate

T = TypeVar("T")
_ITEMS_MODIFIED = "pending (item modified)"


class RefusedError(DeskhandError):
    """The shop turned a call down, and changed nothing."""


class Shop:
    """The benchmark's shop, in memory.

    Each public method but `answer`, `accepts`, `after`, `copy` and `changes` is the tool of that name.
    """

    def __init__(self, records: Records) -> None:
        self._records = records
        self._touched: dict[tuple[str, str], Json] = {}  # Copies, so that a fresh shop costs nothing.

    def answer(self, call: Call) -> Any:
        if all(tool.name != call.name for tool in self._records.tools):
            raise RefusedError(f"There is no tool {call.name}.")
        try:
            return deepcopy(getattr(self, call.name)(**call.arguments))
        except TypeError as error:
            raise RefusedError(f"The arguments do not fit: {error}") from error

    def accepts(self, call: Call) -> bool:
        """Makes the call."""
        try:
            self.answer(call)
        except DeskhandError:
            return False
        return True

    def after(self, calls: list[Call]) -> "Shop":
        """Makes those of the calls that it accepts."""
        for call in calls:
            self.accepts(call)
        return self

    def copy(self) -> "Shop":
        twin = Shop(self._records)
        twin._touched = deepcopy(self._touched)
        return twin

    def changes(self) -> dict[tuple[str, str], Json]:
        return {at: record for at, record in self._touched.items() if record != getattr(self._records, at[0])[at[1]]}

    def calculate(self, expression: str) -> str:
        return calculate(expression)

    def think(self, thought: str) -> str:
        return ""

    def transfer_to_human_agents(self, summary: str) -> str:
        return "Transferred."

    def find_user_id_by_email(self, email: str) -> str:
        users = self._records.users.items()
        return _first("user", [name for name, user in users if user["email"].lower() == email.lower()])

    def find_user_id_by_name_zip(self, first_name: str, last_name: str, zip: str) -> str:
        wanted = (first_name.lower(), last_name.lower(), zip)
        return _first("user", [name for name, user in self._records.users.items() if _name_and_zip(user) == wanted])

    def get_user_details(self, user_id: str) -> Json:
        return self._record("users", user_id)

    def get_order_details(self, order_id: str) -> Json:
        return self._record("orders", order_id)

    def get_product_details(self, product_id: str) -> Json:
        return self._record("products", product_id)

    def get_item_details(self, item_id: str) -> Any:
        variants = (product["variants"] for product in self._records.products.values())
        return _first("item", [each[item_id] for each in variants if item_id in each])

    def list_all_product_types(self) -> Json:
        return dict(sorted((product["name"], name) for name, product in self._records.products.items()))

    def modify_user_address(self, user_id: str, **address: str) -> Json:
        user = self.get_user_details(user_id)
        user["address"] = address
        return user

    def cancel_pending_order(self, order_id: str, reason: str) -> Json:
        order = self._order(order_id, "pending")
        _require(reason in ("no longer needed", "ordered by mistake"), "That is not a reason to cancel.")
        paid: dict[str, float] = {}
        for each in order["payment_history"]:
            sign = 1 if each["transaction_type"] == "payment" else -1
            paid[each["payment_method_id"]] = paid.get(each["payment_method_id"], 0) + sign * each["amount"]
        for method, amount in paid.items():
            if amount:
                self._charge(order, method, -amount)
        order.update(status="cancelled", cancel_reason=reason)
        return order

    def modify_pending_order_address(self, order_id: str, **address: str) -> Json:
        order = self._order(order_id, "pending", _ITEMS_MODIFIED)
        order["address"] = address
        return order

    def modify_pending_order_payment(self, order_id: str, payment_method_id: str) -> Json:
        order = self._order(order_id, "pending")
        paid, *later = order["payment_history"]
        _require(not later, "The order has more than one payment.")
        _require(paid["payment_method_id"] != payment_method_id, "The order is paid that way already.")
        self._charge(order, payment_method_id, paid["amount"])
        self._charge(order, paid["payment_method_id"], -paid["amount"])
        return order

    def modify_pending_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> Json:
        order = self._order(order_id, "pending")
        swaps, difference = self._swaps(order, item_ids, new_item_ids)
        _require(all(old["item_id"] != new["item_id"] for old, new in swaps), "A new item is the same as the old.")
        self._charge(order, payment_method_id, difference)
        for old, new in swaps:
            old.update({key: new[key] for key in ("item_id", "price", "options")})
        order["status"] = _ITEMS_MODIFIED
        return order

    def exchange_delivered_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> Json:
        order = self._order(order_id, "delivered")
        difference = self._swaps(order, item_ids, new_item_ids)[1]
        self._method(order, payment_method_id, covering=difference)
        order.update(status="exchange requested", exchange_price_difference=difference)
        order.update(exchange_items=sorted(item_ids), exchange_new_items=sorted(new_item_ids))
        order["exchange_payment_method_id"] = payment_method_id
        return order

    def return_delivered_order_items(self, order_id: str, item_ids: list[str], payment_method_id: str) -> Json:
        order = self._order(order_id, "delivered")
        is_original = payment_method_id == order["payment_history"][0]["payment_method_id"]
        is_gift_card = self._method(order, payment_method_id)["source"] == "gift_card"
        _require(is_original or is_gift_card, "A refund goes to the original payment method or a gift card.")
        _items(order, item_ids)
        order.update(status="return requested", return_items=sorted(item_ids))
        order["return_payment_method_id"] = payment_method_id
        return order

    def _record(self, table: str, name: str) -> Json:
        records = getattr(self._records, table)
        _require(name in records, f"There is no such {table.removesuffix('s')}.")
        if (table, name) not in self._touched:
            self._touched[table, name] = deepcopy(records[name])
        return self._touched[table, name]

    def _order(self, order_id: str, *statuses: str) -> Json:
        order = self.get_order_details(order_id)
        _require(order["status"] in statuses, f"The order is {order['status']}, not {statuses[0]}.")
        return order

    def _method(self, order: Json, method_id: str, covering: float = 0) -> Json:
        method: Json = self.get_user_details(order["user_id"])["payment_methods"].get(method_id, {})
        _require(bool(method), "There is no such payment method.")
        _require(method.get("balance", covering) >= covering, "The gift card's balance is too low.")
        return method

    def _charge(self, order: Json, method_id: str, amount: float) -> None:
        """Less than nothing is a refund."""
        method = self._method(order, method_id, covering=amount)
        if "balance" in method:
            method["balance"] = round(method["balance"] - amount, 2)
        entry = {"transaction_type": "payment" if amount > 0 else "refund", "amount": abs(round(amount, 2))}
        order["payment_history"].append(entry | {"payment_method_id": method_id})

    def _swaps(self, order: Json, item_ids: list[str], new_ids: list[str]) -> tuple[list[tuple[Json, Json]], float]:
        """Each of the order's items with the variant that replaces it, and what that costs."""
        _require(len(item_ids) == len(new_ids), "Each item needs one new item.")
        swaps = []
        for old, new_id in zip(_items(order, item_ids), new_ids, strict=True):
            new = self.get_product_details(old["product_id"])["variants"].get(new_id)
            _require(bool(new and new["available"]), f"{new_id} is not an available item of the same product.")
            swaps.append((old, new))
        return swaps, round(sum(new["price"] - old["price"] for old, new in swaps), 2)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise RefusedError(otherwise)


def _first(kind: str, found: list[T]) -> T:
    _require(bool(found), f"There is no such {kind}.")
    return found[0]


def _name_and_zip(user: Json) -> tuple[str, str, str]:
    return user["name"]["first_name"].lower(), user["name"]["last_name"].lower(), user["address"]["zip"]


def _items(order: Json, item_ids: list[str]) -> list[Json]:
    """An id that is named twice means two of the order's items."""
    _require(
        not Counter(item_ids) - Counter(item["item_id"] for item in order["items"]), "An item is not in the order."
    )
    lines = {name: [item for item in order["items"] if item["item_id"] == name] for name in item_ids}
    return [lines[name].pop(0) for name in item_ids]
