"""The receiver's baseline: Flask verifies, parses, inserts with the bare driver and sends a task.

It runs under the same gunicorn settings as `byline web`, and logs nothing.
"""

import hmac
import json
import os
import sqlite3
import threading

import psycopg
from flask import Flask, request

from bot.jobs.sending import create_celery
from bot.settings import load_settings
from bot.web.servers import listen, run_gunicorn

settings = load_settings()
celery = create_celery(settings.redis_url)
app = Flask(__name__)
_own = threading.local()
_turn_to_write = threading.Lock()


def connect():
    if not settings.database_url.startswith("sqlite"):
        return psycopg.connect(settings.database_url.replace("+psycopg", ""), autocommit=True)
    path = settings.database_url.removeprefix("sqlite:///")
    connection = sqlite3.connect(path, timeout=60, isolation_level=None)
    connection.execute("PRAGMA synchronous = FULL")
    return connection


@app.post("/webhook")
def receive():
    body = request.get_data()
    digest = hmac.digest(settings.github_webhook_secret.encode(), body, "sha256")
    if not hmac.compare_digest(f"sha256={digest.hex()}", request.headers["X-Hub-Signature-256"]):
        return "", 401
    json.loads(body)
    if not hasattr(_own, "connection"):
        _own.connection = connect()
    row = request.headers["X-GitHub-Delivery"], body.decode()
    if isinstance(_own.connection, sqlite3.Connection):
        with _turn_to_write:
            _own.connection.execute("INSERT INTO inbox VALUES (?, ?)", row)
    else:
        _own.connection.execute("INSERT INTO inbox VALUES (%s, %s)", row)
    celery.send_task("handle", [row[0]])
    return "", 202


if __name__ == "__main__":
    first = connect()
    first.execute("CREATE TABLE inbox (guid text PRIMARY KEY, body text)")
    first.close()
    run_gunicorn(app, listen("127.0.0.1", int(os.environ["PORT"])), settings.web_concurrency)
