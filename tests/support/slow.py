"""A model that keeps its answer to "slow" back until it is let go."""

import threading
from contextlib import contextmanager

from evals.scripted import says
from tests.support.server import until


@contextmanager
def slow_answers(model):
    released = threading.Event()

    def reply(request):
        if "slow" in (text := request["messages"][-1]["content"]):
            released.wait(120)
        return says(f"Read: {text}")

    model.always(reply)
    try:
        yield released
    finally:
        released.set()


def check_a_busy_thread_holds_up_no_other(model, sdk, queued):
    """On a LangGraph server, with more runs queued on one thread than it has workers."""

    def message(text):
        return {"messages": [{"role": "user", "content": text}]}

    busy, other = (sdk.threads.create()["thread_id"] for _ in range(2))
    texts = [f"slow {number}" for number in range(queued)]
    with slow_answers(model):
        runs = [sdk.runs.create(busy, "agent", input=message(text))["run_id"] for text in texts]
        quick = sdk.runs.create(other, "agent", input=message("Hello"))["run_id"]
        until(lambda: sdk.runs.get(other, quick)["status"] == "success", "the other thread", 30)
        sdk.runs.cancel(busy, runs[1])
    until(lambda: sdk.runs.get(busy, runs[-1])["status"] == "success", "the busy thread")
    asked = [each["messages"][-1]["content"] for each in model.requests]
    assert [text for text in asked if "slow" in text] == [texts[0], *texts[2:]]
