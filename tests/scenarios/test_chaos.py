"""The short form of `python -m benchmarks.chaos`."""

import subprocess
import sys

import pytest

from tests.support.deployment import ROOT

pytestmark = pytest.mark.timeout(900)


def run_chaos(way):
    """Returns the figures that it prints. It exits with 1 if anything is lost or posted twice."""
    sizes = ["--events=100", "--kills=4", "--repositories=2", "--spares=0"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.chaos", f"--only={way}", *sizes],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    figures = dict(line.strip().partition(": ")[::2] for line in done.stdout.splitlines())
    assert "after a POST" in figures["kills"]
    assert int(figures["redeliveries"]) > 0
    assert int(figures["of which failed on purpose"]) > 0
    return figures


@pytest.mark.usefixtures("redis_server", "postgres_server")  # They skip if one is not installed.
def test_the_procfiles_processes_lose_nothing_and_post_nothing_twice():
    victims = run_chaos("procfile")["victims"]
    assert "children" in victims
    assert "parents" in victims


def test_serve_loses_nothing_and_posts_nothing_twice():
    run_chaos("serve")
