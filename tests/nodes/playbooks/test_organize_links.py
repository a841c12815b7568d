"""Linked notes through the whole run: planned together, approved in any order, and undone."""

import pytest

from state.actions import Decision
from tests.support.desk import THE_OWNER, item, write_files
from tests.support.notes import NEW_GIT, NEW_SOUP, REVISION, UNSURE

GIT = f"{NEW_GIT}\nLike git stash and git bisect, it works on the history of a branch, one commit at a time.\n"
PLANTS = "# Cactus\n\nRepot the cactus in March with gritty compost.\n"


@pytest.fixture
def vault(desk):
    desk.inbox = desk.library / "Inbox"
    desk.drop(
        {
            "pick.md": f"{GIT}\n[1](o.md) ![](a/p.png)\n",
            "pick copy.md": f"{GIT}\n[1](o.md) ![](a/p.png)\n",
            "o.md": f"{NEW_SOUP}\n[1](pick.md) ![[o.png]]\n",
            "balcony.md": f"{UNSURE}\n[1](o.md) [2](cactus.md) ![[b.png]]\n",
            "cactus.md": f"{PLANTS}\n[1](balcony.md)\n",
            "revised.md": REVISION,
            **{name: name for name in ("a/p.png", "o.png", "b.png")},
        }
    )
    links = " ".join(f"[[Inbox/{name}]]" for name in ("pick", "o", "balcony", "cactus", "revised"))
    write_files(desk.library, {"index.md": links})
    return desk


def approve_all(desk):
    return desk.service.decide(THE_OWNER, [Decision(action=each.id, approve=True) for each in desk.waiting()])[0]


def test_notes_that_link_to_each_other_move_in_one_run_and_come_back(vault):
    before = vault.files()
    report = vault.organize()
    fates = {each.source: each.action for each in report.items}
    assert [fates[name] for name in ("pick.md", "pick copy.md", "o.md", "o.png")] == [
        "filed",
        "duplicate",
        "filed",
        "filed",
    ]
    assert item(report, "b.png").reason == "It stays in the inbox because it is an attachment of balcony.md."

    report = approve_all(vault)
    assert (report.status, vault.waiting()) == ("done", [])
    balcony, cactus = (item(report, name).path.removesuffix(".md") for name in ("balcony.md", "cactus.md"))
    expected = f"[[git/pick]] [[cooking/o]] [[{balcony}]] [[{cactus}]] [[git/rebase|revised]]"
    assert (vault.library / "index.md").read_text() == expected
    assert "[1](../cooking/o.md)" in (vault.library / "git/pick.md").read_text()
    assert item(report, "b.png").action == "filed"

    assert vault.service.undo(THE_OWNER, report.run).not_undone == []
    assert vault.files() == before


def test_a_repaired_link_does_not_make_a_note_be_asked_about_again(vault):
    first = vault.organize()
    vault.reject(item(first, "cactus.md").id)
    rejected = (vault.inbox / "cactus.md").read_bytes()
    vault.approve(item(first, "balcony.md").id)
    assert (vault.inbox / "cactus.md").read_bytes() != rejected
    assert [each.id for each in vault.organize().approvals] == [item(first, "revised.md").id]


def test_a_link_made_while_a_move_waits_is_kept_without_a_second_question(vault):
    report = vault.organize()
    write_files(vault.library, {"later.md": "[x](Inbox/cactus.md)"})
    path = item(vault.approve(item(report, "cactus.md").id), "cactus.md").path
    assert (vault.library / "later.md").read_text() == f"[x]({path})"


def test_a_link_that_the_user_changes_in_a_waiting_note_is_a_change(vault):
    report = vault.organize()
    vault.drop({"cactus.md": f"{PLANTS}\n[1](revised.md)\n"})
    assert item(vault.approve(item(report, "cactus.md").id), "cactus.md").reason.startswith("It changed after you")
