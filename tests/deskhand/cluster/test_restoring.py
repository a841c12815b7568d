"""A PostgreSQL ledger that comes back from a dump."""

import os
import subprocess
from pathlib import Path

import pytest

from evals.scripted import calls, says
from state.errors import DeskhandError
from tests.support import postgres
from tests.support.ops import effects, set_up_ops


def test_an_old_approval_does_not_run_again_though_the_home_was_kept(desk, model, tmp_path):
    programs, url, dump = Path(os.environ["TEST_PROGRAMS"]), postgres.url_of(desk.home), tmp_path / "dump"
    set_up_ops(desk)
    model.script(calls("send_mail", to="kim@example.org"), says("That is all."))
    (mail,) = desk.ask("Write to kim@example.org", desk="ops").approvals
    assert "pg_dump" in desk.command("backup", code=2)
    subprocess.run([programs / "pg_dump", "-Fc", "-f", dump, url], check=True)
    desk.approve(mail.id)
    desk.stop()
    subprocess.run([programs / "pg_restore", "--clean", "--no-owner", "-1", "-d", url, dump], check=True)

    with pytest.raises(DeskhandError, match="restored from a copy"):
        desk.approve(mail.id)
    assert ([each.kind for each in desk.waiting()], effects(desk)) == (["retry"], ["mail kim@example.org"])
