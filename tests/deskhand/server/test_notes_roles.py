"""The LangGraph server keeps the notes from a user who lacks their role, or has lost it."""

from state.runs import Job, Request
from tests.support.desk import THE_OWNER


def test_a_user_can_neither_start_on_the_notes_nor_read_a_thread_that_did(server, desk, bob):
    bobs = server.client(bob)
    new = bobs.threads.create()["thread_id"]
    for asked in ({"job": "organize"}, {"job": "tidy"}, {"messages": "Read my notes", "desk": "notes"}):
        body = {"assistant_id": "agent", "input": asked}
        assert server.request("POST", f"/threads/{new}/runs/wait", bob, json=body).status_code == 403

    desk.ledger.people.set_roles("bob", THE_OWNER.roles)
    job = Job(inbox=desk.inbox, library=desk.library)
    old = desk.service.start(desk.ledger.people.named("bob"), Request(job=job)).thread
    assert bobs.threads.get(old)["values"]
    desk.ledger.people.set_roles("bob", [])
    for tail in ("", "/state", "/history"):
        assert server.request("GET", f"/threads/{old}{tail}", bob).status_code == 403
    listed = [row["thread_id"] for row in bobs.threads.search(limit=100)]
    assert new in listed and old not in listed
    assert server.client(server.token).threads.get(old)["values"]
