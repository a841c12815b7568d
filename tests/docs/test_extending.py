"""Adds the node of docs/extending.md, in memory, and runs that page's tests."""

import sys
from pathlib import Path
from types import ModuleType

import pytest

import graphs.agent
import nodes
from tests.support.pages import ROOT, blocks, patched

PAGE = ROOT / "docs/extending.md"
NODE, TESTS, *_ = blocks(PAGE, "python")


def load(name, source):
    module = ModuleType(name)
    exec(compile(source, f"<{name}>", "exec"), vars(module))
    return module


@pytest.fixture(autouse=True)
def graph_with_the_new_node(monkeypatch):
    node = load("nodes.quota", NODE)
    monkeypatch.setitem(sys.modules, node.__name__, node)
    monkeypatch.setattr(nodes, "quota", node, raising=False)
    wiring = patched(Path(graphs.agent.__file__).read_text(encoding="utf-8"), blocks(PAGE, "diff")[0])
    monkeypatch.setattr(graphs.agent, "build_graph", load("wiring", wiring).build_graph)


globals().update({name: test for name, test in vars(load("page", TESTS)).items() if name.startswith("test_")})
