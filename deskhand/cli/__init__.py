"""The command line. Commands import what they need when they run, so that start-up stays quick."""

import sys
from collections.abc import Callable

import typer

from deskhand.cli.admin import backups, cluster, desks, doctor, init, mcp, serve, tools, users
from deskhand.cli.evals import commands as evals
from deskhand.cli.notes import organize, related, rules, search, tidy
from deskhand.cli.output.terminal import print_json, say, say_error
from deskhand.cli.runs import decide, goals, job, memory, records, staff
from deskhand.cli.translation import translated, way_to_help, wrong_call
from deskhand.environment import prepare_process
from state.errors import DeskhandError, UsageError
from state.i18n import msg, system_language

app = typer.Typer(
    help="An agent for desk work. It asks before anything risky, acts once, reports from receipts and can undo.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # They would print local variables, which may hold a key.
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _panel(title: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(rich_help_panel=title)(command)


def _group(name: str, purpose: str, commands: dict[str, Callable[..., None]]) -> None:
    group = typer.Typer(help=purpose, no_args_is_help=True)
    for verb, command in commands.items():
        group.command(verb)(command)
    app.add_typer(group, name=name, rich_help_panel="Find and remember")


_panel("Start", init.init, organize.demo, doctor.doctor)
_panel("Work", organize.organize, tidy.tidy, goals.run, goals.chat, job.job)
_panel("Decide", decide.approvals, decide.approve, decide.reject, decide.resume, decide.undo)
_panel("Staff", staff.take_over, staff.say, staff.hand_back)
_panel("Look back", records.runs, records.trace, records.audit, records.prune)
app.add_typer(evals.group, name="eval", rich_help_panel="Look back")
_panel("Find and remember", search.index)
_group("memory", "What Deskhand remembers about you.", memory.COMMANDS)
_group(
    "notes",
    "Search the library, and link its notes.",
    {"search": search.search_notes, "related": related.related, "link": related.link},
)
_group("rules", "Say where notes go, and what to leave alone.", rules.COMMANDS)
_group("tools", "A desk's tools.", {"list": tools.list_tools, "search": search.search_tools})
_group("desk", "Make a desk.", {"new": desks.new})
_panel("Serve", serve.serve, serve.dev, mcp.mcp, cluster.cluster, cluster.move_to_postgres)
_panel("Back up", backups.backup, backups.restore)
app.add_typer(users.app, name="users", rich_help_panel="Serve")


def main() -> None:
    prepare_process()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    as_json = "--json" in sys.argv
    in_english, advice = system_language() == "en", ""
    try:
        # On its own, Typer would answer a wrong call in English, and with no JSON.
        sys.exit((app if in_english else translated(app))(standalone_mode=in_english and not as_json) or 0)
    except typer.Abort:
        say(msg("Aborted."), "red", aside=True)
        sys.exit(1)
    except typer.TyperException as error:
        message, code, advice = wrong_call(error), error.exit_code, way_to_help(error)
        if not message:  # A group was called by itself, and has shown its help.
            sys.exit(code)
    except DeskhandError as error:
        message, code = str(error), 2 if isinstance(error, UsageError) else 1
    except Exception as error:
        from ledger.maintenance.storage_errors import storage_error
        from state.config.settings import find_home

        if (fault := storage_error(error, find_home())) is None:
            raise
        message, code = str(fault), 1
    say_error(message)
    if as_json:
        print_json({"error": message})
    elif advice:
        say(advice, "dim", aside=True)
    sys.exit(code)
