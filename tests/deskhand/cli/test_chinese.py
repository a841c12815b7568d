"""With a Chinese locale, the commands print no English sentence, and `--json` stays English."""

import io
import json
import re
import sys

import pytest

from deskhand.cli import main
from deskhand.cli.output.questions import agrees
from tests.support.desk import write_files

LIBRARY = {
    "烹饪/红烧肉.md": "# 红烧肉\n\n五花肉切块焯水，加冰糖、酱油和料酒，小火炖一个小时，最后大火收汁。\n",
    "烹饪/番茄炒蛋.md": "# 番茄炒蛋\n\n鸡蛋打散炒熟，番茄切块下锅，加盐和糖，大火翻炒后出锅。\n",
    "旅行/杭州.md": "# 杭州\n\n坐高铁到杭州，住在西湖边的酒店，第二天去灵隐寺，门票要提前预订。\n",
    "旅行/成都.md": "# 成都\n\n坐飞机到成都，住在宽窄巷子的酒店，第二天去看熊猫，门票要提前预订。\n",
}
INBOX = {"副本.md": LIBRARY["旅行/杭州.md"], "量子.md": "# 量子\n\n纠缠态的测量结果彼此关联，贝尔不等式因此被违反。\n"}
SYNTAX = re.compile(r"deskhand( [-\w]+)*|<[a-z ]+>|`[a-z ]+`", re.ASCII)
ENGLISH = re.compile(r"(?<![-\w/])[A-Za-z][a-z]+ [a-z]{2,}\b|\b(Error|Usage|Options|done|waiting|unsure)\b", re.ASCII)


@pytest.fixture
def command(monkeypatch, capsys):
    from typer import rich_utils

    monkeypatch.setenv("DESKHAND_LANGUAGE", "zh")
    for name in ("highlighter", *filter(str.isupper, dir(rich_utils))):  # Typer is put back for the next test.
        monkeypatch.setattr(rich_utils, name, getattr(rich_utils, name))

    def run(*args, code=0):
        monkeypatch.setattr(sys, "argv", ["deskhand", *map(str, args)])
        monkeypatch.setattr(sys.modules["__main__"], "__package__", None)  # Or Typer calls it `python -m pytest`.
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == code, err
        if "--json" in args:
            return json.loads(out)
        assert not ENGLISH.search(SYNTAX.sub("", out + err)), out + err
        return out + err

    return run


def test_help_is_chinese_and_whole(command):
    for page in (command("--help"), command("organize", "-h"), command("memory", code=2)):
        assert "用法：deskhand" in page and "…" not in page


@pytest.mark.parametrize(
    "call",
    ["organise", "undo", "runs --limt", "runs --limit", "runs --limit x", "runs --limit -1", "demo x", "approve"],
)
def test_a_wrong_call_is_told_in_chinese(command, call):
    assert command(*call.split(), code=2).startswith("错误：")


def test_a_wrong_call_stays_english_in_json(command):
    assert command("undo", "--json", code=2) == {"error": "Missing argument 'RUN'."}


def test_organising_from_start_to_undo(command, desk):
    library = desk.root / "笔记库"
    write_files(library, LIBRARY)
    desk.drop(INBOX)
    assert desk.ledger
    assert "是 旅行/杭州.md 的副本" in command("organize", desk.inbox, "--library", library)
    (waiting,) = command("approvals", "--json")
    assert ENGLISH.search(waiting["why"])
    assert "等待的原因" in command("approvals")
    assert "量子.md" in command("approvals", waiting["id"])
    assert "完成" in command("approve", waiting["id"])
    assert "已撤销 2 项" in command("undo", waiting["run"])
    assert "完成（已撤销）" in command("runs")
    assert [(run["status"], run["reason"]) for run in command("runs", "--json")] == [("done", "undone")]


@pytest.mark.parametrize(("typed", "answer"), [("是", True), ("否", False), ("也许\nYES", True), ("", False)])
def test_a_yes_or_no_may_be_chinese(monkeypatch, typed, answer):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{typed}\n"))
    assert agrees("?") is answer
