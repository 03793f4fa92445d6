import time

from bot.cli import progress


def test_long_work_reports_on_standard_error_only(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0.01)
    said = ""
    with progress.shown_progress() as report:
        report("Counting lines", 1200, 13274)
        while "Counting lines: 1,200 of 13,274\n" not in said:
            time.sleep(0.01)
            out, err = capsys.readouterr()
            said += err
            assert out == ""
