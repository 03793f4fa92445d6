"""`-o FILE`."""

import os
import resource
import stat

import pytest

from bot.cli.output import Destination
from bot.errors import BylineError


def test_a_write_that_runs_out_of_room_leaves_the_old_file_whole(tmp_path):
    file = tmp_path / "report.md"
    file.write_text("last month")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(BylineError, match=r"Cannot write .*report\.md: File too large"):
            Destination(file).write(["x" * 2000])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["last month"]


def test_a_file_keeps_its_permissions_and_the_links_to_it(tmp_path):
    file, link = tmp_path / "report.md", tmp_path / "latest.md"
    file.touch(0o600)
    link.symlink_to(file)
    Destination(link).write(["new"])
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new", 0o600)
    assert link.is_symlink()


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    Destination(tmp_path / "pipe").write(["new"])
    assert os.read(reader, 10) == b"new"
    os.close(reader)
