"""What the server makes of a message before it queues the run."""

from base64 import b64encode
from unittest.mock import Mock

import pytest

from deskhand.server.requests.validate_run import admit_run
from nodes.run import files
from tests.support.desk import THE_OWNER
from tests.support.ops import set_up_ops


@pytest.fixture
def admit(desk, model):
    def run_for(*content):
        sent = {"messages": [{"role": "user", "content": list(content)}], "desk": "ops"}
        options = {"if_not_exists": "create", "multitask_strategy": "enqueue", "prevent_insert_if_inflight": False}
        kwargs = {"input": sent, "config": {"configurable": {}}}
        admit_run(desk.service, THE_OWNER, {"thread_id": "t", "kwargs": kwargs, "metadata": {}, **options}, "a caller")
        return kwargs["input"]

    set_up_ops(desk)
    return run_for


def test_a_files_base64_is_decoded_once(desk, admit, monkeypatch):
    monkeypatch.setattr(files, "from_base64", decode := Mock(wraps=files.from_base64))
    run = admit({"type": "file", "base64": b64encode(b"It came late.").decode(), "mime_type": "text/plain"})["resume"]
    assert ([each.text for each in desk.ledger.attachments.of_run(run)], decode.call_count) == (["It came late."], 1)


def test_each_block_of_text_stays_apart(admit):
    sent = admit({"type": "text", "text": "Order 12"}, "34 came", {"type": "input_text", "text": "late"})
    assert sent["messages"][0]["content"] == "Order 12\n\n34 came\n\nlate"
