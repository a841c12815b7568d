"""This version opens the home of every released one, and carries on what was left in it."""

import pytest

from deskhand.services.trace import trace_of
from evals.scripted import says
from tests.release.stored_home import ANN, ANNS_TOKEN, HOMES, unpack
from tests.support import notes
from tests.support.desk import THE_OWNER, Desk, read_files
from tests.support.memory import memory, texts
from tests.support.ops import effects, results


@pytest.fixture(params=sorted(HOMES.iterdir()), ids=lambda path: path.stem)
def stored(request, tmp_path, monkeypatch):
    desk = Desk(tmp_path, tmp_path / "home")
    unpack(request.param, tmp_path)
    monkeypatch.setenv("DESKHAND_HOME", str(desk.home))
    return desk


def test_its_runs_people_and_memories_are_there(stored):
    runs = stored.service.runs(THE_OWNER)
    assert [(run.user, run.status) for run in runs] == [("ann", "waiting"), ("owner", "waiting"), ("owner", "done")]
    assert [entry.name for entry in trace_of(stored.ledger, runs[0], THE_OWNER) if entry.kind == "call"] == [
        "get_order"
    ]
    assert stored.ledger.people.holding(ANNS_TOKEN) == ANN
    assert memory(stored, ANN).search("乌龙茶")[0].id == "tea"
    assert texts(memory(stored).listing(None, True, False, None)) == ["Keep summaries under 300 characters"]
    assert memory(stored).search("ferry") == []


def test_its_merge_can_be_approved_and_both_organise_runs_undone(stored):
    merge, _ = stored.waiting()
    assert stored.approve(merge.id).status == "done"
    assert "last 5" in (stored.library / "git/rebase.md").read_text(encoding="utf-8")

    for run in stored.service.runs(THE_OWNER)[1:]:
        assert stored.service.undo(THE_OWNER, run.id).not_undone == []
    inbox = {"pick.md": notes.NEW_GIT, "copy.md": notes.COPY, "revised.md": notes.REVISION}
    for folder, files in ((stored.inbox, inbox), (stored.library, notes.LIBRARY)):
        assert read_files(folder) == {name: text.encode() for name, text in files.items()}


def test_its_conversation_goes_on_from_the_checkpoint(stored, model):
    _, mail = stored.waiting()
    thread = stored.ledger.runs.get(mail.run).thread
    assert stored.service.graph.get_state({"configurable": {"thread_id": thread}}).next == ("approve",)
    model.script(says("Kim has been told."))

    report = stored.approve(mail.id, ANN)

    assert (report.status, report.answer, effects(stored)) == ("done", "Kim has been told.", ["mail kim@example.com"])
    assert "shipped" in str(results(model.requests[0])[0])
