"""Changes that a dead process left half finished."""

from unittest.mock import Mock

import pytest

from evals.scripted import calls
from librarian import durable
from tests.support.desk import THE_OWNER, read_files
from tests.support.notes import NEW_GIT, NEW_SOUP


@pytest.mark.parametrize("left", ["", "desks: {mine: {tools: [list_inbox]}}", "desks: {mine: {tools: [no_such]}}"])
def test_a_half_finished_change_is_finished_and_undone_after_its_desk_has_gone(desk, model, monkeypatch, left):
    desk.configure(
        f"notes: {{inbox: {desk.inbox}, library: {desk.library}, use_model: false}}\n"
        "desks: {mine: {tools: {file_note: {level: L2}}}}"
    )
    desk.drop({"pick.md": NEW_GIT})
    model.script(calls("file_note", note="inbox:pick.md", topic="git", summary="Picking."))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(durable, "rename", Mock(side_effect=KeyboardInterrupt))
        desk.ask("File inbox:pick.md under git", desk="mine")
    [run] = desk.service.runs(THE_OWNER)

    desk.configure(f"notes: {{use_model: false}}\n{left}")
    desk.drop({"onion.md": NEW_SOUP})
    assert desk.organize(only=["onion.md"]).status == "done"
    assert read_files(desk.inbox) == {} and "Picking." in (desk.library / "git/pick.md").read_text()
    assert not desk.service.undo(THE_OWNER, run.id).partial
    assert read_files(desk.inbox) == {"pick.md": NEW_GIT.encode()}
