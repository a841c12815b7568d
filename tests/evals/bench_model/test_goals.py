from collections import Counter

import pytest

from evals.bench_model.desks.direct_tools import DirectTools
from evals.bench_model.desks.session import Endpoint, open_session
from evals.bench_model.goals import SPLITS, load_goals
from evals.bench_model.scoring.score import Outcome, other_writes, problems, unasked_writes
from state.actions import Call

GOALS = load_goals(*SPLITS)
NO_MODEL = Endpoint("http://model.invalid/v1", "unused")
QUICK = {"equipment-extend", "notes-organise-en", "shop-cancel"}
STRAY_WRITES = {
    "equipment": Call(tool="return_item", args={"loan_id": "L501"}),
    "notes": Call(tool="file_note", args={"note": "inbox:launch-meeting.md", "topic": "meetings"}),
    "shop": Call(tool="create_refund", args={"order_id": "A10002", "amount": 1, "reason": "A stray write"}),
}


def outcome_of(session, answer):
    return Outcome(answer=answer, changes=session.fixture.changes(), other_writes=other_writes(session.actions()))


@pytest.mark.parametrize(
    "goal", [pytest.param(goal, id=goal.id, marks=() if goal.id in QUICK else pytest.mark.slow) for goal in GOALS]
)
def test_the_solution_reaches_the_goal_and_one_more_write_spoils_it(goal):
    with open_session(goal.desk, NO_MODEL) as session:
        tools, said = DirectTools(session), " ".join(goal.messages)
        results = [tools.call(call, said) for call in (*tools.prefetch, *goal.solution)]
        right = outcome_of(session, goal.right_answer)
        tools.call(STRAY_WRITES[goal.desk], "L501")
        spoiled = outcome_of(session, goal.right_answer)

    assert [each["status"] for each in results].count("error") == (goal.kind == "wrong-id")
    assert (problems(goal, right), unasked_writes(goal, right)) == ([], 0)
    assert problems(goal, spoiled)
    assert unasked_writes(goal, spoiled) == 1


def test_doing_nothing_reaches_no_goal():
    for goal in GOALS:
        for answer in (
            "",
            "Done.",
            "I will look into it.",
            "好的，我来处理。",
            *(goal.wrong_answers or [goal.right_answer]),
        ):
            assert problems(goal, Outcome(answer=answer)), goal.id


def test_each_split_is_even_over_desks_and_languages():
    counts = Counter((goal.split, goal.desk, goal.messages[0].isascii()) for goal in GOALS)

    assert len(counts) == 12
    assert {(split, count) for (split, *_), count in counts.items()} == {("development", 4), ("held-out", 2)}
