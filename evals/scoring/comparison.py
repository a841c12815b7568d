"""Puts the results of two evals side by side. These shapes are the `--json` interface."""

from typing import Self

from pydantic import BaseModel

from evals.scoring.scores import Results, Scores, scores_of
from state.errors import UsageError
from state.i18n import join, msg


class Side(BaseModel):
    """One of the two things that are compared, with its scores over the cases that both were judged on."""

    label: str
    models: list[str]
    customer_models: list[str]
    errors: int  # Trials that were not judged.
    scores: Scores


class ComparedCase(BaseModel):
    """One case's scores on each side."""

    name: str
    scores: tuple[Scores, Scores]


class Comparison(BaseModel):
    """Two evals, as a whole and case by case."""

    sides: tuple[Side, Side]
    cases: list[ComparedCase]
    left_out: list[str]  # Cases that only one side was judged on.

    @classmethod
    def of(cls, labels: tuple[str, str], results: tuple[Results, Results]) -> Self:
        if results[0].mode != results[1].mode:
            raise UsageError(
                msg(
                    "{first} is of a {first_mode} eval and {second} of a {second_mode} one.",
                    first=labels[0],
                    first_mode=results[0].mode,
                    second=labels[1],
                    second_mode=results[1].mode,
                )
            )
        first, second = ({case.name: case for case in each.cases if case.judged} for each in results)
        if not (shared := [name for name in first if name in second]):
            errors = (trial.error for each in results for case in each.cases for trial in case.trials)
            cause = next((error.message for error in errors if error), "")
            fault = msg("{first} and {second} were judged on no case in common.", first=labels[0], second=labels[1])
            raise UsageError(join(" ", [fault, cause]))
        sides = [
            Side(
                label=label,
                models=each.models,
                customer_models=each.customer_models,
                errors=sum(len(case.trials) - len(case.judged) for case in each.cases),
                scores=scores_of([cases[name] for name in shared]),
            )
            for label, each, cases in zip(labels, results, (first, second), strict=True)
        ]
        names = {case.name for each in results for case in each.cases if case.trials}
        return cls(
            sides=(sides[0], sides[1]),
            cases=[ComparedCase(name=name, scores=(first[name].scores, second[name].scores)) for name in shared],
            left_out=sorted(names - set(shared)),
        )
