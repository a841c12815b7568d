"""What the config, the ledger and the policy know about each playbook, without loading its code."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from state.errors import UsageError
from state.i18n import msg
from state.text.validation_errors import suggest

SCRATCH_FOLDER = "demo"  # In the home. It holds a folder for each run of a `scratch` playbook.


@dataclass(frozen=True)
class PlaybookSpec:
    """A playbook's entry in the registry. Code is given as `module:name`, and is imported when a run needs it."""

    code: str  # Its Playbook class.
    desk: str  # Where its jobs run, unless a request names another desk.
    survey_tool: str  # The read that it begins with. A model that calls it hands the next steps to the playbook.
    desk_file: Path | None = None  # The desk, if the playbook brings its own. No open goal is routed there.
    desk_description: str = ""  # Of that desk. It is a message, which a file cannot hold.
    toolkit: str | None = None  # A function from a run's Context to the tools that the playbook brings.
    scratch: bool = False  # It works on sample data: any user may start it, and it uses no model and saves no memory.


@cache
def playbook_specs() -> dict[str, PlaybookSpec]:
    """By the name that a job gives. They are plug-ins, found by name: a spec's module imports only this one."""
    return {name: resolve_name(f"nodes.playbooks.{name}:SPEC") for name in resolve_name("nodes.playbooks:PLAYBOOKS")}


def playbook_spec(name: str) -> PlaybookSpec:
    specs = playbook_specs()
    if name not in specs:
        raise UsageError(
            msg(
                "There is no playbook {name}.{suggestion} A job must be: {playbooks}.",
                name=name,
                suggestion=suggest(name, specs),
                playbooks=", ".join(specs),
            )
        )
    return specs[name]


def default_playbook() -> str:
    return next(iter(playbook_specs()))


@cache
def survey_tools() -> dict[str, str]:
    """Each survey tool, with the name of the playbook that takes over when a model calls it."""
    return {spec.survey_tool: name for name, spec in playbook_specs().items() if not spec.scratch}


def playbook_desks() -> dict[str, Path]:
    """The desks that playbooks bring, each with its file."""
    return {spec.desk: spec.desk_file for spec in playbook_specs().values() if spec.desk_file}
