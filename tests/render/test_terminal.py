import io
import re

import pytest
from rich.cells import cell_len

from bot.render.terminal.profile import profile_text
from bot.render.terminal.summary import summary_text
from tests.support import samples

STYLE = re.compile(r"\x1b\[[0-9;]*m")
LINK = re.compile(r"\x1b\]8;[^;]*;([^\x1b]*)\x1b\\")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def colour_terminal(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "80")


def visible(text):
    return LINK.sub("", STYLE.sub("", text))


def both(stream, text=None, **sizes):
    return profile_text(samples.profile(text, **sizes), stream) + summary_text(
        samples.summary(text), stream
    )


def test_a_pipe_gets_the_same_words_without_escapes():
    piped, coloured = both(io.StringIO()), both(Terminal())
    assert "\x1b" not in piped
    assert "\x1b[32m" in coloured
    assert f"{samples.ENGINE.url}/pull/1" in LINK.findall(coloured)
    assert visible(coloured) == piped == both(None)


def test_no_color_is_honoured(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert not re.search(r"\x1b\[(\d+;)*3\d", both(Terminal()))


def test_a_profile_says_what_the_work_was():
    text = " ".join(profile_text(samples.profile()).split())
    assert "Mira Okafor added a streaming parser (#1) and fixed" in text
    assert "Lines 1,234 (1,200 added, 34 deleted) Excluded 2,290 (lock file)" in text
    assert "• Tide tables #7000 · 2 fixes · Nov – Dec 2025 · released in v1.2" in text
    assert "· fix Fix the crash on empty input #2" in text
    assert "Maintainability: being measured" in text
    assert "Architecture (focus): not enough evidence" in text
    assert text.endswith("Dates are in Asia/Kolkata.")
    assert "--format" not in text


@pytest.mark.parametrize("columns", [30, 44, 80])
@pytest.mark.parametrize(
    "text", [None, "修复张量维度处理中的错误" * 6, "x" * 150], ids=["", "cjk", "x"]
)
def test_no_line_is_wider_than_the_terminal(monkeypatch, columns, text):
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = visible(both(Terminal(), text, months=16)).splitlines()
    assert max(map(cell_len, lines)) == columns


def test_users_text_cannot_style_or_steer_the_terminal():
    for text in samples.HOSTILE:
        written = both(Terminal(), text)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\udce4]", visible(written))
        assert all(url.startswith(samples.ENGINE.url) for url in LINK.findall(written) if url)
    assert "[bold red]x[/] :smile:" in both(Terminal(), "[bold red]x[/] :smile:")


def test_a_thousand_commits_stay_short_and_say_where_the_rest_is():
    text = profile_text(samples.profile(months=40, items=25))
    assert len(text.splitlines()) < 120
    assert "1,000 over 40 active months" in text
    assert "34 earlier months, with 850 commits. See them with --until 2025-06." in text
    assert "--format md or html lists all of the work." in text


def test_a_period_without_work_has_no_empty_sections():
    text = profile_text(samples.profile(months=0))
    assert text.startswith("Mira Okafor") and "─" not in text
