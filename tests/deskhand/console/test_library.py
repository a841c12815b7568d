"""The library, the inbox and the settings refuse what is not theirs to touch."""

import pytest

from deskhand.console.views.markdown import markdown_tree
from evals.scripted import ScriptedEndpoint, calls, says
from tests.support.desk import read_files, write_files
from tests.support.notes import NEW_SOUP


@pytest.fixture
def api(desk, connect):
    desk.configure(f"# Mine.\nnotes: {{inbox: '{desk.inbox}', library: '{desk.library}'}}\n")
    return connect()


def upload(api, name, data=b"text", **headers):
    headers = {"Authorization": f"Bearer {api.token}"} | headers
    return api.client.post("/api/library/inbox/file", params={"name": name}, content=data, headers=headers)


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("../../up.md", "up.md"),
        ("C:\\Users\\a\\报告.docx", "报告.docx"),
        (".hidden.md", "hidden.md"),
        ("a: b?.txt", "a b .txt"),
        ("..", "Untitled"),
        ("nul\0.md", "nul .md"),
        ("长" * 200 + ".pdf", "长" * 65 + ".pdf"),
    ],
)
def test_an_uploaded_file_lands_in_the_inbox_under_a_name_that_every_system_takes(desk, api, name, saved):
    got = upload(api, name).json()["name"]
    assert read_files(desk.inbox) == {got: b"text"}
    assert got.replace(" ", "") == saved.replace(" ", "")


def test_an_upload_replaces_nothing_and_one_past_the_limit_is_refused_unread(desk, api):
    desk.drop({"Note.md": "mine"})
    assert upload(api, "note.md").json() == {"name": "note-2.md"}
    assert "limit" in upload(api, "big.md", **{"Content-Length": "200000001"}).text
    assert read_files(desk.inbox) == {"Note.md": b"mine", "note-2.md": b"text"}


@pytest.mark.parametrize("name", ["../secret.png", ".deskhand/kept.png", "link.png", "drawing.svg", "git/stash.md"])
def test_only_a_picture_inside_the_library_is_served(desk, api, name):
    write_files(
        desk.root, {"secret.png": "secret", "library/.deskhand/kept.png": "secret", "library/drawing.svg": "<svg/>"}
    )
    (desk.library / "link.png").symlink_to(desk.root / "secret.png")
    assert api.send("GET", "/library/picture", name=name).status_code in (404, 409)


def test_a_note_keeps_its_history_when_it_is_moved_again_and_a_change_by_hand_is_seen(desk, api, model):
    desk.drop({"onion.md": NEW_SOUP})
    desk.organize(use_model=False)
    model.script(calls("file_note", note="cooking/onion.md", topic="git"), says("Moved."))
    desk.ask("Move onion to git")
    history = api.get("/library/note", name="git/onion.md")["history"]
    assert [each["note"] for each in history] == ["cooking/onion.md", "inbox:onion.md"]
    assert api.get("/library/note", name="git/stash.md")["history"] == []
    (desk.library / "git/onion.md").write_text("# Shallots\n")
    assert [each["title"] for each in api.get("/library", text="shallots")["notes"]] == ["Shallots"]


def test_a_rule_is_removed_only_if_it_is_still_the_one_that_was_shown(api):
    for sentence in ("Invoices go to Finance", "Soups go to cooking"):
        api.post("/library/rules", sentence=sentence)
    first = api.get("/library/rules")["rules"][0]
    shown = {"number": 1, "rule": first["rule"]}
    assert [api.send("POST", "/library/rules/remove", shown).status_code for _ in range(2)] == [200, 409]
    assert len(api.get("/library/rules")["rules"]) == 1


def test_wrong_folders_are_refused_and_the_configs_comments_stay(desk, api):
    before = (desk.home / "deskhand.yaml").read_text()
    for inbox, library in [("inbox", desk.library), (desk.root, desk.library), ("~nobody-here/x", desk.library)]:
        assert api.send("POST", "/settings/folders", {"inbox": str(inbox), "library": str(library)}).status_code == 422
    assert (desk.home / "deskhand.yaml").read_text() == before
    api.post("/settings/folders", inbox=str(desk.library / "In"), library=str(desk.library), create=True)
    assert (desk.home / "deskhand.yaml").read_text().startswith("# Mine.")
    assert api.get("/me")["folders"]["inbox"] == str(desk.library / "In")


def test_a_saved_key_is_never_shown_and_goes_to_no_other_address(api, model):
    settings = api.get("/settings")
    assert model.key not in str(settings) and settings["model"]["has_key"]
    other = len(settings["providers"]) - 1
    assert api.post("/settings/model/names", provider=other, base_url=model.url) == ["scripted"]
    with ScriptedEndpoint(key=model.key) as elsewhere:
        assert not api.send("POST", "/settings/model/names", {"provider": other, "base_url": elsewhere.url}).is_success


def test_markdown_nested_past_reason_or_very_long_is_still_shown():
    assert "deep" in str(markdown_tree("> " * 40 + "deep"))
    assert markdown_tree("word " * 50_000 + "the end")[-1][-1].endswith("the end")


def test_choosing_another_library_turns_watching_off(desk, api):
    api.post("/settings/watching", on=True)
    api.post("/settings/folders", inbox=str(desk.inbox), library=str(desk.root / "other"), create=True)
    assert api.get("/settings")["watching"]["on"] is False
