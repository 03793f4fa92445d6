"""Lizard in child processes, which use every core and keep to a time limit.

They are plain subprocesses, since `multiprocessing` may not start any from a Celery child.
"""

import json
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Self

from bot.decoding import decode_file
from bot.errors import BylineError
from bot.quality.functions.maintainability import Volumes, volumes_of
from bot.quality.scores import Skip

SECONDS_FOR_A_FILE = 5.0


class Parsers:
    """A thread-safe pool of parser processes. One starts only when none is idle."""

    def __init__(self, seconds: float = SECONDS_FOR_A_FILE) -> None:
        self._seconds = seconds
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while not self._idle.empty():
            _end(self._idle.get())

    def volumes(self, ending: str, content: bytes) -> Volumes | Skip:
        text = decode_file(content)
        if "\0" in text:
            return Skip.UNREADABLE
        code = text.encode(errors="replace")
        process = self._take()
        assert process.stdin and process.stdout
        answer = b""
        with suppress(BrokenPipeError):
            process.stdin.write(f"{ending} {len(code)}\n".encode() + code)
            process.stdin.flush()
            answer = process.stdout.readline()
        if answer.endswith(b"\n"):
            self._idle.put(process)
            functions = json.loads(answer)
            return Skip.UNREADABLE if functions is None else volumes_of(functions)
        status = process.wait()
        _end(process)
        if status == -signal.SIGVTALRM:
            return Skip.UNREADABLE
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        # The file is not to blame for this, so it must not be remembered as skipped.
        raise BylineError(
            f"The process that runs lizard ended with status {status}. "
            "Check that lizard is installed and that memory is free, or pass --no-quality."
        )

    def _take(self) -> subprocess.Popen[bytes]:
        try:
            return self._idle.get_nowait()
        except Empty:
            # -P keeps the working folder, which may be the clone, off the module path.
            program = (sys.executable, "-P", "-m", "bot.quality.functions.parser_process")
            return subprocess.Popen(
                [*program, str(self._seconds)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()
