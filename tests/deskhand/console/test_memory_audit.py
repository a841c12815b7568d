"""The audit names whoever changed a memory, and its user sees the change."""

from graphs.memory import MemoryService
from tests.support.desk import THE_OWNER
from tests.support.memory import lines


def test_the_audit_names_whoever_added_corrected_or_forgot_a_fact(desk, connect):
    owner = connect()
    bob, eve = owner.as_user("bob"), owner.as_user("eve")

    def as_owner(deed, **body):
        return owner.send("POST", f"/memory/{deed}", body, user="bob").json()

    first = bob.post("/memory/add", text="I live in Lisbon")
    second = as_owner("correct", id=first["id"], text="I live in Porto")
    as_owner("confirm", id=first["id"])
    as_owner("add", text="I like tea")
    bobs = MemoryService(desk.service.settings, desk.ledger, THE_OWNER, "bob")
    bobs.import_lines(lines("The ferry leaves at nine"), "test")
    bobs.compact()
    as_owner("forget", id=second["id"])

    rows = bob.get("/audit", kind="memory")["rows"][::-1]
    by_owner = ["corrected", "confirmed", "added", "imported", "compacted", "forgot"]
    assert [(row["user"], row["name"]) for row in rows] == [("bob", "added"), *(("owner", each) for each in by_owner)]
    assert rows[1]["text"] == "In the memory of bob."
    assert rows[1]["data"] == {"of": "bob", "memory": second["id"], "replaces": first["id"]}
    assert eve.get("/audit", kind="memory")["rows"] == []
