"""The `fetch_page` tool."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from pydantic import Field

from state.actions import Result
from tools.contract import Args, Attempt, Prepared, TypedTool


class FetchPageArgs(Args):
    """The arguments of `fetch_page`."""

    url: str = Field(max_length=4000)


class FetchPage(TypedTool[FetchPageArgs]):
    """Returns the text of a public web page."""

    name = "fetch_page"
    description = "Read a public web page as text, given its full http(s) URL. It cannot search the web."
    args = FetchPageArgs
    idempotent = True

    def __init__(self, pinned_hosts: Collection[str]) -> None:
        self._pinned_hosts = pinned_hosts

    def prepare(self, args: FetchPageArgs) -> Prepared:
        from tools.net.web_page import page_address

        url = args.url.strip()
        return Prepared(change=url, preview=f"GET {page_address(url)}", destination=url)

    def run(self, change: Any, attempt: Attempt) -> Result:
        from tools.net import web_page

        page = web_page.fetch_page(change, attempt.timeout, self._pinned_hosts, web_page.INTERNET)
        hint = None if page.text else "The page has no text. It may need a browser."
        return Result(data=asdict(page), hint=hint, summary=f"{page.title} {page.url}")
