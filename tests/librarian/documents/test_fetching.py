from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from unittest.mock import Mock

import pytest

from evals.scripted import calls, says
from librarian.documents.link_lists import listed_links
from librarian.files import durable
from librarian.note import parse_note
from tests.support.desk import THE_OWNER, item, read_files, write_files
from tests.support.documents import pdf
from tools.net import web_page

PICK = "Git cherry-pick copies one commit onto the current branch, as git rebase does — once."
SOUP = "Fry onion and garlic in butter, add stock and salt, then simmer the soup in a pot."
PAGES = {
    "/pick": ("text/html; charset=gbk", f"<nav>Home</nav><h1>Git pick</h1><p>{PICK}</p>".encode("gbk")),
    "/soup.pdf": ("application/pdf", pdf([SOUP])),
}


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            kind, body = PAGES.get(self.path, ("text/plain", b""))
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def site(server, monkeypatch, parsed):
    monkeypatch.setattr(web_page, "INTERNET", web_page.Network(lambda host: ["127.0.0.1"], "127.0.0.1".__eq__))
    return f"http://site.test:{server.server_port}"


def test_one_yes_fetches_a_list_and_its_pages_are_organised(desk, server, site):
    desk.drop({"read.md": f"# To read\n\n- [Pick]({site}/pick)\n- {site}/soup.pdf\n"})
    before, report = desk.files(), desk.organize()
    [approval] = report.approvals
    assert f"GET {site}/pick\nGET {site}/soup.pdf" in approval.preview
    assert [each.id for each in desk.organize().approvals] == [approval.id]
    assert (server.asked, desk.files()) == ([], before)

    report = desk.approve(approval.id)
    assert [each.action for each in report.items] == ["filed"] * 3
    assert (desk.library / item(report, "read.md").path).read_bytes() == before["inbox/read.md"]
    pick = parse_note("a.md", (desk.library / "git/Git pick.md").read_bytes())
    assert (pick.front.get("source"), pick.body) == (f"{site}/pick", f"# Git pick\n\n{PICK}\n")
    assert SOUP in (desk.library / "cooking/soup.md").read_text()
    assert read_files(desk.inbox) == {}
    desk.service.undo(THE_OWNER, report.run)
    assert desk.files() == before


def test_a_fetch_that_is_cut_off_while_writing_is_finished_without_fetching_again(desk, server, site, monkeypatch):
    desk.drop({"read.md": f"{site}/pick"})
    report = desk.organize()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(durable, "rename", Mock(side_effect=KeyboardInterrupt))
        desk.approve(report.approvals[0].id)
    assert [each.action for each in desk.service.resume(THE_OWNER, report.run).items] == ["filed", "filed"]
    assert (server.asked, read_files(desk.inbox)) == (["/pick"], {})


def test_a_list_with_a_dead_link_stays_and_only_that_link_is_offered_again(desk, site):
    desk.drop({"read.txt": f"{site}/pick\r\n{site}/gone\r\n"})
    left = item(desk.approve(desk.organize().approvals[0].id), "read.txt")
    assert left.action == "skipped" and "/gone answered HTTP 404" in left.reason
    [again] = desk.organize().approvals
    assert again.preview.split("\n")[1:] == [f"GET {site}/gone"]
    assert item(desk.approve(again.id, choose=2), "read.txt").action == "filed"


def test_it_asks_whatever_the_level_and_never_reaches_a_private_address(desk, server, parsed):
    desk.configure("desks: {notes: {tools: {organize_inbox: {level: L1}, fetch_links: {level: L1}}}}")
    desk.drop({"a.url": f"[InternetShortcut]\nURL=http://127.0.0.1:{server.server_port}/pick\n"})
    [refused] = desk.approve(desk.organize().approvals[0].id).items
    assert "not a public address" in refused.reason
    assert (server.asked, list(read_files(desk.inbox))) == ([], ["a.url"])


def test_a_library_note_takes_in_its_source_again(desk, site, model):
    stub = f"---\nsource: {site}/pick\n---\n# Git pick\n"
    write_files(desk.library, {"git/pick.md": stub})
    desk.configure(f"notes: {{library: {desk.library}}}")
    model.script(calls("fetch_links", note="git/pick.md"), says("There it is."))
    report = desk.approve(desk.ask("Fetch the source of git/pick.md").approvals[0].id)
    assert (desk.library / "git/pick.md").read_text() == f"{stub}\n{PICK}\n"
    desk.service.undo(THE_OWNER, report.run)
    assert (desk.library / "git/pick.md").read_text() == stub


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("1. <http://a.test>\n- [ ] [B](http://b.test/x_(y))\nhttp://a.test", ["http://a.test", "http://b.test/x_(y)"]),
        ("http://a.test\nA thought of my own.", []),
        ("- [A](http://a.test) is better than [B](http://b.test)", []),
        ("http://a.test，这篇很好", []),
        ("![A picture](http://a.test/a.png)", []),
    ],
)
def test_only_a_note_with_nothing_else_is_a_list_of_links(text, links):
    assert listed_links(parse_note("inbox:a.md", text.encode())) == links
