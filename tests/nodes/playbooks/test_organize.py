"""The notes desk through the real graph, gate and ledger."""

import pytest

from librarian.note import parse_note
from state.errors import DeskhandError, UsageError
from tests.support.desk import THE_OWNER, item, read_files, write_files
from tests.support.notes import INBOX, LIBRARY, NEW_GIT, REVISION, UNSURE


@pytest.fixture
def before(desk):
    desk.drop(INBOX)
    return desk.files()


@pytest.fixture
def report(desk, before):
    return desk.organize()


def test_a_run_files_sets_aside_and_asks(desk, report):
    assert {each.source: (each.action, each.duplicate_of or each.path) for each in report.items} == {
        "pick.md": ("filed", "git/pick.md"),
        "onion.md": ("filed", "cooking/onion.md"),
        "copy.md": ("duplicate", "git/stash.md"),
        "revised.md": ("merge", "git/rebase.md"),
        "balcony.md": ("unsure", None),
    }
    assert report.status == "waiting"
    assert sorted(read_files(desk.inbox)) == ["balcony.md", "revised.md"]
    assert [each.tool for each in report.receipts] == ["organize_inbox", "file_note", "file_note", "set_aside"]
    merge = next(each for each in report.approvals if each.tool == "merge_notes")
    assert [option.tool for option in merge.options] == ["merge_notes", "file_note", "set_aside"]
    assert merge.options[1].label == "Keep both"
    assert "-Keep the last 3" in merge.preview and "+Keep the last 5" in merge.preview


def test_the_run_is_done_when_all_is_decided(desk, report):
    assert desk.approve(item(report, "revised.md").id).status == "waiting"
    merged = (desk.library / "git/rebase.md").read_text()
    assert "last 3" in merged and "last 5" in merged
    assert desk.reject(item(report, "balcony.md").id).status == "done"
    assert list(read_files(desk.inbox)) == ["balcony.md"]


@pytest.mark.parametrize(("choice", "kept"), [(2, "git/"), (3, ".deskhand/set-aside/")])
def test_another_option_can_be_chosen(desk, report, choice, kept):
    path = item(desk.approve(item(report, "revised.md").id, choose=choice), "revised.md").path
    assert path.startswith(kept) and (desk.library / path).read_text().endswith(REVISION)
    assert (desk.library / "git/rebase.md").read_text() == LIBRARY["git/rebase.md"]


@pytest.mark.parametrize(
    ("decision", "tags"),
    [
        ({"choose": 1}, "its folder's"),
        ({"choose": 2}, "its folder's"),
        ({"edit": {"topic": "plants"}}, []),
        ({"edit": {"topic": "plants", "tags": ["green"]}}, ["green"]),
    ],
)
def test_a_note_never_gets_the_tags_of_a_folder_that_it_does_not_go_to(desk, decision, tags):
    tagged = {name: f"---\ntags: [of-{name.split('/')[0]}]\n---\n{text}" for name, text in LIBRARY.items()}
    write_files(desk.library, tagged)
    desk.drop({"balcony.md": UNSURE})
    filed = item(desk.approve(desk.organize().approvals[0].id, **decision), "balcony.md")
    note = parse_note(filed.path, (desk.library / filed.path).read_bytes())
    assert list(note.tags) == ([f"of-{filed.topic}"] if tags == "its folder's" else tags)


def test_an_edit_is_a_new_action_that_passes_the_gate(desk, report):
    asked = item(report, "balcony.md").id
    with pytest.raises(UsageError, match="still waits"):
        desk.approve(asked, edit={"topic": "../outside"})
    filed = item(desk.approve(asked, edit={"topic": "home/plants"}), "balcony.md")
    assert (filed.path, filed.id == asked) == ("home/plants/balcony.md", False)
    assert desk.ledger.actions.get(asked).status == "superseded"


def test_running_again_changes_nothing_and_asks_nothing_twice(desk, report):
    desk.reject(item(report, "balcony.md").id)
    files = desk.files()
    again = desk.organize()
    assert desk.files() == files
    assert [each.id for each in again.approvals] == [item(report, "revised.md").id] == [a.id for a in desk.waiting()]
    assert (item(again, "balcony.md").action, item(again, "revised.md").action) == ("skipped", "merge")


def test_a_later_copy_of_a_waiting_note_is_set_aside(desk, report):
    desk.drop({"balcony (1).md": UNSURE})
    again = desk.organize()
    assert (item(again, "balcony (1).md").action, item(again, "balcony (1).md").duplicate_of) == (
        "duplicate",
        "../inbox/balcony.md",
    )
    assert item(again, "balcony.md").id == item(report, "balcony.md").id


def test_a_twin_of_a_note_filed_in_the_same_run_names_its_new_place(desk):
    desk.drop({"a.md": NEW_GIT, "a copy.md": NEW_GIT})
    filed, twin = sorted(desk.organize().items, key=lambda each: each.action, reverse=True)
    assert (filed.action, twin.action, twin.duplicate_of) == ("filed", "duplicate", filed.path)


@pytest.mark.parametrize("edited", ["inbox/revised.md", "library/git/rebase.md"])
def test_a_note_edited_while_its_merge_waits_keeps_the_edit(desk, report, edited):
    with (desk.root / edited).open("a") as note:
        note.write("\nAdded while it waited.\n")
    files, asked = desk.files(), item(report, "revised.md").id
    repropose = item(desk.approve(asked), "revised.md")
    assert desk.files() == files
    assert repropose.action == "merge" and repropose.id != asked
    assert desk.approve(asked).status == "waiting" and desk.files() == files  # The old yes does not carry over.
    desk.approve(repropose.id)
    assert "Added while it waited." in (desk.library / "git/rebase.md").read_text()


def test_a_merge_whose_target_has_moved_is_judged_anew(desk, report):
    (desk.library / "git/rebase.md").rename(desk.library / "git/moved.md")
    repropose = item(desk.approve(item(report, "revised.md").id), "revised.md")
    assert (repropose.action, repropose.duplicate_of) == ("merge", "git/moved.md")


def test_a_yes_does_not_bring_back_a_folder_that_was_renamed_meanwhile(desk, report):
    asked = item(report, "balcony.md")
    (desk.library / asked.topic).rename(desk.library / "renamed")
    repropose = item(desk.approve(asked.id), "balcony.md")
    assert not (desk.library / asked.topic).exists()
    assert repropose.action == "unsure" and repropose.id != asked.id
    assert "has been renamed or deleted" in repropose.reason


def test_an_edited_waiting_note_is_asked_about_once(desk, report):
    desk.drop({"balcony.md": UNSURE + "\nRepot them in spring.\n"})
    again = desk.organize()
    assert {each.id for each in desk.waiting()} == {item(again, "balcony.md").id, item(report, "revised.md").id}


def test_notes_filed_or_deleted_by_hand_close_themselves(desk, report):
    (desk.inbox / "balcony.md").rename(desk.library / "cooking/balcony.md")
    (desk.inbox / "revised.md").unlink()
    assert desk.waiting() == []
    assert desk.service.run(THE_OWNER, report.run).status == "done"


def test_a_dry_run_shows_the_same_plan_and_changes_nothing(desk, before):
    dry = desk.organize(dry_run=True)
    assert (desk.files(), desk.waiting(), dry.status) == (before, [], "done")
    assert [(each.action, each.path) for each in dry.items] == [(e.action, e.path) for e in desk.organize().items]


def test_a_plan_to_confirm_moves_nothing_until_yes(desk, before):
    (question,) = desk.organize(confirm=True).approvals
    assert "File under git (1): pick.md" in question.preview
    assert desk.reject(question.id).reason == "declined"
    assert desk.files() == before
    (question,) = desk.organize(confirm=True).approvals
    assert item(desk.approve(question.id), "pick.md").action == "filed"


def test_notes_of_one_name_do_not_overwrite_each_other(desk):
    other = "# Git worktree\n\nA git worktree checks out a second branch, so a commit there leaves this branch alone.\n"
    desk.drop({"a/stash.md": NEW_GIT, "b/stash.md": other})
    paths = [each.path for each in desk.organize().items]
    assert len({*paths, "git/stash.md"}) == 3
    assert (desk.library / "git/stash.md").read_text() == LIBRARY["git/stash.md"]


def test_a_bad_file_is_reported_and_the_rest_go_on(desk):
    desk.drop({"pick.md": NEW_GIT, "photo.jpg": b"\xff\xd8\xff"})
    report = desk.organize()
    assert (item(report, "pick.md").action, item(report, "photo.jpg").action) == ("filed", "skipped")
    assert (desk.inbox / "photo.jpg").exists()


def test_an_inbox_inside_the_library_works(desk):
    desk.inbox = desk.library / "Inbox"
    desk.drop({"pick.md": NEW_GIT})
    assert item(desk.organize(), "pick.md").path == "git/pick.md"


def test_summaries_can_be_turned_off(desk):
    desk.configure("notes: {summaries: false, tags: false}")
    desk.drop({"pick.md": NEW_GIT})
    desk.organize()
    assert (desk.library / "git/pick.md").read_text() == NEW_GIT


def test_undo_restores_the_bytes_and_withdraws_what_waits(desk, before, report):
    desk.approve(item(report, "revised.md").id)
    undone = desk.service.undo(THE_OWNER, report.run)
    assert (desk.files(), desk.waiting()) == (before, [])
    assert (len(undone.undone), undone.withdrawn, undone.not_undone) == (4, [item(report, "balcony.md").id], [])
    assert desk.service.resume(THE_OWNER, report.run).reason == "undone"
    with pytest.raises(DeskhandError, match="withdrawn"):
        desk.approve(item(report, "balcony.md").id)
    assert desk.files() == before
    assert [each.action for each in desk.organize().items] == [each.action for each in report.items]


def test_undo_names_a_file_edited_since_and_leaves_it(desk, report):
    write_files(desk.library, {"git/pick.md": "Rewritten by hand.\n"})
    (kept,) = desk.service.undo(THE_OWNER, report.run).not_undone
    assert "git/pick.md" in kept.summary
    assert (desk.library / "git/pick.md").read_text() == "Rewritten by hand.\n"
    assert (desk.inbox / "onion.md").exists()


@pytest.mark.parametrize("name", ["pick.md", "git/pick.md"])
def test_one_note_can_be_taken_back_and_is_then_asked_about(desk, report, name):
    desk.service.undo(THE_OWNER, report.run, only=[name])
    assert sorted(read_files(desk.inbox)) == ["balcony.md", "pick.md", "revised.md"]
    assert len(desk.waiting()) == 2
    assert item(desk.organize(), "pick.md").action == "unsure"


def test_undoing_a_path_that_the_run_never_touched_is_refused(desk, report):
    with pytest.raises(UsageError, match=r"changed nothing at git/tags\.md"):
        desk.service.undo(THE_OWNER, report.run, only=["git/tags.md"])
