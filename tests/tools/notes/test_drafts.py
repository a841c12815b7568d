import pytest

from librarian.duplicates.check_merge import fault_in
from librarian.note import parse_note

BASE = (
    "Bake at 180.5 degrees for 20 minutes, 加两勺盐. See https://a.example/x and [[Oven]].\n\n```sh\nbake --hot\n```\n"
)
OTHER = BASE.replace("20", "30")
GOOD = BASE.replace("20 minutes", "30 minutes (earlier: 20)")


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        (GOOD, ""),
        (GOOD.replace("\n", "\r\n"), ""),
        (BASE, "drops the figure '30'"),
        (OTHER, "drops the figure '20'"),
        (GOOD.replace("180.5", "1805"), "drops the figure '180.5'"),
        (GOOD.replace("两", ""), "drops the figure '两'"),
        (GOOD.replace("example/x", "example/xy"), "drops the link"),
        (GOOD.replace("[[Oven]]", "Oven"), "drops the link"),
        (GOOD.replace("--hot", "--cold"), "drops the code"),
        (GOOD + "\n![](//b.example/pixel)", "adds the link"),
        (GOOD + "\nServes 4.", "adds the figure"),
        (GOOD.replace("Bake at", "").replace("degrees for", "").replace("minutes", ""), "leaves out much"),
    ],
)
def test_what_a_draft_must_keep(draft, fault):
    found = fault_in(draft, parse_note("a.md", BASE.encode()), parse_note("b.md", OTHER.encode()))
    assert fault in found if fault else found is None


LONG = "Wipe the chain with a dry rag. Oil each link once, then spin the pedals backwards. Leave it overnight indoors. "
NEWER = f"{LONG}Never oil the brakes. Wax suits summer."


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        (NEWER.replace("Leave it", "Let it rest"), None),
        (NEWER.replace(" Wax suits summer.", ""), "it drops 'Wax suits summer.'"),
        (f"{NEWER} Grease prevents rust.", "it adds 'Grease prevents rust.', which neither note says"),
        (NEWER.replace("Never oil", "Oil"), "it drops a negation"),
    ],
)
def test_a_draft_may_reword_a_sentence_but_not_drop_add_or_reverse_one(draft, fault):
    assert fault_in(draft, parse_note("a.md", LONG.encode()), parse_note("b.md", NEWER.encode())) == fault
