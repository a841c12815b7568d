"""A note's name, properties and indentation are content. Only bookkeeping may be lost unasked."""

import pytest

from librarian.duplicates.copies import is_copy
from librarian.note import parse_note

TEXT = "Heat the water to eighty degrees, and steep the leaves for two minutes.\n"
STUB = "## Meetings\n\n```dataview\nLIST FROM #meeting WHERE contains(people, this.file.link)\n```\n"
CODE = "Sum the rows like this:\n\n```python\nfor row in rows:\n    total += row\n    print('a b', total)\n```\n"
OUTLINE = "- Pack for the trip\n\t- Two warm coats\n\t- A map of the hills\n"


def copies(text=TEXT, kept=None, name="Tea", keeper="drinks/Tea"):
    note = parse_note(f"inbox:{name}.md", text.encode())
    return is_copy(note, parse_note(f"{keeper}.md", (text if kept is None else kept).encode()))


@pytest.mark.parametrize(
    "name",
    [
        *["tea", "sub/Tea", "Tea copy", "Tea copy 2", "Tea - Copy (3)", "Copy of Tea", "tea-copy", "Tea (1)", "Tea(2)"],
        *["Tea 2", "Tea (another copy)", "Tea - 副本", "Tea 副本 2", "Tea的副本", "Tea（1）", "Tea 拷贝", "副本 Tea"],
        *["Tea (Ann's conflicted copy 2026-01-02)", "Tea (conflicted copy 2026-01-02 101010)", "Tea[Conflict]"],
        *["Tea.sync-conflict-20260102-101010-ABCDEFG", "Tea-DESKTOP-4AB12CD", "Tea (冲突副本 2026-01-02)"],
        *["Tea (3rd copy)", "Tea - Kopie (2)", "Tea のコピー", "Tea.md", "Tea - 2026-01-02T101112.123"],
        *["Tea (Ann's conflicted copy 2026-01-02 (1))", "Tea (Unicode Encoding Conflict)", "Tea [conflicted 2]"],
        *["Tea (SFConflict ann 2026-01-02-10-11-12)", "Tea_laptop_Jan-02-101112-2026_Conflict"],
        *[
            "Tea-DESKTOP-4AB12CD-2",
            "Tea-Ann’s MacBook Pro",
            "Tea-小明的MacBook Air",
            "Tea (小明 冲突的副本 2026-01-02)",
        ],
        *["Untitled", "Untitled 3", "Untitled copy", "New Note (2)"],
        *["未命名", "未命名 2", "新建 文本文档", "无标题笔记"],
        *["n0042", "20260314103000", "Note 2026-03-14 at 10.30.05", "1773484200", f"Tea {'0a' * 16}", "Tea/index"],
    ],
)
def test_a_name_that_a_program_made_is_bookkeeping(name):
    assert copies(name=name)


@pytest.mark.parametrize(
    ("name", "keeper"),
    [
        *[("Ben Okoro", "Ana Silva"), ("York", "New York"), ("上海", "北京"), ("C#", "C"), ("C++", "C"), ("🍵", "☕")],
        *[("2026-03-14", "2026-03-13"), ("2026年3月14日", "2026年3月13日")],
        *[("2026-03-14", "Tea"), ("2026-03", "2026-03-14")],
        *[("2026-03-14 0800", "2026-03-13 0800"), ("20260314080000", "2026-03-13"), ("A1002", "A1001")],
        *[("Chapter 2", "Chapter 1"), ("Dune (2021)", "Dune (1984)"), ("Apollo 11", "Apollo"), ("1-12", "11-2")],
        *[("Ben copy", "Ana copy"), ("War (Gulf conflict)", "War"), ("Tea", "Untitled"), ("Loft/index", "Shed/index")],
    ],
)
def test_any_other_name_is_content(name, keeper):
    assert not copies(name=name, keeper=keeper)


def test_a_name_that_the_keeper_has_in_another_way_is_not_lost():
    assert copies(keeper="drinks/Tea-2")
    assert copies(name="Tea: how?", keeper="drinks/Tea how")
    assert copies(name="x" * 220, keeper="x" * 196)
    assert copies(f"# How to brew green tea\n{TEXT}", name="green-tea")
    assert copies(f"# 西红柿炒蛋的做法\n{TEXT}", name="西红柿炒蛋")
    assert copies(TEXT, f"---\naliases: [Chai]\n---\n{TEXT}", name="Chai")
    assert not copies(f"# 2026-03-14\n{TEXT}", f"# March\n# 2026-03-14\n{TEXT}", name="2026-03-14")


def test_a_number_or_a_folder_tells_unfilled_templates_apart():
    assert copies(STUB, name="Python copy", keeper="Python")
    assert not copies(STUB, name="Python 3", keeper="Python")
    assert not copies(STUB, name="102", keeper="inbox:101")
    assert copies(TEXT, name="102", keeper="inbox:101")
    assert not copies(TEXT * 9, name="102", keeper="rooms/101")
    assert not copies(TEXT * 9, name="T-1042", keeper="tickets/T-1041")
    assert not copies(STUB, name="Loft/Board", keeper="inbox:Shed/Board")


@pytest.mark.parametrize(
    ("ours", "theirs", "is_bookkeeping"),
    [
        ("created: 2024-03-10\nsource: import", "", True),
        ("创建时间: 2024年3月10日\n来源: 导入", "", True),
        ("imported_at: 2026-01-02T10:00\nimported-from: Bear", "imported_at: 2025-01-01T09:00", True),
        ("date modified: Sunday, December 11th 2022, 1:55:45 am", "date modified: 2023-01-01", True),
        ("phone:\ntags: []", "phone: 555", True),
        ("tags: '#Tea'", "tags:\n  - tea\n  - drinks\nsummary: Brew it.", True),
        ("rating: 5\nplace: {town: Uji}", "place: {town: Uji}\nsummary: Brew it.\nrating: '5'", True),
        (f"title: Tea\nsummary: {TEXT}", "", True),
        ("authors: [Ana, Ben]\naliases: [b, a]", "authors: [Ana, Li, Ben]\naliases: [a, b]", True),
        ("phone: 555-0177", "phone: 555-0101", False),
        ("心情: 好", "心情: 差", False),
        ("phone: 555-0177", "", False),
        ("date: 2026-03-14", "", False),
        ("created: 2026-03-14", "created: 2026-03-13", False),
        ("created: by my aunt", "", False),
        ("source: https://example.org/tea", "", False),
        ("source: Grandma", "", False),
        ("important: true", "", False),
        ("private: true", "", False),
        ("tags: [tea, gift]", "tags: [tea]", False),
        ("summary: The one that worked.", "", False),
        ("place: {town: Uji}", "place: {town: Nara}", False),
        ("rating: 5  # once it had cooled", "rating: 5", False),
        ("authors: [Ben, Ana]", "authors: [Ana, Ben]", False),
        ("doses: [5, 5]", "doses: [5]", False),
        ("rating: [5", "rating: [4", False),
    ],
)
def test_properties(ours, theirs, is_bookkeeping):
    text, kept = (f"---\n{source}\n---\n{TEXT}" if source else TEXT for source in (ours, theirs))
    assert copies(text, kept) == is_bookkeeping


def test_toml_properties_are_content():
    assert copies(f"+++\ndraft = true\n+++\n{TEXT}")
    assert not copies(f"+++\ndraft = true\n+++\n{TEXT}", f"+++\ndraft = false\n+++\n{TEXT}")


@pytest.mark.parametrize(
    ("kept", "text", "is_same"),
    [
        (CODE, CODE.replace("\n", " \r\n\r\n").replace("the rows", "the  rows"), True),
        (CODE, CODE.replace("    ", "\u00a0" * 4), True),
        (CODE, "  " + CODE.replace("\n", "\n  "), True),
        (OUTLINE, OUTLINE.replace("\t", "    "), True),
        ("先把水烧到八十度，再泡两分钟。\n然后出汤。", "　　先把水烧到八十度，再泡两分钟。\n　　然后出汤。", True),
        (CODE, CODE.replace("    print", "print"), False),
        (CODE.replace("```", ""), CODE.replace("```", "").replace("    print", "print"), False),
        (CODE, CODE.replace("    ", "\t"), False),
        (CODE, CODE.replace("a b", "a  b"), False),
        (CODE, "    total += row\n    print('a  b', total)\n```\n", False),
        (f"{TEXT}Run `cut -d' '`.", f"{TEXT}Run `cut -d'  '`.", False),
        (OUTLINE, OUTLINE.replace("\t- A", "- A"), False),
    ],
)
def test_white_space_counts_where_it_has_a_meaning(kept, text, is_same):
    assert copies(text, kept) == is_same
