from datetime import UTC, datetime, timedelta

import pytest

from state.errors import DeskhandError
from tests.support.calls import data, error, use
from tools.builtin.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("19.99 * 3", "59.97"),
        ("round(2.675, 2)", "2.68"),
        ("round(2.5)", "3"),
        ("round(10, 2)", "10.00"),
        ("2 * 2^10", "2048"),
        ("2**100", str(2**100)),
        ("12345678901234567890.12 + 0.01", "12345678901234567890.13"),
        ("（１２＋3）×4÷5", "12"),
        ("1 / 3", "0." + "3" * 28),
        ("-7 // 2", "-4"),
        ("mod(-7, 3)", "2"),
        ("ceil(1.2) + floor(-1.2) + abs(-1) + max(1, 2) + sqrt(16)", "7"),
        ("100 / 0.1", "1000"),
        ("round(pi, 4)", "3.1416"),
        ("(11 +\r\n22 +\r3)", "36"),
        ("1e500", "1E+500"),
    ],
)
def test_the_calculator_is_exact(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "out of range"),
        ("exp(1e900)", "out of range"),
        ("0.1**1e9", "out of range"),
        ("1/0", "by zero"),
        ("sqrt(-1)", "no value"),
        ("ln(0)", "no value"),
        ("200 * 15% + 3", "15% as 0.15"),
        ("1,000 + 2", "1,000 as 1000"),
        *[
            (each, "Use only")
            for each in ("", "x = 1", "'a' * 9", "(1).real", "open(1)", "True", "min", "0x10j", "1;2")
        ],
        ("(" * 900 + "1" + ")" * 900, "Use only"),
    ],
    ids=lambda value: value[:20],
)
def test_the_calculator_refuses_the_rest(expression, cause):
    with pytest.raises(DeskhandError, match=cause):
        calculate(expression)


def test_a_desk_lists_built_ins_by_name(desk):
    desk.configure("desks: {ops: {tools: {current_time: {level: L1}, calculator: {level: L1}}}}")
    assert data(use(desk, "calculator", expression="6 * 7")) == {"result": "42"}
    now = datetime.fromisoformat(data(use(desk, "current_time", timezone="asia/shanghai"))["now"])
    assert now.utcoffset() == timedelta(hours=8) and now.date() >= datetime.now(UTC).date() - timedelta(days=1)
    assert datetime.fromisoformat(data(use(desk, "current_time"))["now"]).tzinfo
    assert "Did you mean Europe/Oslo?" in error(use(desk, "current_time", timezone="Europe/Olso"))
    assert use(desk, "fetch_page", url="x").status == "denied"
