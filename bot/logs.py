"""One structured log for Byline and its libraries, with secrets taken out."""

import logging
import re
import sys
from collections.abc import Iterable
from typing import TextIO

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

REDACTED = "[redacted]"
_SECRET_SHAPES = re.compile(
    r"\b(?:gh[opsur]|github_pat)_[\w.-]{8,}"
    r"|\beyJ[\w-]{1,200}+\.[\w-]+\.[\w-]+"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*KEY-----|$)"
    r"|(?<=://)[^/\s@:]*:[^/\s]+(?=@)"
    r"|(?:(?<=[?&]token=)|(?<=[?&]code=)|(?<=password=))[^\s&\"']+"
    r"|(?<=/app-manifests/)[^/\s]+"
    r"|(?<=[Aa]uthorization: )\w+ \S+",
    re.DOTALL,
)
_SHORTEST_SECRET = 6
# At lower levels PyGithub prints minted tokens, and Celery lines for every task.
_LIBRARY_LEVELS = {
    "alembic": logging.WARNING,
    "celery": logging.WARNING,
    "github": logging.WARNING,
    "httpx": logging.WARNING,
    "httpx2": logging.WARNING,
    "waitress": logging.WARNING,
    "waitress.queue": logging.ERROR,
}

_known_secrets: set[str] = set()


def configure_logs(secrets: Iterable[str | None] = (), stream: TextIO | None = None) -> None:
    """JSON lines on standard error; aligned text where that is a terminal."""
    _known_secrets.update(each for each in secrets if each and len(each) >= _SHORTEST_SECRET)
    stream = stream or sys.stderr
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="timestamp"),
        structlog.processors.format_exc_info,
        _redact_event,
    ]
    renderer: Processor = structlog.processors.JSONRenderer()
    if stream.isatty():
        renderer = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(
        processors=[*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(_Lossy(stream)),  # type: ignore[arg-type]
    )
    handler = logging.StreamHandler(stream)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=renderer, foreign_pre_chain=[structlog.stdlib.add_logger_name, *shared]
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.INFO, force=True)
    for name, level in _LIBRARY_LEVELS.items():
        logging.getLogger(name).setLevel(level)


def redact(text: str) -> str:
    for secret in _known_secrets:
        text = text.replace(secret, REDACTED)
    return _SECRET_SHAPES.sub(REDACTED, text)


def _redact_event(_logger: WrappedLogger, _level: str, event: EventDict) -> EventDict:
    for name, value in event.items():
        if not name.startswith("_") and not isinstance(value, int | float | None):
            event[name] = redact(str(value))
    return event


class _Lossy:
    """A stream that drops a line which it cannot write: a full disk must not fail the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        try:
            self._stream.write(text)
            self._stream.flush()
        except (OSError, ValueError):
            return

    def flush(self) -> None:
        """Every write is flushed already."""
