"""Drives the console as a reader of one language does, on a screen of one size."""

import json
import re
import socket
import threading

import uvicorn
from playwright.sync_api import expect

from deskhand.console.app import ASSETS, console_app
from deskhand.server.requests.tokens import Tokens
from state.i18n import localized, msg
from tests.support.server import until

VIEWS = ["en-desktop", "zh-phone", "zh-desktop", "en-phone"]
SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 700}}
CHINESE = json.loads((ASSETS / "zh.json").read_text(encoding="utf-8"))


class Ui:
    def __init__(self, browser, desk, view, stack):
        self.language, screen = view.split("-")
        self.is_phone, self.faults, self.url = screen == "phone", [], None
        self._desk, self._stack = desk, stack
        locale = {"en": "en-GB", "zh": "zh-CN"}[self.language]
        self.context = browser.new_context(locale=locale, viewport=SCREENS[screen])
        self.context.on("request", self._check_request)
        self.context.on("weberror", lambda error: self.faults.append(error.error.stack))
        self.context.on("console", lambda said: "Content Security" in said.text and self.faults.append(said.text))
        stack.callback(self.context.close)

    def open(self, place="", user="owner"):
        """In a new tab, which becomes `page`. The first call starts the server, so the desk must be configured."""
        self.url = self.url or self._serve()
        tokens = Tokens(self._desk.home, self._desk.ledger)
        self.page = page = self.context.new_page()
        self._stack.callback(page.close)
        self.dialog, self.card, self.main = page.get_by_role("dialog"), page.locator(".approval"), page.locator("main")
        self.toasts = page.locator("#toasts")
        if user:
            page.goto(f"{self.url}/#token={tokens.owners() if user == 'owner' else tokens.renew(user)}")
            expect(page.locator("main .page")).to_be_visible()
        if place or not user:
            self.visit(place)
        return page

    def visit(self, place):
        self.page.goto(f"{self.url}/#/{place}")

    def t(self, text, *values):
        """The page's own words."""
        return (CHINESE[text] if self.language == "zh" else text).format(*values)

    def told(self, template, **values):
        """The server's."""
        return str(localized(msg(template, **values), self.language))

    def press(self, name, scope=None):
        (scope or self.page).get_by_role("button", name=self.t(name), exact=True).click()

    def follow(self, name, scope=None):
        (scope or self.page).get_by_role("link", name=self.t(name), exact=True).click()

    def field(self, label, scope=None):
        return (scope or self.page).get_by_label(re.compile(f"^{re.escape(self.t(label))}"))

    def go(self, section):
        link = self.page.locator(f".side nav a[href='#/{section}']")
        if not link.is_visible():
            self.press("More")
        link.click()

    def open_card(self, text=None):
        """On a phone, from the list."""
        if self.is_phone and self.page.locator(".inbox.reading").count():
            self.press("All approvals")
        self.page.locator(".entry", has_text=text).first.get_by_role("button").click()
        expect(self.page.locator(".pane:not([inert]) .approval")).to_be_visible()

    def say(self, text):
        self.page.locator(".composer textarea").fill(text)
        self.press("Send")

    def _check_request(self, request):
        own = (f"{self.url}/api/", f"{self.url}/assets/", f"blob:{self.url}")
        if not request.url.startswith(own) and request.url.partition("#")[0] != f"{self.url}/":
            self.faults.append(request.url)

    def _serve(self):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(
            uvicorn.Config(console_app(self._desk.service), log_config=None, timeout_graceful_shutdown=1)
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        self._stack.callback(thread.join)
        self._stack.callback(setattr, server, "should_exit", True)
        until(lambda: server.started, "the server to start")
        return f"http://127.0.0.1:{listener.getsockname()[1]}"
