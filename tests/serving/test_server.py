"""A real server, on a port of this machine that the test opens."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest
import requests
import uvicorn
from browser import dom_at, needs_browser
from toy import toy_corpus

import graphllada
from graphllada import InputError
from graphllada.pipeline.guard.tasks import Underway
from graphllada.serving.app import create_app
from graphllada.serving.batching import Batcher, FullError
from graphllada.settings import ReadingSettings

FACT = ["Ann", "birth place", "Oslo"]


@contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener, requests.Session() as session:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        session.trust_env, session.url = False, f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            yield session
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def model(toy_model):
    return graphllada.load(toy_model)


@pytest.fixture(scope="module")
def app(model):
    return create_app(model, {}, ReadingSettings(exclude=("secret",)), 4000, ["127.0.0.1"])


@pytest.fixture(scope="module")
def client(app):
    with serving(app) as session:
        yield session


def post(client, route, *graphs):
    return client.post(f"{client.url}/{route}", json={"graphs": graphs})


def test_sixteen_clients_each_get_the_record_that_they_would_get_alone(client, model):
    graphs = [[list(triple.terms) for triple in graph.triples] for graph in toy_corpus(32, seed=4)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda own: post(client, "verbalize", {"triples": own}).json(), graphs))
    assert answers == [{"results": [json.loads(json.dumps(model.verbalize([own])[0].to_dict()))]} for own in graphs]


def test_the_servers_rules_apply_and_a_number_stays_as_written(client):
    body = '{"graphs": [{"id": "a", "triples": [["Ann", "age", 1.50], ["Ann", "secret", "x"]]}]}'
    answer = client.post(f"{client.url}/verbalize", body, headers={"Content-Type": "application/json"})
    assert [(own["id"], own["triples"]) for own in answer.json()["results"]] == [("a", [["Ann", "age", "1.50"]])]


def test_it_checks(client):
    answer = post(
        client, "check", *({"triples": [FACT], "text": f"Ann was born in {own}."} for own in ("Oslo", "Rome"))
    )
    assert [own["faithful"] for own in answer.json()["results"]] == [True, False]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("verbalize", "{", 400, "not JSON"),
        ("verbalize", b"\xff", 400, "not JSON"),
        ("verbalize", "[" * 100_000, 400, "not JSON"),
        ("verbalize", '{"graphs": [], "model": "other"}', 400, "no other key"),
        ("verbalize", '{"graphs": ["graph.ttl"]}', 400, "graph 1: not a JSON object"),
        ("verbalize", '{"graphs": [{"triples": [["a", "b"]]}]}', 400, "triple 1"),
        ("verbalize", '{"graphs": [{"triples": [["a", "b", "\\ud800"]]}]}', 400, "half of a character"),
        ("verbalize", json.dumps({"graphs": [{"triples": [FACT], "template": "{}a" * 100}]}), 400, "template needs"),
        ("verbalize", json.dumps({"graphs": [{"triples": [FACT]}] * 2001}), 413, "2,000 facts"),
        ("verbalize", " " * (1 << 20) + "{}", 413, "1 MiB"),
        ("check", json.dumps({"graphs": [{"triples": [FACT]}]}), 400, "has no text"),
    ],
    ids=range(11),
)
def test_a_bad_request_is_told_why(client, route, body, status, cause):
    answer = client.post(f"{client.url}/{route}", body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status and cause in answer.json()["error"]


def test_a_web_page_elsewhere_cannot_use_it(client):
    assert client.post(f"{client.url}/verbalize", json.dumps({"graphs": []})).status_code == 415
    assert client.get(f"{client.url}/health", headers={"Host": "other.example"}).status_code == 400


def test_it_describes_itself(client):
    assert client.get(f"{client.url}/health").json() == {"status": "ok"}
    paths = client.get(f"{client.url}/openapi.json").json()["paths"]
    assert set(paths) == {"/verbalize", "/check", "/health"} and "503" in paths["/check"]["post"]["responses"]


def test_waiting_requests_share_a_batch_a_bad_one_fails_alone_and_a_full_queue_refuses():
    started, release, batches = threading.Event(), threading.Event(), []

    def work(items):
        started.set()
        release.wait()
        batches.append(items)
        if "bad" in items:
            raise InputError("bad")
        return [item.upper() for item in items]

    batcher = Batcher(room=3)
    first = batcher.submit(work, ["a"], 1)
    started.wait()
    good, bad = batcher.submit(work, ["b", "c"], 2), batcher.submit(work, ["bad"], 1)
    with pytest.raises(FullError):
        batcher.submit(work, ["d"], 1)
    release.set()
    batcher.close()
    assert (first.result(), good.result(), str(bad.exception())) == (["A"], ["B", "C"], "bad")
    assert batches[1] == ["b", "c", "bad"]


def test_a_request_that_needs_more_batches_holds_up_no_other():
    release, batches = threading.Event(), []

    def work(items):
        batches.append(items)
        return [None if item == "slow" and not release.is_set() else item.upper() for item in items]

    batcher = Batcher(room=3)
    slow, quick = batcher.submit(work, ["a", "slow"], 2), batcher.submit(work, ["b"], 1)
    try:
        assert quick.result(60) == ["B"] and not slow.done()
    finally:
        release.set()
        batcher.close()
    assert slow.result() == ["A", "SLOW"] and ["a", "slow", "b"] in batches


@pytest.mark.parametrize("settings", [{}, {"reuse": True}, {"block": 4, "threshold": 0.5}])
def test_graphs_that_join_while_others_are_written_again_get_their_own_records(model, settings):
    settings |= {"check": True, "least_score": 0.999}
    graphs = toy_corpus(6, seed=5)
    graphs[2] = replace(graphs[2], template="{}.")
    underway, calls, results = list(map(Underway, graphs)), 0, [None]
    while calls < len(graphs) or None in results:
        calls += 1
        results = model.advance(underway[:calls], **settings)
    assert results == [model.verbalize([graph], **settings)[0] for graph in graphs]
    assert any(own.rewritten for own in results)


def test_a_full_queue_is_a_503(client, monkeypatch):
    def full(*_):
        raise FullError

    monkeypatch.setattr(Batcher, "submit", full)
    answer = post(client, "verbalize", {"triples": [FACT]})
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")


def test_a_port_that_is_taken_is_reported(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run("serve", "--port", taken.getsockname()[1])
    assert status == 2 and "Choose another" in err


@needs_browser
def test_in_a_browser_the_page_writes_a_text_and_names_stay_text(app, client, tmp_path):
    from fastapi.responses import HTMLResponse

    script = '<script>byId("triples").value = "Ann | birth place | <img src=x>"; byId("verbalize").click()</script>'
    html = client.get(client.url).text.replace("</body>", script)
    app.get("/probed")(lambda: HTMLResponse(html))
    page = dom_at(f"{client.url}/probed", tmp_path)
    assert "Ann | birth place | <img src=x>" in page.within("td") and "img" not in dict(page.tags)
