"""Real Chromium on the real console. Run these with `make test-browser`.

A test that takes `ui` runs in English on a desktop and in Chinese on a phone. ALL_VIEWS=yes adds the other two.
"""

import logging
import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.ui import VIEWS, Ui

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Install Chromium, or set CHROMIUM to a browser's path."
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=FLAGS) as launched:
        yield launched


@pytest.fixture(params=VIEWS if os.environ.get("ALL_VIEWS") else VIEWS[:2])
def view(request):
    return request.param


@pytest.fixture
def ui(browser, desk, view, caplog):
    """A script error, a blocked load, a request elsewhere or an error in the server's log fails the test."""
    with ExitStack() as stack:
        ui = Ui(browser, desk, view, stack)
        yield ui
    assert not ui.faults
    assert not [each.exc_text or each.message for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
