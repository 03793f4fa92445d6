"""The socket, and the way of a request through faults, credentials, limits and routes."""

import json
import select
import socket
import threading
import traceback
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.standin import auth, faults
from tests.support.standin.api import apps, browser, gists, git, graphql, oauth, repositories, users
from tests.support.standin.messages import API_PREFIX, ApiError, Request, Response, dispatch

REST_ROUTES = [*repositories.ROUTES, *apps.ROUTES, *users.ROUTES, *gists.ROUTES]
WEB_ROUTES = [*oauth.ROUTES, *browser.ROUTES]


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, github):
        super().__init__(("127.0.0.1", 0), Handler)
        self.github = github
        self.connections = set()
        self.stopping = False
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def _accept(self):
        while not self.stopping:
            self.handle_request()

    def stop(self):
        self.stopping = True
        with suppress(OSError):
            socket.create_connection(self.server_address).close()  # wakes the accepting thread
        self._thread.join()
        self.server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(ConnectionError):
            super().handle()
        self.server.connections.discard(self.connection)

    def log_message(self, *_):
        pass

    def do_GET(self):
        github, request = self.server.github, self._read()
        github.requests.append(request)
        for watcher in list(github.before_request):
            watcher(request)
        fault = github.faults.take(request)
        request.fault = fault.kind if fault else None
        if not fault or fault.kind in faults.AFTER_THE_WORK:
            request.response = answer(github, request)
        for watcher in list(github.after_request):
            watcher(request)
        if request.fault == "hang":
            select.select([self.connection], [], [], github.faults.hang_seconds)
        if request.fault in faults.SILENT:
            self.close_connection = True
            return
        if fault:
            request.response = fault.response(github, request)
        self._write(request.response)

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET  # noqa: N815

    def _read(self):
        url = urlsplit(self.path)
        path, area = unquote(url.path), "web"
        if path == "/api/graphql":
            path, area = "/graphql", "graphql"
        elif path.startswith(f"{API_PREFIX}/"):
            path, area = path.removeprefix(API_PREFIX), "rest"
        elif ".git/" in path:
            area = "git"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Transfer-Encoding") == "chunked":
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:size]
            self.rfile.readline()
        query = dict(parse_qsl(url.query))
        return Request(self.command, path, area, query, self.headers, body, self.server.github.now)

    def _write(self, response):
        headers = {"Date": formatdate(self.server.github.now, usegmt=True), **response.headers}
        data = response.data
        if isinstance(data, dict | list):
            headers["Content-Type"], data = "application/json; charset=utf-8", json.dumps(data)
        if data is None or isinstance(data, str):
            chunks = [(data or "").encode()]
            headers.setdefault("Content-Type", "text/html; charset=utf-8")
            headers["Content-Length"] = len(chunks[0])
        else:
            chunks, headers["Connection"] = data, "close"
        self.send_response_only(response.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)


def answer(github, request):
    quota = {}
    try:
        if request.area == "git":
            return git.serve(github, request)
        with github.lock:
            if request.area != "web":
                auth.identify(github, request)
                quota = github.limits.spend(request)
            if request.area == "graphql":
                response = graphql.serve(github, request)
            else:
                routes = WEB_ROUTES if request.area == "web" else REST_ROUTES
                response = dispatch(routes, github, request, request.path)
    except ApiError as error:
        response = error.response
    except Exception:
        github.crashes.append(traceback.format_exc())
        response = Response(500, {"message": "The stand-in crashed"})
    response.headers = {**quota, **response.headers}
    github.webhooks.flush()
    return response
