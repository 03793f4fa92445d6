import io
import json
import logging

import pytest
import structlog

from bot.jobs.jobs import Job
from bot.logs import configure_logs
from tests.support.standin.webhooks import Event


@pytest.fixture
def logged():
    """Gives the lines so far."""
    stream, root = io.StringIO(), logging.getLogger()
    handlers, level = root.handlers[:], root.level
    root.handlers.clear()
    configure_logs(["correct horse"], stream)
    yield lambda: [json.loads(line) for line in stream.getvalue().splitlines()]
    structlog.reset_defaults()
    root.handlers[:] = handlers
    root.setLevel(level)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("token ghs_4242_eyJh.bGci-Oi_J.hunter2 refused", "token [redacted] refused"),
        ("github_pat_11AAAA_hunter2", "[redacted]"),
        ("Bearer eyJhbGc.eyJpc3M.hunter2", "Bearer [redacted]"),
        ("Authorization: Basic hunter2==", "Authorization: [redacted]"),
        ("postgres://byline:hun@ter2@db/byline", "postgres://[redacted]@db/byline"),
        ("rediss://:hunter2@cache:6379", "rediss://[redacted]@cache:6379"),
        ("GET /operator/enter?token=hunter2&a=1", "GET /operator/enter?token=[redacted]&a=1"),
        ("-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY----- bad", "[redacted] bad"),
        ("the secret is correct horse", "the secret is [redacted]"),
        ("http://127.0.0.1:3000/r/lumen/engine", "http://127.0.0.1:3000/r/lumen/engine"),
    ],
)
def test_no_secret_reaches_the_log_by_any_road(logged, text, kept):
    structlog.get_logger().info(text, field=ValueError(text), exc_info=ValueError(text))
    logging.getLogger("a.library").warning("%s", text)
    ours, theirs = logged()
    assert ours["event"] == ours["field"] == theirs["event"] == kept
    assert ours["exception"] == f"ValueError: {kept}"


def test_the_delivery_id_follows_the_work_that_it_causes(byline, logged):
    byline.timers.clear()
    byline.handlers["event"] = lambda ctx, job: ctx.enqueue(Job("later", "1"))
    byline.handlers["later"] = lambda ctx, job: ctx.log.info("posted")
    byline.github.send(Event("push", {}, guid="d-1"))
    byline.drain()
    assert [(line["event"], line["delivery"]) for line in logged()] == [
        ("webhook", "d-1"),
        ("job done", "d-1"),
        ("posted", "d-1"),
        ("job done", "d-1"),
    ]
