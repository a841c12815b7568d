"""The shipped cases' behaviour. Their drift is left to `make eval`, so that a change of wording breaks no test."""

import re

import pytest

from evals.harness.case_files import SHIPPED, find_cases
from evals.harness.replies import Playback
from evals.harness.runner import EvalOptions, run_cases
from evals.harness.snapshots import read_snapshot
from state.config.settings import Settings

SPREAD = 8


@pytest.mark.parametrize("part", [0, *(pytest.param(part, marks=pytest.mark.slow) for part in range(1, SPREAD))])
def test_shipped_cases_behave(part):
    results = run_cases(find_cases([SHIPPED])[part::SPREAD], Settings.load(), EvalOptions(drift=False))
    assert {
        case.name: case.trials[0].problems for case in results.cases if case.trials and case.status != "passed"
    } == {}


@pytest.mark.slow
@pytest.mark.parametrize("part", range(SPREAD))
def test_a_live_model_that_gives_a_case_s_own_replies_passes_it(part, model):
    settings = Settings.load()
    cases = [case for case in find_cases([SHIPPED]) if case.replies and not any(each.desk for each in case.replies)]
    for case in (case for case in cases[part::SPREAD] if "{run" not in repr(case.replies)):
        Playback(model, case.replies, lambda value: value)
        (trial,) = run_cases([case], settings, EvalOptions(live=True)).cases[0].trials
        assert (case.name, trial.problems, trial.error) == (case.name, [], None)


def test_shipped_cases_say_their_origin_cover_both_languages_and_have_recordings():
    cases = find_cases([SHIPPED])
    assert all(case.origin and case.about for case in cases)
    assert all(read_snapshot(case) for case in cases if case.layer == "replay")
    for desk in {case.desk for case in cases if case.origin == "model-written"} & {"notes", "support"}:
        said = [step.say for case in cases if case.desk == desk for step in case.steps if step.say]
        assert {bool(re.search("[\u4e00-\u9fff]", text)) for text in said} == {True, False}
