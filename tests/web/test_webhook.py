import hmac
import json
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from sqlalchemy import event, select

from bot.jobs.intake import MAX_BODY_BYTES, MAX_DEPTH
from bot.jobs.jobs import Queue
from bot.store.tables.jobs import deliveries, jobs
from bot.web.app import create_app

PUSH = {
    "ref": "refs/heads/main",
    "repository": {"id": 1, "default_branch": "main"},
    "installation": {"id": 7},
}


@pytest.fixture
def post(byline):
    def post(body=PUSH, event="push", guid="d-1", client=None, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        digest = hmac.digest(byline.settings.github_webhook_secret.encode(), body, "sha256")
        sent = {
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": guid,
            "X-Hub-Signature-256": headers.get("signature", f"sha256={digest.hex()}"),
        }
        sent = {name: value for name, value in sent.items() if value is not None}
        return (client or byline.client).post("/webhook", data=body, headers=sent)

    return post


def nested(depth):
    return (
        json.dumps(PUSH).encode()[:-1] + b',"x":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"
    )


def test_a_delivery_is_committed_before_a_worker_is_woken_and_github_is_not_called(byline, post):
    seen = []
    app = create_app(byline.settings, byline.db, wake=lambda: seen.extend(byline.owed()))
    with_commits = PUSH | {"commits": [{"author": {"email": "mira@lumen.example"}}]}
    assert post(with_commits, client=app.test_client()).status_code == 202
    [job] = seen
    assert (job.kind, job.key, job.queue, job.installation_id) == ("event", "d-1", Queue.EVENTS, 7)
    assert job.payload == {"event": "push", "payload": PUSH}
    assert byline.github.requests == []


def test_githubs_own_example_signature_is_accepted(byline, post):
    byline.configure(github_webhook_secret="It's a Secret to Everybody")
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert post(b"Hello, World!", signature=f"sha256={digest}").status_code == 400
    assert post(b"Hello, World?", signature=f"sha256={digest}").status_code == 401


@pytest.mark.parametrize(
    "signature", [None, "", "sha256=" + "0" * 64, "sha256=é", "sha1=" + "0" * 40]
)
def test_a_bad_or_missing_signature_is_refused_before_the_body_is_parsed(byline, post, signature):
    assert post(signature=signature).status_code == 401
    assert post(b"{", signature=signature).status_code == 401
    assert byline.owed() == []


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b'{"a": "\xff"}', b'{"a": NaN}', b'{"a": "\\ud800"}', b"payload="],
)
def test_a_malformed_body_is_a_400(byline, post, body):
    answer = post(body)
    assert (answer.status_code, "not a JSON object" in answer.text) == (400, True)
    assert byline.owed() == []


@pytest.mark.parametrize("headers", [{"event": None}, {"guid": None}, {"guid": "x" * 101}])
def test_a_missing_or_malformed_header_is_a_400(post, headers):
    assert post(**headers).status_code == 400


def test_depth_is_limited(post):
    assert post(nested(MAX_DEPTH)).status_code == 202
    for depth in (MAX_DEPTH + 1, 100_000):
        answer = post(nested(depth), guid="d-2")
        assert (answer.status_code, "levels deep" in answer.text) == (400, True)


def test_size_is_limited_to_the_byte(post):
    body = json.dumps(PUSH).encode().ljust(MAX_BODY_BYTES)
    assert post(body).status_code == 202
    assert post(body + b" ", guid="d-2").status_code == 413


def test_a_hook_that_was_set_to_send_forms_works(byline, post):
    assert post(urlencode({"payload": json.dumps(PUSH)}).encode()).status_code == 202
    assert byline.owed()[0].payload["payload"] == PUSH


@pytest.mark.parametrize(
    ("event", "payload"),
    [
        ("ping", {}),
        ("star", PUSH),
        ("push", PUSH | {"ref": "refs/tags/nightly"}),
        ("repository", {"action": []}),
    ],
)
def test_an_event_of_no_interest_causes_no_work(byline, post, event, payload):
    assert post(payload, event).status_code == 200
    assert byline.owed() == []


def test_a_repeat_causes_no_work_even_after_the_first_is_done(byline, post):
    handled = []
    byline.handlers["event"] = lambda ctx, job: handled.append(job.key)
    assert [post().status_code, post().status_code] == [202, 200]
    byline.drain()
    assert post().status_code == 200
    byline.drain()
    assert handled == ["d-1"]


def test_a_full_disk_is_a_503_and_the_delivery_is_taken_when_repeated(byline, post):
    def fill_disk(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite then lets the file grow no more.

    large = PUSH | {"padding": "x" * 200_000}
    event.listen(byline.db.engine, "checkout", fill_disk)
    assert post(large).status_code == 503
    event.remove(byline.db.engine, "checkout", fill_disk)
    byline.db.close()
    assert post(large).status_code == 202


@pytest.mark.parametrize("midway", [False, True])
def test_a_frozen_database_is_a_503_and_the_delivery_is_taken_once(
    byline, post, postgres_server, postgres_db, midway
):
    client = create_app(byline.settings, postgres_db).test_client()
    assert post(guid="opens-a-connection", client=client).status_code == 202
    with ExitStack() as outage:

        def freeze(*_):
            outage.enter_context(postgres_server.frozen())

        if midway:
            event.listen(postgres_db.engine, "before_cursor_execute", freeze, once=True)
        else:
            freeze()
        assert post(client=client).status_code == 503
    assert post(client=client).status_code in (200, 202)  # The first may have gone through late.
    with postgres_db.read() as connection:
        assert sorted(connection.scalars(select(jobs.c.key))) == ["d-1", "opens-a-connection"]


def test_without_an_app_nothing_is_acknowledged(settings, db, post):
    answer = post(client=create_app(settings, db).test_client())
    assert (answer.status_code, "No GitHub App" in answer.text) == (503, True)


def test_deliveries_are_pruned_once_github_can_no_longer_repeat_them(byline, post):
    byline.handlers["event"] = lambda ctx, job: None
    post(guid="old")
    byline.advance(2 * 86_400)
    post(guid="week-old")
    byline.advance(7 * 86_400)
    byline.drain()
    with byline.db.read() as connection:
        assert connection.scalars(select(deliveries.c.guid)).all() == ["week-old"]
