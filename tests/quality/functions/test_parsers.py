from concurrent.futures import ThreadPoolExecutor

import billiard
import psutil
import pytest

from bot.errors import BylineError
from bot.quality.functions.maintainability import volumes_of
from bot.quality.functions.parser_process import parse, split_python
from bot.quality.functions.parsers import Parsers
from bot.quality.scores import Skip

SMALL = b"def double(x):\n    return 2 * x\n"
SMALL_VOLUMES = (2, 0, 2, 0, 2, 0)
ENDLESS = b"def grow(x):\n" + b"    x = 2 * x\n" * 500_000


def slow_then_small():
    with Parsers(seconds=0.3) as parsers:
        return parsers.volumes("py", ENDLESS), parsers.volumes("py", SMALL)


def test_the_time_limit_holds_in_a_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(slow_then_small).result() == (Skip.UNREADABLE, SMALL_VOLUMES)


def test_the_time_limit_holds_in_a_daemonic_celery_child():
    context = billiard.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(slow_then_small()), daemon=True)
    child.start()
    assert ours.poll(120)
    assert ours.recv() == (Skip.UNREADABLE, SMALL_VOLUMES)
    child.join()


def test_any_text_encoding_is_read_and_binary_is_skipped():
    with Parsers() as parsers:
        assert parsers.volumes("py", SMALL.decode().encode("utf-16")) == SMALL_VOLUMES
        assert parsers.volumes("py", b"# J\xe4rvi\r\n" + SMALL) == SMALL_VOLUMES
        assert parsers.volumes("py", b"") == (0,) * 6
        assert parsers.volumes("c", b"\x7fELF\0" + bytes(range(1, 200))) is Skip.UNREADABLE


def test_a_clone_in_the_working_folder_cannot_supply_modules(tmp_path, monkeypatch):
    (tmp_path / "lizard.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    with Parsers() as parsers:
        assert parsers.volumes("py", SMALL) == SMALL_VOLUMES


def test_a_killed_parser_is_an_error_rather_than_a_skipped_file():
    before = set(psutil.Process().children())
    with Parsers() as parsers:
        parsers.volumes("py", SMALL)
        (parser,) = set(psutil.Process().children()) - before
        parser.kill()
        with pytest.raises(BylineError, match="ended with status -9"):
            parsers.volumes("py", SMALL)
        parsers.volumes("py", SMALL)
    assert set(psutil.Process().children()) <= before


PYTHON = '''\
"""Holds no function:
def quoted(a, b, c):
"""
import os

@decorated(1)
class Shelf:
  def outer(self, a):  # it's nested """
    def inner(b):
      return b if b else a
    return inner

  async def later(
      self, a, b,
  ):
    return \'\'\'
def text(): pass
\'\'\'

if os.name:
    def guarded(): return 1
def last(x):
    return [y for y in x if y]
'''


def test_python_read_in_pieces_measures_as_the_whole_does():
    pieces = split_python(PYTHON)
    assert ("".join(pieces), len(pieces)) == (PYTHON, 5)
    with Parsers() as parsers:
        assert parsers.volumes("py", PYTHON.encode()) == volumes_of(parse("py", PYTHON))
