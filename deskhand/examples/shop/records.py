"""The shop's business. Each function is one operation of openapi.yaml, and runs in one transaction."""

import json
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from http import HTTPStatus
from sqlite3 import Connection
from typing import Any

from pydantic import BaseModel, Field

Json = dict[str, Any]


class RefusedError(Exception):
    """The shop refuses a request, with an HTTP status."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Reminder(BaseModel):
    """The body that asks for a shipping reminder."""

    note: str = Field(min_length=1, max_length=500)


class Refund(BaseModel):
    """The body that asks for a refund."""

    amount: Decimal = Field(gt=0, decimal_places=2)
    reason: str = Field(min_length=1, max_length=500)


def list_orders(db: Connection, customer_id: str) -> list[Json]:
    return [get_order(db, row["id"]) for row in _rows(db, "SELECT id FROM orders WHERE customer_id = ?", customer_id)]


def get_order(db: Connection, order_id: str) -> Json:
    order = _found(_rows(db, "SELECT * FROM orders WHERE id = ?", order_id), f"order {order_id}")[0]
    items = _rows(db, "SELECT sku, name, quantity, price FROM items WHERE order_id = ?", order["id"])
    refunds = _rows(db, "SELECT amount FROM refunds WHERE order_id = ?", order["id"])
    placed = _day(order.pop("days_ago"))
    return order | {
        "placed_on": placed,
        "items": [item | {"price": item["price"] / 100} for item in items],
        "total": sum(item["price"] * item["quantity"] for item in items) / 100,
        "refunded": sum(refund["amount"] for refund in refunds) / 100,
    }


def get_logistics(db: Connection, order_id: str) -> Json:
    order_id = get_order(db, order_id)["id"]
    if not (parcels := _rows(db, "SELECT * FROM parcels WHERE order_id = ?", order_id)):
        return {"order_id": order_id, "status": "not_shipped"}
    scans = _rows(db, "SELECT * FROM scans WHERE order_id = ? ORDER BY days_ago DESC", order_id)
    return parcels[0] | {
        "scans": [{"on": _day(scan["days_ago"]), "event": scan["event"]} for scan in scans],
        "days_since_last_scan": scans[-1]["days_ago"],
    }


def get_stock(db: Connection, sku: str) -> list[Json]:
    return _found(_rows(db, "SELECT * FROM stock WHERE sku = ?", sku), f"product {sku}")


def get_refund_policy(db: Connection) -> Json:
    return {
        "terms": [
            "An order can be refunded in whole or in part, up to its total.",
            "Refunds of more than 5,000 on one order, in sum, are checked by a supervisor.",
            "The money goes back the way it was paid, within 5 working days.",
        ]
    }


def create_reminder(db: Connection, order_id: str, body: bytes) -> Json:
    reminder, parcel = Reminder.model_validate_json(body), get_logistics(db, order_id)
    if parcel["status"] == "delivered":
        return {"ok": False, "error": "The parcel has been delivered."}
    added = db.execute("INSERT INTO reminders VALUES (NULL, ?, ?)", (parcel["order_id"], reminder.note))
    return {"ok": True, "id": f"RM{added.lastrowid:04}", "order_id": parcel["order_id"], "answer_by": _day(-1)}


def create_refund(db: Connection, order_id: str, body: bytes) -> Json:
    refund, order = Refund.model_validate_json(body), get_order(db, order_id)
    if refund.amount + Decimal(str(order["refunded"])) > Decimal(str(order["total"])):
        return {"ok": False, "error": "That is more than what is left of the order's total."}
    cents = int(refund.amount * 100)
    added = db.execute("INSERT INTO refunds VALUES (NULL, ?, ?, ?)", (order["id"], cents, refund.reason))
    return {"ok": True, "id": f"RF{added.lastrowid:04}", "order_id": order["id"], "amount": cents / 100}


def get_request(db: Connection, key: str) -> Any:
    return json.loads(_found(_rows(db, "SELECT answer FROM requests WHERE key = ?", key), "such request")[0]["answer"])


def once(db: Connection, key: str | None, request: str, write: Callable[[], Json]) -> Any:
    """The key and the answer are stored in the write's own transaction, so there is never one without the other."""
    if not key:
        raise RefusedError(HTTPStatus.BAD_REQUEST, "A write needs an Idempotency-Key header.")
    for seen in _rows(db, "SELECT * FROM requests WHERE key = ?", key):
        if seen["request"] != request:
            raise RefusedError(HTTPStatus.UNPROCESSABLE_ENTITY, "This Idempotency-Key was used for another request.")
        return json.loads(seen["answer"])
    answer = write()
    db.execute("INSERT INTO requests VALUES (?, ?, ?)", (key, request, json.dumps(answer)))
    return answer


def _rows(db: Connection, query: str, *values: str) -> list[Json]:
    return [dict(row) for row in db.execute(query, values)]


def _found(rows: list[Json], what: str) -> list[Json]:
    if not rows:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"There is no {what}.")
    return rows


def _day(days_ago: int) -> str:
    return (date.today() - timedelta(days=days_ago)).isoformat()
