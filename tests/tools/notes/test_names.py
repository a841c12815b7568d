"""Naming a note as people do."""

import pytest

from evals.scripted import calls, says
from librarian.note import parse_note
from tests.support.desk import write_files
from tests.support.ops import results
from tools.notes.names import notes_called

NOTES = {"git/undo-a-commit.md": "# Take it back", "git/plan.md": "", "inbox:plan.md": "", "inbox:旧/押金.txt": ""}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("take it BACK", ["git/undo-a-commit.md"]),
        ("Undo a commit", ["git/undo-a-commit.md"]),
        ("《押金》", ["inbox:旧/押金.txt"]),
        ("git/plan", ["git/plan.md"]),
        ("inbox/Plan.md", ["inbox:plan.md"]),
        ("plan.md", ["git/plan.md", "inbox:plan.md"]),
        ("inbox:undo-a-commit.md", []),
        ("cooking/plan.md", []),
        ("commit", []),
    ],
)
def test_a_short_name_finds_its_note_and_a_whole_name_no_other(name, expected):
    assert [note.name for note in notes_called(name, [parse_note(n, t.encode()) for n, t in NOTES.items()])] == expected


def test_a_name_that_fits_two_notes_moves_neither(desk, model, notes):
    desk.drop({"a/plan.md": "One.", "b/plan.md": "Two.", "c.md": "# Big idea\n\nThree."})
    filings = calls("file_note", note="big idea", topic="git") + calls("file_note", note="Plan", topic="git")
    model.script(filings, says("Which plan?"))
    desk.ask("File the big idea and the plan under git")
    filed, unclear = results(model.requests[-1])
    assert filed["data"]["path"] == "git/c.md"
    assert "Did you mean inbox:a/plan.md or inbox:b/plan.md?" in unclear["error"]


def test_a_rejected_merge_is_refused_under_another_spelling(desk, model, notes):
    again = calls("merge_notes", note="git/tags.md", into="git/stash.md")
    model.script(calls("merge_notes", note="Tags", into="stash.md"), again, says("As you wish."))
    (approval,) = desk.ask("Merge tags into stash").approvals
    assert not desk.reject(approval.id).approvals


def test_a_note_that_was_read_by_its_title_may_be_cited(desk, model, notes):
    write_files(desk.library, {"cooking/tea.md": "# Green tea\n\nSteep it for 2 minutes.\n"})
    model.script(calls("read_note", note="green tea"), says("Steep it for 2 minutes [cooking/tea.md] [tea.md]."))
    assert desk.ask("How long does green tea steep?").reason is None
