"""Prints a server's links when it is ready."""

from urllib.parse import quote

from deskhand.server.requests.guard import STUDIO_SETTING, STUDIO_USER, studio_is_admitted
from state.i18n import msg

SNIPPET = """\
from langgraph_sdk import get_sync_client

client = get_sync_client(url={url!r}, api_key={token!r})
thread = client.threads.create()["thread_id"]
result = client.runs.wait(thread, "agent", input={{"job": "demo"}})["result"]
print(result["answer"])
yes = [{{"type": "approve", "id": each["id"]}} for each in result["approvals"]]
result = client.runs.wait(thread, "agent", command={{"resume": {{"decisions": yes}}}})["result"]
print(result["answer"])
"""


def console_link(url: str, token: str) -> str:
    """A browser never sends the part after #, so the token stays out of logs."""
    return f"{url}/#token={quote(token, safe='')}"


def welcome(url: str, token: str) -> str:
    if studio_is_admitted():
        studio = msg(
            "Hosted Studio is admitted ({variable}). Unless it sends a token, it is the user {user}.",
            variable=STUDIO_SETTING,
            user=STUDIO_USER,
        )
    else:
        studio = msg("Hosted Studio is refused. To admit it, start with {variable}=yes", variable=STUDIO_SETTING)
    ready = msg(
        "Deskhand is ready.\n\n  API:     {url}\n  Token:   {token}\n  Console: {link}",
        url=url,
        token=token,
        link=console_link(url, token),
    )
    demo = msg("Run the demo from Python:") + "\n\n" + SNIPPET.format(url=url, token=token)
    return "\n" + ready + "\n\n" + demo + "\n" + studio + "\n"
