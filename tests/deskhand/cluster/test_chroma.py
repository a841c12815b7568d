"""A Chroma server in place of the embedded one."""

import os

import chromadb
import pytest

from evals.fakes.embeddings import ScriptedEmbeddings
from memory.search import dense
from state.config.service_urls import CHROMA
from state.errors import DeskhandError
from tests.support.memory import SYNONYMS, configure, lines, memory, texts
from tests.support.server import free_port


@pytest.fixture
def server():
    return os.environ["TEST_CHROMA_URL"]


@pytest.fixture
def filled(desk, monkeypatch, server):
    monkeypatch.setattr(dense, "SAMPLE", 8)  # Past this many vectors, Chroma is asked.
    monkeypatch.setenv(CHROMA, server or f"http://127.0.0.1:{free_port()}")
    with ScriptedEmbeddings(SYNONYMS) as endpoint:
        desk.embeddings = {"model": "scripted", "base_url": endpoint.url}
        configure(desk)
        memory(desk).import_lines(lines("My car is blue", *(f"Note number{n} about rivers" for n in range(60))), "test")
        yield desk


def test_vectors_are_on_the_server_and_go_when_forgotten(filled):
    client = chromadb.HttpClient(os.environ[CHROMA], settings=chromadb.config.Settings(anonymized_telemetry=False))
    others = {each.name for each in client.list_collections()}
    sum(memory(filled).retriever().index.fill())
    (collection,) = (each for each in client.list_collections() if each.name not in others)
    assert collection.get()["documents"] == [None] * 61
    assert not list(filled.home.rglob("chroma*"))
    (found,) = filled.command("memory", "search", "automobile", "--limit", "1", "--json")
    assert texts(memory(filled).search("automobile", 1)) == [found["text"]] == ["My car is blue"]
    memory(filled).forget(found["id"])
    assert {each.name for each in client.list_collections()} == others
    assert "My car is blue" not in texts(memory(filled).search("automobile"))
    assert client.get_collection(collection.name).count() == 60


@pytest.mark.parametrize("server", [None])
def test_search_by_meaning_goes_on_while_the_server_is_down(filled):
    sum(memory(filled).retriever().index.dense.embed_missing())
    assert texts(memory(filled).search("automobile", 1)) == ["My car is blue"]
    with pytest.raises(DeskhandError, match=CHROMA):
        sum(memory(filled).retriever().index.fill())
