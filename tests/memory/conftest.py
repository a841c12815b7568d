import json

import pytest
from typer.testing import CliRunner

from deskhand.cli import app
from evals.fakes.embeddings import ScriptedEmbeddings
from tests.support.memory import SYNONYMS, configure


@pytest.fixture
def embeddings(desk):
    with ScriptedEmbeddings(SYNONYMS) as endpoint:
        desk.embeddings = {"model": "scripted", "base_url": endpoint.url}
        configure(desk)
        yield endpoint


@pytest.fixture
def cli(desk):
    """The real commands, in this process. Returns the JSON printed, or with `text` the whole result."""

    def run(*args, stdin=None, text=False):
        from deskhand.cli.output.terminal import console

        console.cache_clear()
        result = CliRunner().invoke(
            app, [*map(str, args), *([] if text else ["--json"])], stdin, catch_exceptions=False
        )
        console.cache_clear()
        return result if text else json.loads(result.stdout)

    return run
