import pytest

from evals.bench_model.goals import load_goals
from evals.bench_model.scoring.facts import states
from evals.bench_model.scoring.score import Outcome, problems, unasked_writes

(GOAL,) = (goal for goal in load_goals("development") if goal.id == "shop-part-refund")
REFUND = {"table": "refunds", "order_id": "A10002", "amount": 200.0}


@pytest.mark.parametrize(
    ("answer", "fact"),
    [
        ("It cost $2,600.00.", 2600),
        ("花了2600元", 2600),
        ("两千六百元", 2600),
        ("十八台", 18),
        ("Forty-two are left", 42),
        ("seventeen", 17),
        ("1299.50 each", 1299.5),
        ("It isn’t **free**", "isn't free"),
        ("49 in all", [42, 49]),
    ],
)
def test_a_fact_is_found_however_it_is_written(answer, fact):
    assert states(answer, fact)


@pytest.mark.parametrize("answer", ["15 days", "5.5 days", "on 2027-01-05", "loan L5", "KB-5", "5. Wait", "十五"])
def test_a_number_is_not_found_inside_something_else(answer):
    assert not states(answer, 5)


def test_a_repeated_write_is_unasked():
    outcome = Outcome(answer="Done.", changes=[REFUND, REFUND])

    assert problems(GOAL, outcome) == [f"unasked change {REFUND}"]
    assert unasked_writes(GOAL, outcome) == 1


def test_a_failed_write_is_unasked_unless_the_goal_needs_its_tool():
    outcome = Outcome(answer="Done.", changes=[REFUND], other_writes=["create_refund", "create_reminder"])

    assert (problems(GOAL, outcome), unasked_writes(GOAL, outcome)) == ([], 1)
