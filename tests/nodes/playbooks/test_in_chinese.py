"""What a reader of Chinese is shown of organising, tidying and undoing, as it is read back from the ledger."""

import re
import shutil

import pytest

from state.actions import Decision
from state.i18n import localized
from state.runs import Job, Request
from tests.support.desk import THE_OWNER, write_files

SOUP = "# 番茄汤\n\n番茄切块，锅里放油，炒出汁水。\n\n加水煮十分钟，放盐调味。\n\n出锅前撒葱花，趁热盛进碗里。\n"
LIBRARY = {
    "烹饪/番茄汤.md": SOUP,
    "烹饪/炒饭.md": "---\ntags: [家常菜]\n---\n# 炒饭\n\n锅里放油，倒入米饭和鸡蛋翻炒，放盐调味，撒葱花出锅。\n",
    "旅行/杭州.md": "# 杭州\n\n坐火车到杭州，酒店订在西湖边，第二天买门票去灵隐寺。\n",
    "旅行/成都.md": "# 成都\n\n坐飞机到成都，酒店订在市中心，第二天买门票去看熊猫。\n",
    ".deskhand/library.yaml": "rules:\n  - {when: {name: 发票}, folder: 财务}\n",
}
INBOX = {
    "发票.md": "# 发票\n\n三月的电费，一共两百元。\n",
    "杭州 副本.md": LIBRARY["旅行/杭州.md"],
    "番茄汤.md": SOUP.replace("十分钟", "二十分钟"),
    "随想.md": "# 随想\n\n量子纠缠让人困惑。\n",
    "草稿.md": "# 草稿\n\n还没写完。 #暂缓\n",
    "乱码.md": b"\0\xff\xfe\0\x01\xd8\x80",
    "空白.pdf": b"",
}
SHOWN = {"answer", "goal", "label", "preview", "reason", "summary", "why"}
NO_MESSAGE = re.compile(r"inbox:|\S*/\S*|\.[a-z]+|deskhand .*|owner|<!--.*-->")  # Names, commands and notes' text.


def english_in(value, key=""):
    if isinstance(value, dict):
        return [text for key, each in value.items() if key != "args" for text in english_in(each, key)]
    if isinstance(value, list):
        return [text for each in value for text in english_in(each, key)]
    return [value] if key in SHOWN and re.search("[A-Za-z]{2}", NO_MESSAGE.sub("", value or "")) else []


def shown(desk, run):
    report = localized(desk.service.report(THE_OWNER, run), "zh")
    assert english_in(report | {"reason": None}) == []  # A run's own reason is a keyword.
    return report


@pytest.fixture
def chinese(desk):
    shutil.rmtree(desk.library)
    write_files(desk.library, LIBRARY)
    return desk


def test_organising_and_an_undo_that_meets_an_obstacle(chinese):
    chinese.drop(INBOX)
    run = chinese.organize().run
    assert {each["source"]: each["action"] for each in shown(chinese, run)["items"]} == {
        "发票.md": "filed",
        "杭州 副本.md": "duplicate",
        "番茄汤.md": "merge",
        "随想.md": "unsure",
        **dict.fromkeys(["草稿.md", "乱码.md", "空白.pdf"], "skipped"),
    }

    chinese.service.decide(THE_OWNER, [Decision(action=each.id, approve=True) for each in chinese.waiting()])
    summaries = [each["summary"] for each in shown(chinese, run)["receipts"]]
    assert "已把 inbox:发票.md 归类为 财务/发票.md" in summaries

    write_files(chinese.library, {"财务/发票.md": "改过了"})
    undo = localized(chinese.service.undo(THE_OWNER, run, ()), "zh")
    assert english_in(undo) == []
    assert [each["summary"] for each in undo["not_undone"]] == [f"无法撤销：{chinese.library}/财务/发票.md 已被修改。"]


def test_the_plan_that_is_shown_first(chinese):
    chinese.drop(INBOX)
    [question] = shown(chinese, chinese.organize(confirm=True).run)["approvals"]
    assert "归入 财务（1）：发票.md" in question["preview"]


def test_tidying(chinese):
    write_files(
        chinese.library, {"烹饪/番茄汤 (1).md": INBOX["番茄汤.md"], "旅行/苏州.md": "---\nsummary: 苏州\n---\n# 苏州\n"}
    )
    job = Job(name="tidy", library=chinese.library, kinds=["duplicates", "summaries", "index"])
    run = chinese.service.start(THE_OWNER, Request(job=job)).run
    report = shown(chinese, run)
    assert {each["kind"] for each in report["proposals"]} >= {"duplicates", "index"}
    assert report["weak_summaries"]

    chinese.service.decide(THE_OWNER, [Decision(action=each.id, approve=True) for each in chinese.waiting()])
    shown(chinese, run)


@pytest.mark.slow
def test_a_readers_error_outlasts_its_process_and_the_cache(chinese):
    chinese.drop({"网址.url": "[InternetShortcut]\n"})
    for _ in range(2):
        [item] = localized(chinese.organize(), "zh")["items"]
        assert item["reason"] == "它留在收件箱，因为这个快捷方式中没有 http 或 https 地址。"
