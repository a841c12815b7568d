import json
import sys
from textwrap import dedent

import pytest

from deskhand.cli import main
from deskhand.cli.output.terminal import console
from tests.support.desk import write_files


@pytest.fixture
def evaluate(monkeypatch, capsys):
    """`deskhand eval ...` in this process, which saves importing the stack for each call."""

    def command(*args, code=0):
        monkeypatch.setattr(sys, "argv", ["deskhand", "eval", *map(str, args)])
        console.cache_clear()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == code, out + err
        return json.loads(out) if "--json" in args else out + err

    yield command
    console.cache_clear()


@pytest.fixture
def cases(home):
    """Writes cases where the command looks for them."""

    def write(**texts):
        write_files(home / "evals", {f"{name}.yaml": dedent(text) for name, text in texts.items()})
        return home / "evals"

    return write
