"""Which notes a few describing words fit."""

import pytest

from librarian.descriptions import Description, alternatives
from librarian.note import parse_note

NOTES = {
    "meetings/monday.md": "We agreed.",
    "a.md": "# Weekly sync\n\nBudget.",
    "b.md": "---\ntype: meeting\n---\nBudget.",
    "c.md": "# Q3\n\n**Attendees:** all\n",
    "项目周会.md": "预算。",
    "git-sync.md": "# Sync a fork\n\nI learnt it in a meeting.",
    "pasta.md": "# Pasta in 10 minutes\n\n## Ingredients\n",
    "红烧肉.md": "# 红烧肉的做法\n\n#周末",
    "TaxReturn2026.md": "Due soon.",
}
MEETINGS = {"meetings/monday.md", "a.md", "b.md", "c.md", "项目周会.md"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("the meeting notes", MEETINGS),
        ("会议记录先别动", MEETINGS),
        ("项目会议纪要", {"项目周会.md"}),
        ("weekly meetings", {"a.md"}),
        ("菜谱", {"pasta.md", "红烧肉.md"}),
        ("周末的笔记", {"红烧肉.md"}),
        ("my tax file", {"TaxReturn2026.md"}),
        ("budget", set()),
        ("those notes", set()),
    ],
)
def test_words_fit_a_name_title_tag_or_kind_in_either_language(words, expected):
    fits = Description(words).fits
    assert {name for name, text in NOTES.items() if fits(name, parse_note(name, text.encode()))} == expected


def test_a_list_in_words_is_split():
    assert alternatives("recipes, drafts and 会议记录和日记") == ["recipes", "drafts", "会议记录", "日记"]
