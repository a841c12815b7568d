"""A home with requests left waiting. Run it in a checkout of a release to store that release's."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from evals.scripted import ScriptedEndpoint, calls
from state.runs import Person
from tests.release.stored_home import NEUTRAL_ROOT, ONLY_LATEST_CHECKPOINTS, pack
from tests.support.desk import Desk, write_files
from tests.support.store import CUSTOMER, set_up_store

WAITING = Path(__file__).with_name("waiting")
GONE = Person(name="c2")


def refund(amount, order="A1"):
    return calls("refund", order_id=order, amount=amount)


def use(desk, model):
    set_up_store(desk)
    config = desk.home / "deskhand.yaml"
    desk.configure(json.dumps(json.loads(config.read_text()) | {"approval_days": 36_500}))
    desk.command("users", "add", GONE.name)
    model.script(refund(300), refund(500), refund(6000, "B2") + refund(7, "B2"))
    desk.ask("Refund 300 of A1", "t", CUSTOMER)
    desk.ask("Actually, make it 500", "t", CUSTOMER)
    desk.approve(desk.ask("Refund both items of B2", "t", GONE).approvals[0].id, GONE)
    desk.command("users", "remove", GONE.name)
    desk.service.close()
    with closing(sqlite3.connect(desk.home / "checkpoints.sqlite")) as connection:
        connection.executescript(ONLY_LATEST_CHECKPOINTS)


def main():
    root = Path(NEUTRAL_ROOT)
    root.mkdir()
    try:
        os.environ.clear()
        with ScriptedEndpoint() as model:
            os.environ.update(DESKHAND_HOME=str(root / "home"), DESKHAND_MODEL="scripted", OPENAI_BASE_URL=model.url)
            use(Desk(root, root / "home"), model)
        shutil.rmtree(root / "library")
        stored = json.dumps(pack(root), ensure_ascii=False, indent=1)
        write_files(WAITING, {f"{version('deskhand')}.json": stored + "\n"})
    finally:
        shutil.rmtree(root)


if __name__ == "__main__":
    main()
