"""The Python tools of an office's equipment desk. A copy of this file keeps its records in the file beside it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from langchain_core.tools import ToolException, tool

Row = dict[str, Any]
Tables = dict[str, list[Row]]
RECORDS = Path(__file__).with_name("equipment.json")


@tool
def find_staff(name: str) -> list[Row]:
    """Find colleagues by name, with their id, team and phone extension."""
    return _named(_read()["staff"], name, "colleague")


@tool
def find_equipment(name: str) -> list[Row]:
    """Find equipment by name, with its id, its shelf and its loan if it is out."""
    tables = _read()
    return [item | _availability(tables, item["item_id"]) for item in _named(tables["items"], name, "equipment")]


@tool
def list_loans(staff_id: str) -> list[Row]:
    """List what one colleague has on loan, with the due dates."""
    tables = _read()
    person = _row(tables["staff"], "staff_id", staff_id)
    return [
        {"loan_id": loan["loan_id"], "item": _item_of(tables, loan), "due_on": loan["due_on"]}
        for loan in tables["loans"]
        if loan["staff_id"] == person["staff_id"] and loan["status"] == "out"
    ]


@tool
def get_loan(loan_id: str) -> Row:
    """Read one loan: the item, who borrowed it and when it is due."""
    tables = _read()
    loan = _row(tables["loans"], "loan_id", loan_id)
    return loan | {"item": _item_of(tables, loan), "borrower": _row(tables["staff"], "staff_id", loan["staff_id"])}


@tool
def lend_item(item_id: str, staff_id: str, due_on: date) -> Row:
    """Lend an item to a colleague until a date."""
    with _editing() as tables:
        item, person = _row(tables["items"], "item_id", item_id), _row(tables["staff"], "staff_id", staff_id)
        if not _availability(tables, item["item_id"])["available"]:
            raise ToolException(f"{item['name']} is out on loan.")
        loan = {"loan_id": f"L{501 + len(tables['loans'])}", "item_id": item["item_id"], "staff_id": person["staff_id"]}
        tables["loans"].append(loan | {"due_on": due_on.isoformat(), "status": "out"})
        return tables["loans"][-1]


@tool
def return_item(loan_id: str) -> Row:
    """Record that a borrowed item has come back."""
    return _update_loan(loan_id, status="returned")


@tool
def extend_loan(loan_id: str, due_on: date) -> Row:
    """Give a loan a new due date."""
    return _update_loan(loan_id, due_on=due_on.isoformat())


@tool
def report_fault(item_id: str, problem: str) -> Row:
    """Open a repair ticket for a broken item."""
    with _editing() as tables:
        item, number = _row(tables["items"], "item_id", item_id), 901 + len(tables["faults"])
        tables["faults"].append({"ticket_id": f"T{number}", "item_id": item["item_id"], "problem": problem})
        return tables["faults"][-1]


def _read() -> Tables:
    tables: Tables = json.loads(RECORDS.read_bytes())
    return tables


@contextmanager
def _editing() -> Iterator[Tables]:
    tables = _read()
    yield tables
    RECORDS.write_text(json.dumps(tables))


def _update_loan(loan_id: str, **fields: str) -> Row:
    with _editing() as tables:
        loan = _row(tables["loans"], "loan_id", loan_id)
        if loan["status"] != "out":
            raise ToolException(f"Loan {loan_id} has been returned.")
        loan.update(fields)
        return loan


def _row(rows: list[Row], key: str, value: str) -> Row:
    for row in rows:
        if row[key] == value.upper():
            return row
    raise ToolException(f"There is no {key} {value}.")


def _named(rows: list[Row], name: str, kind: str) -> list[Row]:
    """The rows that share the most words with the name."""
    shared = [sum(word in name.lower() for word in row["name"].lower().split()) for row in rows]
    if not any(shared):
        shared = [name.lower() in row["name"].lower() for row in rows]
    if not any(shared):
        raise ToolException(f"No {kind} is called {name}.")
    return [row for row, count in zip(rows, shared, strict=True) if count == max(shared)]


def _availability(tables: Tables, item_id: str) -> Row:
    out = [loan["loan_id"] for loan in tables["loans"] if loan["item_id"] == item_id and loan["status"] == "out"]
    return {"available": False, "loan_id": out[0]} if out else {"available": True}


def _item_of(tables: Tables, loan: Row) -> Any:
    return _row(tables["items"], "item_id", loan["item_id"])["name"]
