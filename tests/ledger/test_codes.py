"""A message's code is stored beside its English, and holds nothing that the English has lost."""

import pytest
from sqlalchemy import select

from evals.scripted import calls, fails, says
from ledger.schema import contents
from state.config.secrets import HIDDEN, protect
from state.errors import UsageError
from state.i18n import localized
from tests.support.calls import toolbox, use
from tests.support.desk import THE_OWNER
from tests.support.memory import memory
from tests.support.ops import set_up_ops


@pytest.fixture(autouse=True)
def ops(desk):
    set_up_ops(desk, tools={"wait": {"level": "L1"}, "current_time": {"level": "L1"}})


def read_back(desk, run):
    desk.stop()
    return localized(desk.service.report(THE_OWNER, run), "zh")


def stored_codes(desk):
    return " ".join(row["codes"] or "" for row in desk.ledger.database.read(select(contents.c.codes)))


def test_why_an_action_waits(desk, model):
    model.script(calls("send_mail", to="ann"))
    report = desk.ask("Mail ann")
    assert report.approvals[0].why == "send_mail (L3) needs approval."
    assert read_back(desk, report.run)["approvals"][0]["why"] == "send_mail（L3）需要批准。"


def test_a_receipt(desk, model):
    model.script(calls("wait", seconds=0.01), says("Over."))
    report = read_back(desk, desk.ask("Wait a moment").run)
    assert (report["receipts"][0]["summary"], report["answer"]) == ("等待了 0.01 秒。", "Over.")


def test_the_answer_of_a_failed_run(desk, model):
    model.script(fails(401))
    assert "拒绝了密钥。请把 OPENAI_API_KEY 设为" in read_back(desk, desk.ask("Hello").run)["answer"]


def test_a_row_with_no_codes_is_shown_as_it_is(desk, model):
    model.script(calls("send_mail", to="ann"))
    run = desk.ask("Mail ann").run
    desk.ledger.database.write(contents.update().values(codes=None))  # As version 0.1.0 stored it.
    assert read_back(desk, run)["approvals"][0]["why"] == "send_mail (L3) needs approval."


def test_no_code_holds_a_forgotten_memory(desk, model):
    model.script(calls("current_time", timezone="Zanzibar"), says("I cannot tell."))
    desk.ask("I live in Zanzibar. What time is it?")
    assert "Zanzibar" in stored_codes(desk)
    (fact,) = memory(desk).listing("fact")
    memory(desk).forget(fact.id)
    assert "zanzibar" not in stored_codes(desk).lower()


def test_no_code_holds_a_secret(desk):
    secret = protect("tok-7f3a9c1e55d2")
    assert HIDDEN in use(desk, "current_time", timezone=secret).result.error
    assert secret not in stored_codes(desk)


def test_the_help_and_the_errors_of_a_config_keep_their_codes(desk):
    schema = toolbox(desk).get("current_time").tool.parameters()
    assert localized(schema, "zh")["properties"]["timezone"]["description"].startswith("IANA 名称")
    assert localized(desk.service.settings.desk("manager").description, "zh").startswith("把目标交给")
    set_up_ops(desk, tools={"add_tag": {"timeout": 0, "rate_limit": "often"}})
    with pytest.raises(UsageError) as refusal:
        desk.waiting()
    assert localized(str(refusal.value), "zh").endswith(
        "timeout：应大于 0。desks.ops.tools.add_tag.rate_limit：请写成 100/minute 这样的形式。"
    )
