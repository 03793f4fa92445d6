"""Whatever visitors do with their connections and requests, a delivery is acknowledged."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests

from bot.web import admission, servers
from bot.web.app import create_app
from tests.support.servers import wait_for

PING = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
HOLDS = {
    "silent": b"",
    "kept alive": PING,
    "half a head": PING[:20],
    "half a body": b"POST /webhook HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\n{",
}


def hold(stack, port, sent, count):
    connections = [
        stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=60))
        for _ in range(count)
    ]
    for connection in connections:
        connection.sendall(sent)
    return connections


def acknowledgement(github, url):
    """The answer to a signed delivery. The limit only ends a test that would otherwise hang."""
    body = b"{}"
    event = type("Ping", (), {"name": "ping", "guid": "one"})
    headers = github.webhooks.headers(event, body)
    return requests.post(f"{url}/webhook", body, headers=headers, timeout=60).status_code


@pytest.fixture
def start(byline):
    """Serves an app from this process, with one more page."""
    running = []

    def started(page=lambda: ""):
        app = create_app(byline.settings, byline.db)
        app.add_url_rule("/page", "page", page)
        server = servers._waitress(app, servers.listen("127.0.0.1", 0))
        running.append((server, servers._in_thread(server)))
        return int(server.effective_port), f"http://127.0.0.1:{server.effective_port}"

    yield started
    for server, thread in running:
        server.trigger.pull_trigger(server._map.clear)
        thread.join()
        server.task_dispatcher.shutdown()
        server.socket.close()


def test_held_connections_keep_no_delivery_waiting(deployment, github, engine):
    with ExitStack() as stack:
        for sent in HOLDS.values():
            hold(stack, deployment.port, sent, 125)
        assert acknowledgement(github, deployment.url) == 200
        github.install(github.repository("lumen/engine", engine.path))
        deployment.settle()
        url = f"{deployment.url}/r/lumen/engine?format=json"
        summary = wait_for(lambda: requests.get(url, timeout=60).json().get("totals"), "a page")
        assert summary["commits"] == 5


@pytest.mark.parametrize("sent", HOLDS.values(), ids=HOLDS)
def test_past_the_limit_the_longest_idle_connection_makes_room(sent, start, github, monkeypatch):
    monkeypatch.setattr(servers, "MOST_CONNECTIONS", 10)
    port, url = start()
    with ExitStack() as stack:
        hold(stack, port, sent, 40)
        assert acknowledgement(github, url) == 200


def test_many_requests_at_once_get_one_answer(start):
    port, _ = start()
    with ExitStack() as stack:
        [connection] = hold(stack, port, PING * 50, 1)
        assert connection.makefile("rb").read().count(b"200 OK") == 1


def test_visitors_cannot_take_every_thread(start, github):
    inside, leave = [], threading.Event()

    def slow_page():
        inside.append(1)
        leave.wait()
        return "done"

    _, url = start(slow_page)
    too_many = servers.THREADS + 8
    with ThreadPoolExecutor(too_many) as pool:
        try:
            visits = [pool.submit(requests.get, f"{url}/page") for _ in range(too_many)]
            refused = too_many - admission.MOST_VISITORS
            wait_for(lambda: sum(each.done() for each in visits) >= refused, "the refusals")
            assert acknowledgement(github, url) == 200
            assert requests.get(f"{url}/readyz").ok
            assert len(inside) == admission.TURNS
        finally:
            leave.set()
    answers = {
        (each.result().status_code, each.result().headers.get("Retry-After")) for each in visits
    }
    assert answers - {(200, None)} == {(503, "3")}
