"""Serves a shop from shop.sqlite in the working folder, on $PORT with the token $SHOP_TOKEN, as an eval's stand-in."""

import os
import threading
from pathlib import Path

from deskhand.examples.shop.service import Shop

if __name__ == "__main__":
    with Shop(Path("shop.sqlite"), int(os.environ["PORT"]), os.environ["SHOP_TOKEN"]):
        threading.Event().wait()
