"""Notes each SQL statement, and each of Byline's files whose code runs, for `push --count`.

Python imports this at start when its folder is first on PYTHONPATH.
"""

import os
import runpy
import threading
import time
from pathlib import Path

from sqlalchemy import Engine, event

import bot

_ROOT = Path(bot.__file__).parents[1]
_OURS = (f"{_ROOT}/bot/", f"{_ROOT}/workers/")
_log = os.open(os.environ["COUNTED_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_noted_at = {}

runpy.run_path(str(_ROOT / "tests/support/moved_time/sitecustomize.py"))  # which this one hides


@event.listens_for(Engine, "before_cursor_execute")
def _note_statement(_connection, _cursor, statement, *_):
    os.write(_log, f"sql {' '.join(statement.split())}\n".encode())


def _note_file(frame, _event, _argument):
    path, now = frame.f_code.co_filename, time.monotonic()
    if path.startswith(_OURS) and now - _noted_at.get(path, 0) > 0.05:
        _noted_at[path] = now
        os.write(_log, f"file {path}\n".encode())


threading.settrace(_note_file)
