"""Runs the goals that have no result yet, and prints the table."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from evals.bench_model.desks.fixtures import FIXTURES
from evals.bench_model.desks.session import Endpoint
from evals.bench_model.goals import SPLITS, Goal, load_goals
from evals.bench_model.harnesses.harness import Deskhand
from evals.bench_model.results import COMMITTED, Results
from evals.bench_model.runner import Runner
from evals.bench_model.summary import summary
from state.errors import DeskhandError, UsageError
from state.text.validation_errors import suggest


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evals.bench_model", description=__doc__)
    add = parser.add_argument
    add("--url", required=True, help="an endpoint that already runs, such as http://localhost:11434/v1")
    add("--model", default="granite")
    add("--harness", nargs="+", choices=["deskhand"], default=["deskhand"])
    add("--split", choices=[*SPLITS, "all"], default=SPLITS[0])
    add("--desk", nargs="+", choices=list(FIXTURES))
    add("--goal", nargs="+", metavar="ID")
    add("--repeats", type=int, default=1)
    add("--timeout", type=float, help="seconds to wait for a silent server")
    add("--again", action="store_true", help="also run what has a result")
    add("--results", type=Path, default=COMMITTED, metavar="FOLDER")
    add("--transcripts", type=Path, default=Path(".bench/transcripts"), metavar="FOLDER")
    return parser.parse_args(arguments)


def chosen_goals(options: argparse.Namespace) -> list[Goal]:
    goals = load_goals(*(SPLITS if options.split == "all" else [options.split]))
    goals = [goal for goal in goals if goal.desk in (options.desk or FIXTURES)]
    known = [goal.id for goal in goals]
    for name in set(options.goal or ()).difference(known):
        raise UsageError(f"There is no goal {name} in the chosen split and desks.{suggest(name, known)}")
    return [goal for goal in goals if goal.id in (options.goal or known)]


def main(arguments: list[str] | None = None) -> None:
    options = parse(arguments)
    goals, results = chosen_goals(options), Results(options.results, options.model)
    endpoint = Endpoint(options.url, options.model, options.timeout)
    with closing(Deskhand()) as harness:
        Runner(endpoint, results, options.transcripts, {}, options.again).run(harness, goals, options.repeats)
    print(summary(results, goals))


if __name__ == "__main__":
    try:
        main()
    except DeskhandError as error:
        sys.exit(f"Error: {error}")
