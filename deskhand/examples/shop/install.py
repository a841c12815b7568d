"""Makes a home whose only desk is the shop's support desk."""

import shutil
from pathlib import Path

from deskhand.examples.shop.service import DESK, DOCUMENT, Shop
from ledger.ledger import Ledger
from state.config.secrets import save_secret
from state.config.service_urls import ServiceUrls
from state.config.settings import Settings, read_config

DESK_NAME = "support"
CUSTOMER, SUPERVISOR, SUPPORT = "C1001", "supervisor", "support"
ROLES = {CUSTOMER: [], SUPERVISOR: ["supervisor"], SUPPORT: ["support"]}


def install(home: Path, shop: Shop, database: str | None = None) -> None:
    for file in (DESK, DOCUMENT):
        shutil.copyfile(file, home / file.name)
    for name, value in (("SHOP_URL", shop.url), ("SHOP_TOKEN", shop.token)):
        save_secret(home, name, value)
    config = home / DESK.name
    people = Ledger(Settings(home, config, read_config(config), service_urls=ServiceUrls(database))).people
    for name, roles in ROLES.items():
        people.set_roles(name, roles)
