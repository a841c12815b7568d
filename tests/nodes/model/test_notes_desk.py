"""The model at the notes desk."""

import json

from evals.scripted import calls, says
from tests.support.desk import item, read_files
from tests.support.notes import INBOX, NEW_GIT


def configure(desk):
    desk.configure(f"notes: {{inbox: '{desk.inbox}', library: '{desk.library}', use_model: false}}")


def test_the_whole_playbook_is_one_step_for_the_model(desk, model):
    configure(desk)
    desk.drop({"pick.md": NEW_GIT, "meetings/monday.md": INBOX["onion.md"]})
    model.script(calls("organize_inbox", leave=["meetings"]), says("I filed one note."))
    report = desk.ask("Organise my inbox but leave the meeting notes")
    assert (report.status, report.reason) == ("done", None)
    assert list(read_files(desk.inbox)) == ["meetings/monday.md"]
    assert json.loads(model.requests[1]["messages"][-1]["content"])["data"]["summary"] == "1 file: 1 filed."


def test_the_model_answers_once_the_playbook_s_questions_are_answered(desk, model):
    configure(desk)
    desk.drop(INBOX)
    model.script(calls("organize_inbox"), says("All is in order."))
    report = desk.ask("Organise my inbox")
    assert desk.approve(item(report, "revised.md").id).status == "waiting"
    assert desk.reject(item(report, "balcony.md").id).answer == "All is in order."


def test_two_library_notes_are_merged_only_after_a_yes(desk, model):
    configure(desk)
    model.script(calls("merge_notes", note="git/tags.md", into="git/stash.md"), says("I merged them."))
    before = desk.files()
    (approval,) = desk.ask("Merge my two notes").approvals
    assert desk.files() == before
    assert desk.approve(approval.id).reason is None
    assert "A git tag names one commit" in (desk.library / "git/stash.md").read_text()


def test_a_negated_description_takes_all_the_other_notes(desk, model):
    configure(desk)
    desk.drop({"pick.md": NEW_GIT, "meetings/monday.md": INBOX["onion.md"]})
    model.script(calls("organize_inbox", only=["not meeting"]), says("OK."))
    desk.ask("Organise my inbox but leave the meeting notes")
    assert list(read_files(desk.inbox)) == ["meetings/monday.md"]
