"""The registry: what it loads, and the jobs that it lets in."""

import subprocess
import sys

import pytest

from deskhand.services.retention import prune
from nodes.playbooks.organize.playbook import OrganizeOptions
from nodes.playbooks.registry import checked_job
from state.errors import UsageError
from state.playbooks import playbook_specs
from state.runs import Job, Request, Run
from tests.support.desk import THE_OWNER, write_files
from tests.support.notes import COPY
from tools.notes.tidy.survey import TidyOptions


def test_specs_load_no_code_of_a_higher_layer():
    script = "import sys, state.playbooks; state.playbooks.playbook_specs(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    higher = {name for name in loaded if name.partition(".")[0] in ("nodes", "tools", "librarian", "ledger")}
    assert higher == {"nodes", "nodes.playbooks", *(f"nodes.playbooks.{name}" for name in playbook_specs())}


@pytest.mark.parametrize("spec", playbook_specs().values(), ids=list(playbook_specs()))
def test_a_playbooks_desk_has_its_survey_tool(desk, spec):
    toolbox = desk.service.services.toolbox(Run.unrecorded("owner", spec.desk))
    assert toolbox.get(spec.survey_tool).policy.level == "L1"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("tidey", "Did you mean tidy"),
        ({"name": "tidy", "limt": 3}, "Did you mean limit"),
        ({"name": "tidy", "confirm": True}, "confirm is not a known key"),
        ({"only": "a.md"}, "only should be a list"),
        ({"name": 7}, "name: Input should be a valid string"),
    ],
)
def test_a_wrong_job_is_refused_with_its_cause(given, cause):
    with pytest.raises(UsageError, match=cause):
        checked_job(given)


def test_a_stored_job_may_have_the_options_of_every_playbook():
    job = Job(name="tidy", folder="git", kinds=["tags"], limit=3, only=["a.md"], confirm=True)
    assert job.options_as(TidyOptions) == TidyOptions(folder="git", kinds=["tags"], limit=3)
    assert job.options_as(OrganizeOptions) == OrganizeOptions(only=["a.md"], confirm=True)


def test_options_that_are_no_json_object_are_refused(desk):
    assert "must be a JSON object" in desk.command("job", "tidy", "limit=3", code=2)


def test_a_tidy_report_outlasts_pruning(desk):
    write_files(desk.library, {"git/stash copy.md": COPY})
    started = desk.service.start(THE_OWNER, Request(job=Job(name="tidy", library=desk.library, kinds=["duplicates"])))
    before = desk.approve(started.approvals[0].id)

    assert prune(desk.service, days=0, audit_days=None, dry_run=False).traces == 1
    assert desk.service.report(THE_OWNER, before.run) == before
