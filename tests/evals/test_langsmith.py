"""The stand-in has the routes that the installed client calls, and checks each body with the client's own schemas."""

import json
import threading
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import pytest
from langsmith import schemas, utils

KEY = "lsv2-test-0123456789"
CASE = "{about: ABOUT, files: {library/a.md: unsent}, steps: [{call: list_topics}], expect: {tools: [list_topics]}}"


class StubFactory(BaseHTTPRequestHandler):
    def answer(self):
        store, url = self.server.store, urlsplit(self.path)
        self.query, self.data = dict(parse_qsl(url.query)), self.rfile.read(int(self.headers["Content-Length"] or 0))
        store["bytes"] += self.data
        status, body = (200, self.route(store, url.path)) if self.headers["x-api-key"] == KEY else (403, {})
        data = json.dumps(body).encode()
        self.send_response(404 if body is None else status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = answer

    def route(self, store, path):
        match self.command, *path.strip("/").split("/"):
            case "GET", "info":
                return {"version": "0.12.0", "instance_flags": {"dataset_examples_multipart_enabled": True}}
            case "GET", "datasets":
                return [each for each in store["datasets"] if each["name"] == self.query["name"]]
            case "POST", "datasets":
                made = {"id": str(uuid4()), "created_at": "2026-01-01T00:00:00Z"}
                return self.keep("datasets", schemas.Dataset, made)
            case "GET", "examples":
                return [each for each in store["examples"].values() if each["dataset_id"] == self.query["dataset"]]
            case verb, "v1", "platform", "datasets", dataset, "examples":
                return self.examples(store["examples"], dataset, new=verb == "POST")
            case "GET", "sessions":
                return []
            case "POST", "sessions":
                return self.keep("sessions", schemas.TracerSession, {"tenant_id": str(uuid4())})
            case "PATCH", "sessions", session:
                found = next(each for each in store["sessions"] if each["id"] == session)
                found["end_time"] = json.loads(self.data)["end_time"]
                return found
            case "POST", "runs":
                return self.keep("runs", schemas.RunBase)
            case "POST", "feedback":
                return self.keep("feedback", schemas.FeedbackCreate)

    def keep(self, kind, schema, made=()):
        row = json.loads(self.data) | dict(made)
        schema(**row)
        self.server.store[kind].append(row)
        return row

    def examples(self, examples, dataset, new):
        form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + self.data)
        sent = {}
        for part in form.get_payload():
            key, _, field = part.get_param("name", header="Content-Disposition").partition(".")
            value = json.loads(part.get_payload(decode=True))
            sent.setdefault(key, {"id": key, "dataset_id": dataset}).update({field: value} if field else value)
        if any((key in examples) == new for key in sent):
            return None
        examples.update(sent)
        return {"count": len(sent), "example_ids": list(sent)}

    def log_message(self, *_):
        pass


@pytest.fixture
def langsmith(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StubFactory) as server:
        server.store = {"datasets": [], "examples": {}, "sessions": [], "runs": [], "feedback": [], "bytes": b""}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("LANGSMITH_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("LANGSMITH_API_KEY", KEY)
        utils.get_env_var.cache_clear()
        yield server.store
        server.shutdown()
    utils.get_env_var.cache_clear()


def test_cases_become_examples_once_and_results_an_experiment_on_them(langsmith, cases, evaluate):
    cases(one=CASE)
    assert evaluate("push", "desk", "--json")["examples"] == 1
    cases(one=CASE.replace("ABOUT", "改过了"), two=CASE.replace("[list_topics]", "[read_note]"))
    evaluate("run", "--langsmith", "desk", code=1)

    (dataset,), (experiment,) = langsmith["datasets"], langsmith["sessions"]
    examples = {each["metadata"]["case"]: each for each in langsmith["examples"].values()}
    assert examples["one"]["metadata"]["about"] == "改过了"
    assert examples["two"]["outputs"] == {"tools": [{"tool": "read_note"}]}
    assert experiment["reference_dataset_id"] == dataset["id"] and experiment["end_time"]
    runs = {run["id"]: run for run in langsmith["runs"]}
    for run in runs.values():
        assert (run["session_name"], run["reference_example_id"]) == (experiment["name"], examples[run["name"]]["id"])
    passed = {runs[each["run_id"]]["name"]: each["score"] for each in langsmith["feedback"] if each["key"] == "passed"}
    assert passed == {"one": True, "two": False}
    assert b"unsent" not in langsmith["bytes"]


def test_an_eval_is_not_traced_even_where_runs_are(langsmith, cases, evaluate, monkeypatch):
    from langchain_core.tracers.langchain import LangChainTracer

    started = []
    monkeypatch.setattr(LangChainTracer, "_start_trace", lambda _, run: started.append(run))
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    cases(one=CASE)
    evaluate("run")
    assert (started, langsmith["bytes"]) == ([], b"")


def test_a_missing_or_refused_key_is_said_plainly(langsmith, cases, evaluate, monkeypatch):
    cases(one=CASE)
    monkeypatch.setenv("LANGSMITH_API_KEY", "lsv2-wrong-9876543210")
    said = evaluate("push", "desk", code=1)
    assert "LangSmith did not take it" in said and "9876543210" not in said
    monkeypatch.delenv("LANGSMITH_API_KEY")
    assert "Set LANGSMITH_API_KEY" in evaluate("run", "--langsmith", "desk", code=2)
