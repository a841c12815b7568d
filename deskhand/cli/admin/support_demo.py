"""`deskhand demo support`: the example shop, its desk and the console, in a home of their own."""

import os
import secrets
import shlex
import sys
from pathlib import Path

from deskhand.cli.output.terminal import print_json, say, shown
from deskhand.console.serving import serving
from deskhand.examples.shop.install import CUSTOMER, DESK_NAME, ROLES, install
from deskhand.examples.shop.service import Shop
from deskhand.examples.shop.tour import verdicts
from deskhand.server.launch import listen
from deskhand.server.requests.tokens import Tokens
from deskhand.server.welcome import console_link
from graphs.service import RunService
from state.config.edit import editing_config
from state.config.secrets import secrets_file
from state.config.service_urls import CHROMA, DATABASE
from state.config.settings import Settings
from state.i18n import msg
from state.playbooks import SCRATCH_FOLDER

TRY = [
    ("Order A10001 shipped two days ago and has not moved, please chase it", msg("the customer confirms a reminder")),
    ("订单A10001两天前发货了，一直没动，帮我催一下", msg("the same, in Chinese")),
    ("Please refund 6000 of order A10002, the screen is broken", msg("the customer confirms, then the supervisor")),
    ("Where is order A20001?", msg("refused: it is another customer's")),
    ("I want to talk to a human", msg("support answers in the console")),
]
NO_MODEL = msg(
    "No model is set, so chat is off. Stop this, run `deskhand init` to choose one (or set "
    "DESKHAND_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY), and start it again."
)


def support_demo(port: int, as_json: bool) -> None:
    own = Settings.load()
    listen(port).close()  # A busy port is told before a home is made.
    home = own.folder(SCRATCH_FOLDER, f"support-{secrets.token_hex(3)}")
    with Shop(home / "shop.sqlite") as shop:
        where = _move_in(own, home, shop)
        service = RunService(Settings.load())
        chat = f"{where} deskhand chat --user {CUSTOMER}" if service.settings.model_for(DESK_NAME) else None
        judged = [] if chat else verdicts(service)
        with serving(service, port) as url:
            links = {name: console_link(url, Tokens(home, service.ledger).renew(name)) for name in ROLES}
            if as_json:
                print_json({"home": home, "shop": shop.url, "console": links, "chat": chat, "verdicts": judged})
                sys.stdout.flush()
            else:
                say(
                    msg("The example shop is at {url}. Your own desks and records are not touched.", url=shop.url),
                    "dim",
                )
                say(msg("The desk is {config_path}", config_path=service.settings.config_path), "dim")
                _show(links, chat, judged)


def _move_in(own: Settings, home: Path, shop: Shop) -> str:
    """Only the choice of model comes along. Returns the variables that lead another command here."""
    if secrets_file(own.home).exists():
        secrets_file(home).touch(mode=0o600)
        secrets_file(home).write_bytes(secrets_file(own.home).read_bytes().rstrip() + b"\n")
    install(home, shop)
    config = home / "deskhand.yaml"
    if endpoint := own.config.endpoint.model_dump(exclude_unset=True):
        with editing_config(config) as written:
            written["endpoint"] = endpoint
    where = {"DESKHAND_HOME": str(home)} | ({"DESKHAND_CONFIG": str(config)} if "DESKHAND_CONFIG" in os.environ else {})
    where |= {name: "" for name in (DATABASE, CHROMA) if os.environ.get(name)}  # The demo keeps its own records.
    os.environ.update(where, SHOP_URL=shop.url, SHOP_TOKEN=shop.token)
    return " ".join(f"{name}={shlex.quote(value)}" for name, value in where.items())


def _show(links: dict[str, str], chat: str | None, judged: list[tuple[str, str]]) -> None:
    if chat:
        say(
            "\n" + msg("Chat as the customer {customer}, in the console or in another terminal:", customer=CUSTOMER),
            "bold",
        )
        say(f"  {chat}\n")
        for message, result in TRY:
            say(f"  {message}", end="")
            say(f"  ({shown(result)})", "dim")
    else:
        say()
        say(
            msg(
                "What the desk's policy makes of these calls by the customer {customer}, on the shop's data:",
                customer=CUSTOMER,
            ),
            "bold",
        )
        for call, verdict in judged:
            say(f"  {call}")
            say("      " + verdict, "dim")
        say("\n" + NO_MODEL, "yellow")
    say("\n" + msg("Open the console as:"), "bold")
    for name, link in links.items():
        say(f"  {name:<11} {link}")
    say(msg("A browser keeps one sign-in at a time, so open each link when it is that person's turn."), "dim")
    say("\n" + msg("Stop with Ctrl-C."), "dim")
