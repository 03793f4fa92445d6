"""The two HTTP servers: gunicorn for `byline web`, and waitress's threads for `byline serve`."""

import errno
import socket
import threading
from typing import Any

from flask import Flask

from bot.errors import BylineError, InputError
from bot.jobs.intake import MAX_BODY_BYTES

WAITRESS_THREADS = 8
GUNICORN_THREADS = 4


def listen(host: str, port: int) -> socket.socket:
    """Binds before anything slow starts, so that a taken port is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BylineError(f"Port {port} is in use. Choose another with --port.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}.") from None


def start_waitress(app: Flask, listener: socket.socket) -> threading.Thread:
    from waitress.server import create_server

    server = create_server(
        app,
        sockets=[listener],
        threads=WAITRESS_THREADS,
        # The receiver draws the exact line; this leaves room for a chunked body's framing.
        max_request_body_size=MAX_BODY_BYTES + 2**20,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # X-Forwarded-Proto marks the cookie Secure.
        ident="Byline",
    )
    thread = threading.Thread(target=server.run, name="http", daemon=True)
    thread.start()
    return thread


def run_gunicorn(app: Flask, listener: socket.socket, processes: int) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": processes,
        # With threads, a slow page or a slow client does not keep a delivery waiting.
        "worker_class": "gthread",
        "threads": GUNICORN_THREADS,
        "graceful_timeout": 8,
        "control_socket_disable": True,
        "logger_class": _shared_logger(),
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Flask:
            return app

    Application().run()


def _shared_logger() -> type:
    from gunicorn.glogging import Logger

    class SharedLogger(Logger):  # type: ignore[misc]
        def setup(self, cfg: Any) -> None:
            """gunicorn's lines go to Byline's log, in its format and with its redaction."""
            self.loglevel = self.error_log.getEffectiveLevel()
            self.error_log.propagate = True

    return SharedLogger
