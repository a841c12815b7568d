"""The public data sets, which are not in the checkout. TEST_DATA names the folder that holds them."""

import os
from pathlib import Path

import pytest

SETTING = "TEST_DATA"
_STARTED_IN = Path.cwd()


def public_data(name):
    """The path of a file or folder in it. The test is skipped only if the setting is absent."""
    if not (folder := os.environ.get(SETTING)):
        pytest.skip(f"Set {SETTING} to the folder that holds {name}.")
    if not (path := (_STARTED_IN / folder / name).resolve()).exists():
        pytest.fail(f"{SETTING} is set, but {path} is missing.")
    return path
