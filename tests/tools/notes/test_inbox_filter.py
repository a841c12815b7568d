"""What `leave` and `only` mean when a model organises the inbox."""

import json

import pytest

from evals.scripted import calls, says
from tests.support.desk import read_files
from tests.support.notes import NEW_GIT, NEW_SOUP
from tests.support.ops import results
from tools.notes.findings import surveys_of

MEETINGS = {"sync.md": "# Weekly sync\n\nAgenda: the budget.\n", "周会.md": "讨论了预算。\n"}


@pytest.fixture
def organise(desk, model, notes):
    notes(use_model=False)
    desk.drop({"pick.md": NEW_GIT, "onion.md": NEW_SOUP, **MEETINGS})

    def call(**args):
        model.script(calls("organize_inbox", **args), says("That is how it stands."))
        return desk.ask("Organise my inbox"), results(model.requests[-1])[0]

    return call


@pytest.mark.parametrize(
    "leave", [["meeting notes"], "会议记录", ["Weekly Sync", "inbox:周会.md"], ["budget and 预算"]]
)
def test_what_is_described_is_left_and_named(desk, organise, leave):
    report, result = organise(leave=leave)
    assert read_files(desk.inbox).keys() == MEETINGS.keys()
    assert result["data"]["left_alone"] == list(MEETINGS)
    assert report.receipts[0].summary.endswith("Left alone (2): sync.md, 周会.md")


def test_the_name_of_a_folder_takes_the_notes_that_belong_there(desk, organise):
    organise(only=["my cooking notes"])
    assert read_files(desk.inbox).keys() == {"pick.md", *MEETINGS}


@pytest.mark.parametrize("args", [{"leave": ["meetings, taxes"]}, {"leave": ["taxes/*"]}, {"only": ["budget"]}])
def test_an_entry_that_matches_nothing_changes_nothing_and_lists_the_inbox(desk, organise, args):
    before = desk.files()
    _, result = organise(**args)
    assert result["error"].startswith("No inbox note matches")
    assert "sync.md (Weekly sync), 周会.md" in result["error"]
    assert desk.files() == before


@pytest.mark.parametrize(
    "args",
    [
        {"only": ["all but the meeting notes"]},
        {"only": ["leave the meetings alone"]},
        {"only": ["别动会议记录"]},
        {"leave": ["everything but the meetings"]},
    ],
)
def test_words_that_rule_notes_out_are_not_read_as_their_opposite(desk, organise, args):
    before = desk.files()
    assert "rules notes out" in organise(**args)[1]["error"]
    assert desk.files() == before


def test_the_name_of_a_missing_file_takes_no_other(desk, organise):
    desk.drop({"onion-soup.md": "Brown them slowly.\n"})
    assert organise(only=["soup.md"])[1]["error"].startswith("No inbox note matches")


def test_a_private_note_is_left_with_others_that_have_the_words(desk, model, notes, organise):
    notes(use_model=False, private=["zebra"])
    desk.drop({"zebra/plan.md": "The giraffe is over budget.\n"})
    assert organise(leave=["budget", "周会"])[1]["data"]["left_alone"] == list(MEETINGS)
    run = desk.ledger.runs.latest()[0]
    assert "inbox:zebra/plan.md" not in {each.note for one in surveys_of(desk.ledger, run) for each in one.findings}
    assert "zebra" not in json.dumps(model.requests)


def test_leaving_everything_is_not_called_an_empty_inbox(organise):
    assert "leaves no inbox file" in organise(leave=["*"])[1]["data"]["summary"]


def test_a_private_note_is_left_but_neither_named_nor_searched(desk, model, notes, organise):
    notes(use_model=False, private=["zebra"])
    desk.drop({"zebra/meeting.md": "The giraffe came.\n"})
    assert "No inbox note matches" in organise(leave=["giraffe"])[1]["error"]
    organise(leave=["meetings"])
    assert "zebra/meeting.md" in read_files(desk.inbox)
    assert "zebra" not in json.dumps(model.requests)
