import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from state.config.service_urls import CHROMA, REDIS
from tests.support import postgres
from tests.support.desk import COMMAND
from tests.support.server import Server

collect_ignore_glob = [] if postgres.SERVER else ["test_*"]  # They need `make test-cluster`.
QUICK_TAKEOVER = {
    "LEASE_DURATION_SECONDS": "12",
    "HEARTBEAT_INTERVAL_SECONDS": "3",
    "REAPER_INTERVAL_SECONDS": "2",
    "STUCK_PENDING_THRESHOLD_SECONDS": "12",
}


class Instances:
    def __init__(self, desk, folder, started):
        self._desk, self._folder, self._started = desk, folder, started

    def one(self):
        settings = {k: v for k, v in os.environ.items() if k.startswith(("DESKHAND_", "OPENAI_"))} | QUICK_TAKEOVER
        settings |= {REDIS: os.environ["TEST_REDIS_URL"], CHROMA: os.environ["TEST_CHROMA_URL"]}
        return self._started.enter_context(Server([COMMAND, "cluster"], self._desk.home, self._folder, **settings))

    def two(self):
        """At once, as a deployment would start them."""
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda _: self.one(), range(2)))


@pytest.fixture
def instances(desk, model, tmp_path_factory):
    with ExitStack() as started:
        yield Instances(desk, tmp_path_factory.mktemp("instances"), started)
