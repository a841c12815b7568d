"""The index behind the search of runs and the audit proposes every match, and keeps nothing that was forgotten."""

from unittest.mock import patch

import pytest

from evals.scripted import says
from ledger.queries import text_index
from ledger.queries.text_index import TextIndex
from tests.support.memory import memory
from tests.support.ops import set_up_ops

GOALS = ["Plan the Lisbon trip", "我想去西安看城墙", 'Say "hi" AND NOT (bye*)', "Éclair ß 100%_sure", "ok 好"]


@pytest.mark.parametrize("most", [3000, 1])
def test_a_search_finds_the_same_with_the_index_as_without(desk, model, connect, most):
    set_up_ops(desk)
    model.always(says("Noted."))
    api, runs = connect(), {}
    for goal in GOALS:
        api.get("/runs", text="meanwhile")
        runs[goal] = desk.ask(goal, desk="ops").run
    with patch.object(text_index, "MOST_CANDIDATES", most):
        for words in [
            "ISBO",
            "西安",
            "城",
            "安看城 noted",
            '"hi" (bye*)',
            "AND",
            "Éclair",
            "ß",
            "%_s",
            "ok",
            "ip",
            "qz",
            "好",
            "东",
            "\0ab",
        ]:
            wanted = [
                run for goal, run in runs.items() if all(w.lower() in f"{goal} noted.".lower() for w in words.split())
            ]
            assert [each["run"] for each in api.get("/runs", text=words)["runs"]] == wanted[::-1], words
            if "noted" not in words:
                assert [each["run"] for each in api.get("/audit", text=words, kind="request")["rows"]] == wanted[::-1]


def test_forgetting_clears_the_index(desk, model):
    set_up_ops(desk)
    model.script(says("Noted."))
    desk.ask("I live in Lisbon.", desk="ops")
    index = TextIndex(desk.ledger.database)
    assert index.words("Lisbon")[0].events
    memory(desk).forget(memory(desk).listing("fact")[0].id)
    assert index.words("Lisbon")[0].events == []
