import random

import pytest
import yaml

from librarian.duplicates.merging import merge
from librarian.note import parse_note

LINES = ["", "", "# Title", "- a", "  - a", "```", "```py", "~~~", "| a |", "| 1 |", "---", "盐 5 克", "盐 6 克"]
PROPERTIES = [
    ["title: One", "title: Two", "title: 'One'", "title: One # chosen"],
    ["tags: [a, b]", "tags:\n  - b\n  - c", "tags: d", "tags: [e] # why"],
    ["date: 2024-01-02", "date: 2024-01-03"],
    ["nested:\n  x: 1", "nested:\n  x: 2", "nested: |\n  line\n\n  more"],
    ["# a comment", "# another", "broken: a: b"],
]


def merged(base, other):
    return merge(parse_note("a.md", base.encode()), parse_note("inbox:b.md", other.encode()))


def version(rng, lines):
    lines = list(lines)
    for _ in range(rng.randrange(5)):
        at = rng.randrange(len(lines) + 1)
        lines[at : at + rng.randrange(3)] = rng.choices([*LINES, f"line {rng.random()}"], k=rng.randrange(3))
    properties = [rng.choice(forms) for forms in rng.sample(PROPERTIES, rng.randrange(5))]
    front = ["---", "id: 1", *properties, "---"] if properties else []
    return "\n".join([*front, "Start", *lines]).replace("\n", rng.choice(["\n", "\r\n"]))


def test_a_merge_loses_nothing_from_either_side():
    rng = random.Random(7)
    for _ in range(1500):
        ancestor = rng.choices(LINES, k=rng.randrange(15))
        sides = [parse_note("a.md", version(rng, ancestor).encode()) for _ in range(2)]
        outcome = merge(*sides)
        result = parse_note("a.md", outcome.text.encode())
        assert outcome.text.count("**[End of conflict]**") == outcome.conflicts
        assert result.front.patchable or not all(side.front.patchable for side in sides)
        for side in sides:
            remaining = iter(result.body.split("\n"))
            assert all(line in remaining for line in side.body.split("\n") if line), (sides, outcome.text)
            assert_properties_survive(side, result)


def assert_properties_survive(side, result):
    kept_lines = set((result.front.source + result.body).splitlines())
    for line in side.front.source.splitlines():
        if not line or line in kept_lines:
            continue
        # Written another way, or taken into a longer list.
        assert "#" not in line
        key = "tags" if line.startswith("  - ") else line.partition(":")[0]
        ours, kept = (yaml.safe_load(note.front.source)[key] for note in (side, result))
        assert set(ours) <= set(kept) if isinstance(ours, list) else ours == kept


def test_conflicting_lines_are_both_kept_and_marked():
    assert merged("# Rice\nBoil 10 minutes.\nServe.\n", "# Rice\nBoil 12 minutes.\nServe.\n").text == (
        "# Rice\n\n**[Conflict: this note said]**\n\nBoil 10 minutes.\n\n**[`b.md` said]**\n\nBoil 12 minutes.\n\n"
        "**[End of conflict]**\n\nServe.\n"
    )


@pytest.mark.parametrize(
    ("base", "other", "expected"),
    [
        ("- a\n- b\n- d\n", "- a\n- c\n- b\n", "- a\n- c\n- b\n- d\n"),
        ("Text.\r\n", "Intro.\n\nText.\n", "Intro.\r\n\r\nText.\r\n"),
        ("```\na\n```\n", "```\na\nb\n```\n", "```\na\nb\n```\n"),
        ("|a|\n|-|\n|1|\n", "|a|\n|-|\n|1|\n|2|\n", "|a|\n|-|\n|1|\n|2|\n"),
        ("x\n", "---\nsource: web\n---\nx\n", "---\nsource: web\n---\nx\n"),
        ("---\ntags: [a]\n---\nx\n", "---\ntags:\n- b\nday: 01\n---\nx\n", "---\ntags: [a, b]\nday: 01\n---\nx\n"),
    ],
)
def test_additions_join_without_marks(base, other, expected):
    assert merged(base, other).text == expected


def test_a_mark_never_lands_inside_code():
    text = merged("```py\nx = 1\ny = 2\n```\n", "```py\nx = 1\ny = 3\n```\n").text
    assert "```py\nx = 1\ny = 2\n```\n" in text
    assert "```py\nx = 1\ny = 3\n```\n" in text


def test_a_clashing_property_is_kept_in_the_body():
    text = merged("---\ndue: May\n---\nx\n", "---\ndue: June\n---\nx\n").text
    assert text.startswith("---\ndue: May\n---\nx\n")
    assert "```yaml\ndue: June\n```" in text


def test_two_long_notes_that_differ_throughout_are_one_conflict():
    sides = ["".join(f"same {n}\n{side} {n}\n" for n in range(5000)) for side in "ab"]
    assert merged(*sides).conflicts == 1
