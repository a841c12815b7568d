"""Lock files go with their holders, and deleting them never lets two holders in."""

import shutil
import subprocess
import sys

import pytest

from ledger.locks import FileLocks
from state.errors import DeskhandError
from tests.support import postgres

CONTENDER = """
import sys, threading
from pathlib import Path
from ledger.locks import FileLocks

home = Path(sys.argv[1])
locks, failures = FileLocks(home / "locks"), []
threading.excepthook = failures.append

def contend():
    for _ in range(150):
        with locks.hold("one"):
            (home / "inside").mkdir()  # Fails if another holder is in.
            locks.sweep()
            assert locks.is_held("one")
            (home / "inside").rmdir()
        locks.sweep()

threads = [threading.Thread(target=contend) for _ in range(3)]
[each.start() for each in threads], [each.join() for each in threads]
sys.exit(str(failures) if failures else 0)
"""


def test_holders_and_sweepers_in_several_processes_never_overlap(tmp_path):
    contenders = [subprocess.Popen([sys.executable, "-c", CONTENDER, tmp_path]) for _ in range(3)]
    assert [each.wait(120) for each in contenders] == [0, 0, 0]
    assert list((tmp_path / "locks").iterdir()) == []


@pytest.mark.skipif(bool(postgres.SERVER), reason="PostgreSQL holds the locks")
def test_an_old_pile_is_cleared_but_for_what_is_held_and_runs_leave_none(desk):
    folder = desk.home / "locks"
    with FileLocks(folder).hold("thread", "busy"):
        for number in range(40):
            (folder / f"{number:032x}.lock").touch()
        desk.organize()
        assert desk.ledger.locks.is_held("thread", "busy") and len(list(folder.iterdir())) == 1
    assert list(folder.iterdir()) == []


def test_a_deleted_home_loses_its_locks_and_is_not_made_again(tmp_path):
    (home := tmp_path / "home").mkdir()
    locks = FileLocks(home / "locks")
    with locks.hold("thread", "t"):
        locks.confirm("thread", "t")
        shutil.rmtree(home)
        with pytest.raises(DeskhandError, match="lock on thread t was deleted"):
            locks.confirm("thread", "t")
    with pytest.raises(DeskhandError, match="has been deleted"), locks.hold("token"):
        pass
    assert not locks.is_held("token") and not home.exists()
