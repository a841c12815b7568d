"""`deskhand demo support`, as a real command."""

import json
import os
import shlex
import signal
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from deskhand.examples.shop.tour import verdicts
from evals.scripted import calls
from tests.support.desk import COMMAND
from tests.support.server import free_port
from tests.support.shop import rows


@contextmanager
def demo(desk):
    with desk.start("demo", "support", "--json", "--port", free_port()) as process:
        try:
            yield json.loads(process.stdout.readline() or pytest.fail(process.stderr.read()))
        finally:
            process.send_signal(signal.SIGINT)


def test_with_no_model_the_gate_gives_its_verdicts_and_nothing_is_written(desk, shop):
    reminder, small, large, too_much, foreign = (verdict for _, verdict in verdicts(desk.service))
    assert all(each.startswith("Waits") for each in (reminder, small, large))
    assert ("supervisor" in small, "supervisor" in large) == (False, True)
    assert "total of 7999" in too_much and foreign == "Denied: That is not your order."
    assert (rows(shop, "requests"), desk.waiting()) == ([], [])


@pytest.mark.slow
def test_the_printed_chat_and_links_work_with_the_saved_model(desk, model, monkeypatch):
    for name in ("DESKHAND_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name)
    desk.configure(json.dumps({"endpoint": {"model": "scripted", "base_url": model.url, "api_key": "${SAVED_KEY}"}}))
    (desk.home / "secrets.env").write_text(f"SAVED_KEY={model.key}")
    model.script(calls("hand_over", reason="Unsure."))
    with demo(desk) as shown:
        chat = shown["chat"].replace(" deskhand chat", f" {shlex.quote(COMMAND)} chat")
        subprocess.run(chat, shell=True, input=b"Where is A10001?\n", check=True, env=os.environ, capture_output=True)
        url, token = shown["console"]["support"].split("/#token=")
        waiting = httpx.get(f"{url}/api/approvals", headers={"Authorization": f"Bearer {token}"}, timeout=60).json()
    assert [(each["kind"], each["user"]) for each in waiting["approvals"]] == [("handover", "C1001")]
    assert "A10003" in str(model.requests[0]) and not (desk.home / "ledger.sqlite").exists()
