import json

import pytest


@pytest.fixture
def notes(desk):
    """Writes the config, with these keys under `notes`."""

    def configure(endpoint=None, **options):
        folders = {"inbox": str(desk.inbox), "library": str(desk.library)}
        desk.configure(json.dumps({"notes": folders | options, "endpoint": {"retry_wait": 0, **(endpoint or {})}}))

    configure()
    return configure
