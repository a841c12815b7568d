"""A web link on a citation needs a source."""

import pytest

from evals.scripted import calls, says
from tests.support.desk import write_files
from tests.support.memory import configure


@pytest.mark.parametrize(
    ("link", "is_invented"),
    [
        ("https://example.com/tea.md", True),
        ('<https://example.com/a_(b)> "Tea"', True),
        ("https://example.com/v29#top", False),
        ("https://example.org/oolong", False),
    ],
)
def test_a_citation_s_link_must_come_from_the_user_or_a_result(desk, model, link, is_invented):
    configure(desk)
    write_files(desk.library, {"cooking/tea.md": "Steep oolong briefly. From https://example.org/oolong"})
    model.script(calls("read_note", note="cooking/tea.md"), says(f"Steep oolong briefly [cooking/tea.md]({link})."))
    report = desk.ask("What do my notes say of oolong? They are at https://example.com/v29")
    assert report.reason == ("unverified" if is_invented else None)
    assert ("The link of cooking/tea.md" in report.answer) == is_invented
