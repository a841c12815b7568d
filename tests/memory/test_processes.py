"""A real server beside the command line, and the real embedder."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from evals.retrieval import measure
from evals.scripted import says
from tests.support.desk import COMMAND, write_files
from tests.support.memory import configure, holders, lines, memory
from tests.support.public_data import public_data
from tests.support.server import Server


@pytest.mark.slow
def test_the_command_line_and_a_server_write_at_once_and_forget_reaches_both(desk, model, embeddings, tmp_path_factory):
    model.always(says("Fine."))
    folder = tmp_path_factory.mktemp("server")
    memory(desk).import_lines(lines(*(f"Old entry{n}" for n in range(520))), "test")
    (file := desk.root / "more.jsonl").write_text(lines("The car is blue", *(f"New entry{n}" for n in range(60))))
    settings = {name: os.environ[name] for name in ("DESKHAND_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY")}
    with Server([COMMAND, "dev"], desk.home, folder, **settings) as server, ThreadPoolExecutor() as pool:

        def ask(goal):
            thread = server.sdk.threads.create()["thread_id"]
            server.sdk.runs.wait(thread, "agent", input={"messages": [{"role": "user", "content": goal}]})
            return thread

        importing = pool.submit(desk.command, "memory", "import", file, "--json")
        thread = ask("My door code is zq58213.")
        ask("Something else")
        assert importing.result()["imported"] == 61
        ask("automobile blue")
        assert "The car is blue" in json.dumps(model.requests[-1])
        assert len(memory(desk).listing("episode")) == 520 + 61 + 3

        memory(desk).forget(memory(desk).listing("fact")[0].id)
        assert holders(desk.home, "zq58213") == holders(folder, "zq58213") == []
        served = [server.request("GET", f"/threads/{thread}{path}").text for path in ("", "/state", "/history")]
        assert "zq58213" not in f"{served} {server.sdk.threads.search()}"


@pytest.mark.slow
def test_the_real_embedder_crosses_languages_and_keeps_the_floor(desk, model, monkeypatch):
    monkeypatch.setenv("DESKHAND_DOWNLOAD", "yes")
    configure(desk)
    write_files(desk.library, {"旅行/西安.md": "# 西安两日游\n\n第一天看兵马俑，晚上去回民街吃小吃。"})
    memory(desk).import_lines(lines("My automobile needs new tyres", "The quarterly report is due soon"), "test")
    assert desk.command("index", "--json")["vectors"]
    assert desk.command("notes", "search", "怎样烤面包？", "--json")[0]["id"] == "cooking/bread.md"
    model.always(says("Fine."))
    desk.ask("我的汽车需要换轮胎吗？")
    assert "tyres" in str(model.requests[0])
    assert "quarterly" not in str(model.requests[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "depth", "least"), [("memory-locomo", 10, 0.82), ("retrieval-zh-cmrc", 1, 0.97), ("tools-live", 12, 0.96)]
)
def test_recall_on_public_sets(tmp_path, monkeypatch, name, depth, least):
    monkeypatch.setenv("DESKHAND_DOWNLOAD", "yes")
    assert measure(name, public_data("agent"), tmp_path)[name][depth] >= least
