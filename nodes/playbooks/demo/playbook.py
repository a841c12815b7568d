"""Copy the sample notes into the home, then organise the copy."""

import os
import shutil
import time
from importlib.resources import as_file, files

from ledger.ledger import Ledger
from nodes.playbooks.organize.playbook import Organize
from nodes.playbooks.playbook import Setup
from state.config.settings import Settings
from state.playbooks import SCRATCH_FOLDER
from state.runs import Job

WEEK = 7 * 86_400


class Demo(Organize):
    """Organises a copy of the sample notes, whatever folders the job or the config names."""

    @classmethod
    def check(cls, settings: Settings, job: Job) -> None:
        """It needs no folder of the user's."""

    @classmethod
    def set_up(cls, settings: Settings, ledger: Ledger, job: Job, run_id: str) -> Setup:
        scratch = settings.folder(SCRATCH_FOLDER, run_id)
        with as_file(files("deskhand") / "sample") as sample:
            shutil.copytree(sample, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for note in (scratch / "library").rglob("*.md"):  # As in real use, the library is older than the inbox.
            os.utime(note, (time.time() - WEEK,) * 2)
        return cls.setup_for(scratch / "inbox", scratch / "library")
