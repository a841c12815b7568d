"""Prints an eval's results."""

from typing import TYPE_CHECKING

from deskhand.cli.output.terminal import print_table, say, say_preview

if TYPE_CHECKING:
    from evals.scoring.scores import Results

MOST_PROBLEMS = 5


def show_results(results: "Results") -> None:
    for case in results.cases:
        if failed := [trial for trial in case.trials if not trial.passed]:
            tries = f" in {len(failed)} of {len(case.trials)} tries" if len(case.trials) > 1 else ""
            say(f"{case.name} failed{tries}", style="red")
            if failed[0].drift:
                say(f"  {failed[0].drift}:")
                say_preview(f"--- recorded\n+++ now\n{failed[0].drift.diff}")
            say_problems(failed[0].problems)
        for error in {trial.judge_error for trial in case.trials if trial.judge_error}:
            say(f"{case.name} was not judged: {error}", style="yellow")
    scores = results.scores
    figures = {"Completion": scores.completion, "Tool accuracy": scores.tool_accuracy}
    figures |= {f"pass^{k}": chance for k, chance in scores.pass_k.items()}
    figures |= {"Steps a case": scores.steps, "Tokens a case": scores.tokens}
    figures |= {f"Judge: {name.replace('_', ' ')}": mark for name, mark in scores.judge.items()}
    print_table(["Score", "Mean"], ([name, f"{value:.2f}"] for name, value in figures.items() if value is not None))
    skipped = f", {results.skipped} skipped (they need --live)" if results.skipped else ""
    say(f"{results.passed} passed, {results.failed} failed{skipped}.")
    if any(trial.drift and not trial.problems for case in results.cases for trial in case.trials):
        say("If the drift is intended, record it with: deskhand eval accept [PATH]")
    for regression in results.regressions or ():
        say(f"Regression in {regression}", style="red")
    if results.regressions == []:
        say("Nothing is worse than in the baseline.")


def say_problems(problems: list[str]) -> None:
    for problem in problems[:MOST_PROBLEMS]:
        say(f"  {problem}")
    if len(problems) > MOST_PROBLEMS:
        say(f"  And {len(problems) - MOST_PROBLEMS} more.")
