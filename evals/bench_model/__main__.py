"""Runs the goals that have no result yet, and prints the table."""

import argparse
import sys
from contextlib import closing, nullcontext
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

from evals.bench_model.desks.fixtures import FIXTURES
from evals.bench_model.desks.session import Endpoint
from evals.bench_model.goals import SPLITS, Goal, load_goals
from evals.bench_model.harnesses.harness import Deskhand
from evals.bench_model.harnesses.peer import PEERS, PeerProcess
from evals.bench_model.results import COMMITTED, Results
from evals.bench_model.runner import Runner
from evals.bench_model.server import LOCAL_MODEL, ollama_version, serving
from evals.bench_model.summary import HARNESSES, summary
from state.errors import DeskhandError, UsageError
from state.text.validation_errors import suggest


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evals.bench_model", description=__doc__)
    add = parser.add_argument
    add("--url", help="an endpoint that already runs, such as http://localhost:11434/v1")
    add("--model", default=LOCAL_MODEL, help="the model's name at --url")
    add("--local", type=Path, default=Path(".bench/model"), metavar="FOLDER", help="what to serve, without --url")
    add("--peers", type=Path, default=Path(".bench/peers/bin/python"), metavar="PYTHON")
    add("--harness", nargs="*", choices=HARNESSES, default=[Deskhand.name], help="with none, only print the table")
    add("--split", choices=[*SPLITS, "all"], default=SPLITS[0])
    add("--desk", nargs="+", choices=list(FIXTURES))
    add("--goal", nargs="+", metavar="ID")
    add("--repeats", type=int, default=1)
    add("--timeout", type=float, help="seconds to wait for a silent server")
    add("--again", action="store_true", help="also run what has a result")
    add("--results", type=Path, default=COMMITTED, metavar="FOLDER")
    add("--transcripts", type=Path, default=Path(".bench/transcripts"), metavar="FOLDER")
    options = parser.parse_args(arguments)
    if options.harness and options.model != LOCAL_MODEL and not options.url:
        parser.error(f"only {LOCAL_MODEL} is served here: give the endpoint of {options.model} with --url")
    if options.url and urlsplit(options.url).scheme not in ("http", "https"):
        parser.error("--url must be an http:// or https:// address")
    return options


def chosen_goals(options: argparse.Namespace) -> list[Goal]:
    goals = load_goals(*(SPLITS if options.split == "all" else [options.split]))
    goals = [goal for goal in goals if goal.desk in (options.desk or FIXTURES)]
    known = [goal.id for goal in goals]
    for name in set(options.goal or ()).difference(known):
        raise UsageError(f"There is no goal {name} in the chosen split and desks.{suggest(name, known)}")
    return [goal for goal in goals if goal.id in (options.goal or known)]


def run(options: argparse.Namespace, endpoint: Endpoint, goals: list[Goal], results: Results) -> None:
    ollama = ollama_version(endpoint.url)
    runner = Runner(endpoint, results, options.transcripts, {"ollama": ollama} if ollama else {}, options.again)
    for name in options.harness:
        with closing(PeerProcess(name, options.peers, bool(ollama)) if name in PEERS else Deskhand()) as harness:
            runner.run(harness, goals, options.repeats)


def main(arguments: list[str] | None = None) -> None:
    options = parse(arguments)
    goals, results = chosen_goals(options), Results(options.results, options.model)
    if options.harness:
        with nullcontext(options.url) if options.url else serving(options.local) as url:
            run(options, Endpoint(url, options.model, options.timeout), goals, results)
    for split, harness in product({goal.split for goal in goals}, HARNESSES):
        results.rescore(split, harness)
    print(summary(results, goals))


if __name__ == "__main__":
    try:
        main()
    except DeskhandError as error:
        sys.exit(f"Error: {error}")
