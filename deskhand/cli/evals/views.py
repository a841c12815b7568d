"""Prints an eval's results."""

from typing import TYPE_CHECKING

from deskhand.cli.output.terminal import print_table, say, say_preview, shorten
from deskhand.cli.output.words import word
from state.i18n import msg

if TYPE_CHECKING:
    from evals.scoring.comparison import Comparison
    from evals.scoring.scores import CaseResult, Results, Scores

MOST_PROBLEMS = 5
LONGEST_LINE = 200
FAILED = {
    "endpoint": msg("the model's endpoint"),
    "customer": msg("the simulated customer"),
    "stand_in": msg("a stand-in"),
    "case": msg("its set-up"),
}


def show_results(results: "Results") -> None:
    for case in results.cases:
        _show_failures(case)
    figures = _figures(results.scores, timed=results.mode == "live")
    if figures:
        print_table([msg("Score"), msg("Mean")], ([name, f"{value:.2f}"] for name, value in figures.items()))
    skipped = msg(", {skipped} skipped (they need --live)", skipped=results.skipped) if results.skipped else ""
    errors = msg(", {errors} not judged in full", errors=results.errors) if results.errors else ""
    say(
        msg(
            "{passed} passed, {failed} failed{errors}{skipped}.",
            passed=results.passed,
            failed=results.failed,
            errors=errors,
            skipped=skipped,
        )
    )
    if results.stopped:
        say(results.stopped, style="red")
    if any(trial.drift and not trial.problems for case in results.cases for trial in case.trials):
        say(msg("If the drift is intended, record it with: deskhand eval accept [PATH]"))
    for regression in results.regressions or ():
        say(msg("Regression in {regression}", regression=regression), style="red")
    if results.regressions == []:
        say(msg("Nothing is worse than in the baseline."))


def _show_failures(case: "CaseResult") -> None:
    if failed := [trial for trial in case.judged if not trial.passed]:
        if len(case.trials) > 1:
            say(
                msg(
                    "{name} failed in {count} of {tries} tries",
                    name=case.name,
                    count=len(failed),
                    tries=len(case.judged),
                ),
                "red",
            )
        else:
            say(msg("{name} failed", name=case.name), "red")
        if failed[0].drift:
            say("  " + str(failed[0].drift) + ":")
            say_preview(msg("--- recorded\n+++ now\n{diff}", diff=failed[0].drift.diff))
        say_problems(failed[0].problems + failed[0].warnings)
        if conversation := failed[0].conversation:
            for line in conversation.lines:
                say("    " + word(line.speaker) + f": {shorten(line.text, LONGEST_LINE)}")
            say("    " + msg("Ending: {ending}", ending=word(str(conversation.ending))))
    for source, message in dict.fromkeys((each.error.source, each.error.message) for each in case.trials if each.error):
        part = FAILED[source]
        say(
            msg(
                "A try of {name} does not count, since {part} failed: {message}",
                name=case.name,
                part=part,
                message=message,
            ),
            style="yellow",
        )
    for error in {trial.judge_error for trial in case.trials if trial.judge_error}:
        say(msg("{name} was not judged: {error}", name=case.name, error=error), style="yellow")


def _figures(scores: "Scores", timed: bool) -> dict[str, float]:
    from evals.scoring.scores import SCORE_NAMES

    figures = {msg("Completion"): scores.completion, msg("Tool accuracy"): scores.tool_accuracy}
    figures |= {f"pass^{k}": chance for k, chance in scores.pass_k.items()}
    figures |= {msg("Steps a case"): scores.steps, msg("Tokens a case"): scores.tokens}
    figures |= {msg("Seconds a case"): scores.seconds if timed else None}
    figures |= {msg("Judge: {name}", name=SCORE_NAMES.get(name, name)): mark for name, mark in scores.judge.items()}
    return {name: value for name, value in figures.items() if value is not None}


def show_comparison(comparison: "Comparison") -> None:
    sides = comparison.sides
    labels = [side.label for side in sides]
    first, second = (_figures(side.scores, timed=True) for side in sides)
    rows = [[msg("Model"), *(", ".join(side.models) for side in sides), ""]]
    for name in first | second:
        change = f"{second[name] - first[name]:+.2f}" if name in first and name in second else ""
        rows.append([name, *(f"{each[name]:.2f}" if name in each else "" for each in (first, second)), change])
    if any(side.errors for side in sides):
        rows.append([msg("Tries not judged"), *(str(side.errors) for side in sides), ""])
    print_table([msg("Score"), *labels, msg("Change")], rows)
    say("\n" + msg("By case, as {first} / {second}:", first=labels[0], second=labels[1]))
    formats = {"completion": ".2f", "steps": ".1f", "tokens": ".0f", "seconds": ".1f"}

    def both(scores: "tuple[Scores, Scores]", name: str) -> str:
        values = (getattr(each, name) for each in scores)
        return " / ".join("-" if value is None else format(value, formats[name]) for value in values)

    by_case = ([case.name, *(both(case.scores, name) for name in formats)] for case in comparison.cases)
    print_table([msg("Case"), msg("Completion"), msg("Steps"), msg("Tokens"), msg("Seconds")], by_case)
    customers = [", ".join(side.customer_models) for side in sides]
    if all(customers) and customers[0] != customers[1]:
        say(
            msg("The sides met different simulated customers: {customers}", customers=" / ".join(customers)),
            style="yellow",
        )
    if comparison.left_out:
        say(
            msg(
                "Left out, since only one side was judged on them: {left_out}", left_out=", ".join(comparison.left_out)
            ),
            style="yellow",
        )


def say_problems(problems: list[str]) -> None:
    for problem in problems[:MOST_PROBLEMS]:
        say("  " + problem)
    if len(problems) > MOST_PROBLEMS:
        say("  " + msg("And {count} more.", count=len(problems) - MOST_PROBLEMS))
