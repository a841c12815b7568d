"""Run as a script: kills Deskhand with SIGKILL at each point where it makes something durable, and resumes it.

Each try is a fork of this process, so that the imports are paid for once.
"""

import json
import os
import shutil
import signal
import sys
import traceback
from functools import cached_property
from itertools import count
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import Connection

from graphs.service import RunService
from librarian.files import durable, unfinished
from state.config.settings import Settings
from state.runs import Job, Request
from tests.support import postgres
from tests.support.desk import THE_OWNER, Desk, read_files
from tests.support.notes import INBOX

POINTS = [(Connection, "_commit_impl"), (SqliteSaver, "put"), (SqliteSaver, "put_writes")]
POINTS += [(os, name) for name in ("replace", "unlink", "utime")]
POINTS += [(durable, name) for name in ("_rename_to_free_name", "_fill", "sync_folder")]
if postgres.SERVER:
    from langgraph.checkpoint.postgres import PostgresSaver

    POINTS += [(PostgresSaver, "put"), (PostgresSaver, "put_writes")]


class CommandLineDesk(Desk):
    @cached_property
    def service(self):
        return RunService(Settings.load(), durability="exit")


DESKS = {"sync": Desk, "exit": CommandLineDesk}


def die_at(point):
    passed = count(1)

    def guarded(original):
        def call(*args, **kwargs):
            if next(passed) == point:
                os.kill(os.getpid(), signal.SIGKILL)
            return original(*args, **kwargs)

        return call

    for owner, name in POINTS:
        setattr(owner, name, guarded(getattr(owner, name)))


def carry_on(desk):
    """What a user does: organise or resume, then say yes to what waits."""
    runs = desk.service.runs(THE_OWNER)
    if runs:
        report = desk.service.resume(THE_OWNER, runs[0].id)
    else:
        report = desk.service.start(THE_OWNER, Request(job=Job(inbox=desk.inbox, library=desk.library)))
    while report.approvals:
        report = desk.approve(report.approvals[0].id)
    assert report.status == "done", report
    return [(each.tool, each.outcome) for each in report.receipts]


def in_child(work):
    if (child := os.fork()) == 0:
        try:
            work()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def attempt(root, durability, point):
    """The files and receipts at the end, and whether the process was killed on the way."""
    shutil.rmtree(root, ignore_errors=True)
    os.environ["DESKHAND_HOME"] = str(root / "home")
    desk = DESKS[durability](root / "notes", root / "home")
    desk.drop(INBOX)
    with postgres.database_for(root / "home"):
        code = in_child(lambda: (die_at(point), carry_on(desk)))
        assert code in (0, -signal.SIGKILL), point
        assert in_child(lambda: (root / "receipts").write_text(json.dumps(carry_on(desk)))) == 0, point
    return (read_files(desk.root), (root / "receipts").read_text()), code != 0


if __name__ == "__main__":
    root, durability, stride = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    unfinished.PAUSE_SECONDS = 0
    warm = Desk(root.with_name("warm"), None)
    warm.drop(INBOX)
    carry_on(warm)
    unbroken, _ = attempt(root, durability, 0)
    for kills, point in enumerate(count(1, stride)):
        ending, was_killed = attempt(root, durability, point)
        assert ending == unbroken, f"A kill at point {point} ended differently."
        if not was_killed:
            print(kills)
            break
