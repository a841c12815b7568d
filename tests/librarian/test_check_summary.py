"""Which of a model's summaries may be saved."""

import pytest

from librarian.filing.check_summary import is_about, keeps_to_its_words
from librarian.note import parse_note

TEA = parse_note("tea.md", b"# Green tea\n\nSteep the leaves for two minutes at 80 degrees, then pour.")
CHAIN = parse_note("chain.md", b"# Chain\n\nWipe the bike chain, oil each link and spin the pedals.")
RICE = parse_note("米饭.md", "# 米饭\n\n大米洗两次，加水浸泡 30 分钟后再煮。".encode())


@pytest.mark.parametrize(
    ("summary", "note", "about", "own_words"),
    [
        ("Steep green tea leaves at 80 degrees.", TEA, True, True),
        ("How to brew a delicate cup in 2 minutes.", TEA, True, False),
        ("Steep green tea leaves at 95 degrees.", TEA, False, False),
        ("Oil each link of the bike chain.", TEA, False, False),
        ("绿茶的泡法。", TEA, False, False),
        ("Steep for two minutes, then pour.", TEA, True, False),
        ("米饭：大米加水浸泡后再煮。", RICE, True, True),
        ("Soak the rice for 30 minutes.", RICE, False, False),
    ],
)
def test_a_summary_must_be_borne_out_by_its_note(summary, note, about, own_words):
    assert (is_about(summary, note, [TEA, CHAIN, RICE]), keeps_to_its_words(summary, note)) == (about, own_words)
