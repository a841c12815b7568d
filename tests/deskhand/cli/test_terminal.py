"""The prompts, at a real pseudo-terminal."""

import pexpect

from evals.scripted import calls, says
from provider.presets import PRESETS
from tests.support.desk import COMMAND, read_files
from tests.support.notes import INBOX
from tests.support.ops import effects, set_up_ops


def spawn(desk, *args):
    return pexpect.spawn(COMMAND, list(args), cwd=desk.root, encoding="utf-8", timeout=90, dimensions=(50, 160))


def press(terminal, key):
    terminal.expect_exact("[q] quit")
    terminal.waitnoecho()
    terminal.send(key)


def ends_well(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    return terminal.exitstatus == 0


def test_a_first_organise_shows_its_plan_and_one_key_decides_all_unsure_notes(desk, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    desk.drop(INBOX | {"ferry.md": "# Ferry\n\nThe last ferry leaves the harbour before midnight on Sundays.\n"})
    terminal = spawn(desk, "organize", "inbox", "--library", "library")
    terminal.expect_exact("File under git (1): pick.md")
    assert len(read_files(desk.inbox)) == 6
    press(terminal, "y")
    terminal.expect_exact("best guess for all 2 unsure notes")
    press(terminal, "a")
    terminal.expect(r"\x1b\[32m +\+Keep the last 5")
    press(terminal, "s")
    assert ends_well(terminal)
    assert list(read_files(desk.inbox)) == ["revised.md"]

    again = spawn(desk, "organize", "inbox", "--library", "library")
    assert ends_well(again) and "[q] quit" not in again.before


def test_ctrl_c_at_a_typed_answer_goes_back_to_the_keys(desk):
    desk.drop({"balcony.md": INBOX["balcony.md"]})
    desk.organize()
    terminal = spawn(desk, "approvals", "--review")
    press(terminal, "t")
    terminal.expect_exact("Topic folder")
    terminal.sendintr()
    press(terminal, "y")
    assert ends_well(terminal) and not read_files(desk.inbox)


def test_chat_asks_for_approval_inline(desk, model):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"), says("The mail has gone."))
    terminal = spawn(desk, "chat")
    terminal.expect_exact("> ")
    terminal.sendline("Mail ops")
    press(terminal, "y")
    terminal.expect_exact("> ")
    assert "done    send_mail" in terminal.before and effects(desk) == ["mail ops"]
    terminal.sendline("/exit")
    assert ends_well(terminal)


def test_init_offers_providers_and_tests_the_key(desk, model, monkeypatch):
    for name in ("DESKHAND_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name)
    model.script(says("OK"), calls("get_weather", city="Oslo"), says("Rain."), says("OK"))
    other = str(len(PRESETS) + 1)
    terminal = spawn(desk, "init", "--inbox", "inbox", "--library", "library")
    answers = [("Provider", other), ("Address", model.url), ("API key", "sk-wrong-0123456789")]
    answers += [("Try again", "y"), ("Provider", other), ("Address", model.url), ("API key", model.key), ("Model", "")]
    for question, answer in answers:
        terminal.expect_exact(question)
        terminal.sendline(answer)
    assert ends_well(terminal)
    assert model.key not in (desk.home / "deskhand.yaml").read_text()
    assert desk.command("run", "Hello", "--json")["answer"] == "OK"
