"""Addresses are classified as values. Every connection goes to a loopback server of the test's own."""

import gzip
import threading

import pytest

from evals.scripted import calls, says
from state.errors import DeskhandError
from tools.contract import TryAgainError
from tools.net import http, web_page
from tools.net.public_address import is_public
from tools.net.web_page import Network, fetch_page, page_address

HERE = Network(resolve=lambda host: ["127.0.0.1"], permits=lambda address: True)
HTML = {"Content-Type": "text/html"}
CHINESE = "退款会在三个工作日内原路返回，如有问题请联系我们的客服人员。"
NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1
255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1
64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1"""


def test_only_global_addresses_are_public():
    assert [each for each in NOT_PUBLIC.split() if is_public(each)] == []
    assert all(map(is_public, ["8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"]))


@pytest.mark.parametrize(
    "url", ["file:///x", "ftp://a.test/", "a.test", "http://a.test@b.test/", "http://a\\.test", ""]
)
def test_only_plain_web_addresses_are_taken(url):
    with pytest.raises(DeskhandError, match="http:// or https://"):
        page_address(url)


def test_loopback_is_refused_before_any_request(site):
    with pytest.raises(DeskhandError, match="not a public address"):
        fetch_page(site.url)
    with pytest.raises(DeskhandError, match="not a public address"):
        fetch_page(f"http://pages.test:{site.port}/", network=Network(resolve=HERE.resolve))
    assert site.seen == []


def test_each_redirect_is_checked_afresh(site):
    verdicts = iter([True, False])
    site.routes = {"/": (302, "", {"Location": "/inner"}), "/inner": "private"}
    with pytest.raises(DeskhandError, match="not a public address"):
        fetch_page(f"http://pages.test:{site.port}/", network=Network(HERE.resolve, lambda address: next(verdicts)))
    assert [each.path for each in site.seen] == ["/"]


def test_a_page_comes_from_the_checked_address_as_text(site):
    html = "<title>Soup</title><script>track()</script><h1>Leeks</h1><p>Wash <a href='/how'>well</a>.</p>"
    site.routes = {"/": (301, "", {"Location": "/soup"}), "/soup": (200, html, HTML)}
    page = fetch_page(f"http://pages.test:{site.port}/", network=HERE)
    assert (page.title, page.text) == ("Soup", f"# Leeks\n\nWash [well](http://pages.test:{site.port}/how).")
    assert site.seen[0].headers["Host"] == f"pages.test:{site.port}"


def test_a_page_is_converted_as_a_saved_one_is(site):
    html = """<base href="/docs/"><nav><a href="/">Home</a></nav><p hidden>Draft</p>
    <p>10<sup>6</sup> <a href="units">units</a> <img src="data:image/png;base64,AAAA" alt="A chart"></p>"""
    site.routes = {"/": (200, html, HTML), "/empty": (200, "", HTML)}
    assert fetch_page(site.url, network=HERE).text == f"10⁶ [units]({site.url}/docs/units) A chart"
    assert fetch_page(f"{site.url}/empty", network=HERE).text == ""


@pytest.mark.parametrize(
    ("html", "title", "text"),
    [
        ("<title>Soup</title><header>A</header><main><h1>B</h1></main><p>C", "Soup", "A\n\n# B\n\nC"),
        ("<p>A</p><a hidden href='/b'>B</a><a style='display:none'>C</a><img hidden alt='D'>", "", "A"),
        ("<p>A&#8;B&#x1B;C&#x1F600;&#33;</p>", "", "ABC😀!"),
        ("<body><svg><title>Icon</title></svg><p>A</p>", "", "A"),
    ],
    ids=["no body tag", "hidden links", "control characters", "an icon's title"],
)
def test_a_page_reads_as_a_browser_shows_it(site, html, title, text):
    site.routes = {"/": (200, html, HTML)}
    page = fetch_page(site.url, network=HERE)
    assert (page.title, page.text) == (title, text)


def test_the_certificate_is_checked_against_the_name(serve, tls, home, monkeypatch):
    site = serve(tls=tls)
    site.routes = {"/": "Hello"}
    with pytest.raises(DeskhandError, match="not trusted"):
        fetch_page(f"https://pages.test:{site.port}/", network=HERE)
    trusted = http.tls_context(home / "ca.pem")
    monkeypatch.setattr(http, "tls_context", lambda ca_file: trusted)
    assert fetch_page(f"https://pages.test:{site.port}/", network=HERE).text == "Hello"
    with pytest.raises(DeskhandError, match="not trusted"):
        fetch_page(f"https://other.test:{site.port}/", network=HERE)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (f"<p>{CHINESE}</p>".encode("gbk"), "text/html; charset=gb2312"),
        (f"<meta charset=gbk><p>{CHINESE}</p>".encode("gbk"), "text/html"),
        (f"<p>{CHINESE * 5}</p>".encode("gbk"), "text/html"),
        (f"<p>{CHINESE}</p>".encode("utf-16"), "text/html"),
        (CHINESE.encode(), "text/plain"),
    ],
    ids=["header", "meta", "undeclared", "bom", "plain"],
)
def test_any_encoding(site, body, kind):
    site.routes = {"/": (200, body, {"Content-Type": kind})}
    assert fetch_page(site.url, network=HERE).text.startswith(CHINESE)


def test_limits(site):
    release = threading.Event()
    site.routes = {
        "/big": (200, gzip.compress(b" " * 6_000_000), {"Content-Encoding": "gzip"}),
        "/loop": (302, "", {"Location": "/loop"}),
        "/file": (302, "", {"Location": "file:///x"}),
        "/picture": (200, b"\x89PNG", {"Content-Type": "image/png"}),
        "/disguised": (200, b"%PDF-1.4", HTML),
        "/slow": lambda handler: release.wait() and None,
    }
    causes = {"big": "5 MB", "loop": "more than 5", "file": "cannot be", "picture": "image/png", "none": "HTTP 404"}
    for path, cause in (causes | {"disguised": "cannot be read"}).items():
        with pytest.raises(DeskhandError, match=cause):
            fetch_page(f"{site.url}/{path}", network=HERE)
    with pytest.raises(TryAgainError, match="time"):
        fetch_page(f"{site.url}/slow", timeout=0.2, network=HERE)
    release.set()


def test_a_redirect_does_not_get_round_the_outbound_rule(desk, model, site, monkeypatch):
    monkeypatch.setattr(web_page, "INTERNET", HERE)
    desk.configure("desks: {ops: {tools: {fetch_page: {level: L1, hosts: [pinned.test]}}}}")
    given, pinned, other = (f"http://{name}.test:{site.port}/{name}" for name in ("given", "pinned", "other"))
    site.routes = {"/given": (302, "", {"Location": pinned}), "/pinned": (302, "", {"Location": other}), "/other": "Hi"}
    model.script(calls("fetch_page", url=given), calls("fetch_page", url=other), says("It says hi."))
    (approval,) = desk.ask(f"Read {given}", desk="ops").approvals
    assert [each.path for each in site.seen] == ["/given", "/pinned"]
    assert other in model.requests[1]["messages"][-1]["content"]
    assert [each.outcome for each in desk.approve(approval.id).receipts] == ["failed", "done"]
    assert fetch_page(given, hosts=None, network=HERE).text == "Hi"
