"""Changes that a dead process left half finished."""

import shutil
from unittest.mock import Mock

import pytest

from evals.scripted import calls
from librarian.files import durable
from tests.support.desk import THE_OWNER, read_files, write_files
from tests.support.notes import LIBRARY, NEW_GIT, NEW_SOUP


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


@pytest.mark.parametrize("is_found", [True, False])
def test_a_half_finished_change_follows_a_renamed_library_and_blocks_no_other(desk, monkeypatch, is_found):
    desk.drop({"pick.md": f"{NEW_GIT}\n![](graph.png)\n", "graph.png": b"PNG"})
    rename = durable.rename

    def rename_and_die(source, path):
        rename(source, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(durable, "rename", rename_and_die)
        desk.organize()
    old, desk.library = desk.library, desk.library.with_name("笔记")
    if is_found:
        old.rename(desk.library)
    else:
        write_files(desk.library, LIBRARY)
        shutil.rmtree(old)
    desk.drop({"onion.md": NEW_SOUP})
    assert desk.organize(only=["onion.md"]).status == "done"
    assert list(read_files(desk.inbox)) == ([] if is_found else ["graph.png"])
    assert (desk.library / "git/graph.png").exists() is is_found
