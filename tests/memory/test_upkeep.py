"""Import, export, compaction, and work in the background."""

import time

import pytest

from deskhand.services.indexing import upkeep_in_background
from evals.scripted import says
from memory.store import MemoryStore
from state.errors import UsageError
from tests.support.memory import BOB, lines, memory, texts
from tests.support.server import until

FILE = '{"id": 7, "text": "我喜欢喝乌龙茶，不加糖", "session": 1, "at": "2026-05-08T13:56Z"}\n\n{"text": "Second"}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_is_imported_once_however_it_was_saved(desk, cli, encoding):
    (file := desk.root / "memories.jsonl").write_bytes(FILE.replace("\n", "\r\n").encode(encoding))
    assert cli("memory", "import", file)["imported"] == 2
    assert cli("memory", "import", file)["known"] == 2
    (found,) = cli("memory", "search", "乌龙茶")
    assert (found["id"], found["at"], found["profile"]) == ("7", "2026-05-08T13:56:00Z", False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not json", "not JSON"),
        ('["a list"]', "line 2"),
        ('{"text": " "}', "text"),
        ('{"text": "x", "at": "Tuesday"}', "ISO 8601"),
        ('{"id": "a", "text": "Another"}', "already names another text"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(desk, line, cause):
    with pytest.raises(UsageError, match=f"(?=.*line 2).*{cause}"):
        memory(desk).import_lines(f'{{"id": "a", "text": "Good"}}\n{line}', "test")
    assert memory(desk).export() == []


def test_an_export_comes_back_whole_and_its_profile_only_when_confirmed(desk, cli):
    memory(desk).add("I live in Paris")
    memory(desk).add("I live in Lisbon")
    memory(desk).import_lines(lines({"text": "Line\u2028break", "speaker": "Ada", "session": "s"}), "test")
    exported = cli("memory", "export", text=True).stdout
    assert cli("memory", "import", "-", "--user", "bob", stdin=exported)["unconfirmed"] == 1
    assert memory(desk, BOB).listing(profile=True) == []
    cli("memory", "import", "-", "--user", "bob", "--confirm", stdin=exported)
    assert texts(memory(desk, BOB).listing(profile=True)) == ["I live in Lisbon"]
    ours, theirs = (
        [(e.id, e.text, e.status, e.at) for e in each.export()] for each in (memory(desk), memory(desk, BOB))
    )
    assert ours == theirs


def test_compact_merges_archives_and_digests_and_loses_nothing(desk, model, cli):
    old = [{"id": name, "text": f"The {name} was repaired", "at": "2020-03-04"} for name in ("boiler", "gutter")]
    memory(desk).import_lines(lines(*old, "Bins go out on Monday", "bins go out on monday."), "test")
    model.script(says("Fine."))
    desk.ask("Gutter?")
    done = cli("memory", "compact")
    assert (done["merged"], done["archived"], done["digests"][0]) == (1, 1, "digest-2020-03")
    assert [each["id"] for each in cli("memory", "search", "boiler")] == ["digest-2020-03"]
    assert cli("memory", "search", "boiler", "--archived")[0]["id"] == "boiler"
    assert cli("memory", "compact") == done | {"merged": 0, "archived": 0}
    assert cli("memory", "confirm", "boiler")["status"] == "active"


def test_a_run_compacts_once_a_month_and_spares_a_fresh_import(desk, model):
    model.always(says("Fine."))
    memory(desk).import_lines(lines({"id": "old", "text": "Long ago", "at": "2020-03-04"}), "test")
    desk.ask("First")
    assert memory(desk).listing("digest") == []
    MemoryStore(desk.ledger, "owner").set_state(compacted_at=time.time() - 31 * 86_400)
    desk.ask("Second")
    assert len(memory(desk).listing("digest")) == 2
    assert memory(desk).why("old").status == "active"


def test_a_server_fills_vectors_in_the_background(desk, embeddings):
    memory(desk, BOB).import_lines(lines(*(f"Entry number{n}" for n in range(40))), "test")
    with upkeep_in_background(desk.service.services):
        until(lambda: len(list(desk.home.rglob("seal"))) == 2, "both indexes")
    assert len(embeddings.texts) == 50
