"""The example shop by itself."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from deskhand.examples.shop.service import Shop
from tests.support.shop import rows


@pytest.fixture
def shop(tmp_path):
    with Shop(tmp_path / "shop.sqlite") as shop:
        yield shop


def refund(shop, key="k", token=None, **body):
    headers = {"Authorization": f"Bearer {token or shop.token}"} | ({"Idempotency-Key": key} if key else {})
    body = {"amount": 10.1, "reason": "Scratched"} | body
    return httpx.post(f"{shop.url}/orders/a10002/refunds", headers=headers, json=body, trust_env=False, verify=False)


def test_one_key_makes_one_refund_even_side_by_side_and_after_a_lost_reply(shop):
    shop.loses = lambda call: "reply"
    with pytest.raises(httpx.TransportError):
        refund(shop, "lost")
    shop.loses = lambda call: None
    with ThreadPoolExecutor(4) as pool:
        ids = set(pool.map(lambda key: refund(shop, key).json()["id"], ["lost", "k", "k", "k", "k"]))
    assert ids == {"RF0001", "RF0002"}
    assert [row["amount"] for row in rows(shop, "refunds")] == [1010, 1010]
    assert refund(shop, amount=11).status_code == 422


@pytest.mark.parametrize(
    ("given", "status"),
    [
        ({"key": None}, 400),
        ({"token": "x"}, 401),
        ({"amount": -1}, 422),
        ({"amount": 0.001}, 422),
        ({"amount": 8e3}, 200),
    ],
)
def test_a_bad_refund_is_refused_with_the_cause(shop, given, status):
    answer = refund(shop, **given)
    assert (answer.status_code, bool(answer.json()["error"]), rows(shop, "refunds")) == (status, True, [])
