from bot.analysis.period import shift_month
from bot.profile.model import Month, Totals
from bot.render.activity import chart


def months(commits):
    return [Month(month, Totals(number)) for month, number in commits.items()]


def test_short_pauses_are_drawn_and_the_smallest_month_shows():
    assert chart(months({"2025-03": 1, "2025-01": 400}), 24) == [
        "Jan 2025  400 ██████████",
        "Feb 2025    0",
        "Mar 2025    1 ▏",
    ]


def test_a_wrong_clock_does_not_stretch_the_chart_over_a_century():
    assert chart(months({"2099-01": 1, "2025-03": 2, "1970-01": 1}), 40) == [
        "Jan 1970  1 ██",
        "   ⋮      none for 55 years",
        "Mar 2025  2 ████",
        "   ⋮      none for 73 years",
        "Jan 2099  1 ██",
    ]


def test_a_long_history_takes_a_row_for_each_year_with_work():
    commits = {shift_month("2024-01", step): step + 1 for step in range(16)} | {"1970-01": 1}
    assert chart(months(commits), 40) == [
        "     J F M A M J J A S O N D",
        "1970 ▁ · · · · · · · · · · ·  1",
        "2024 ▁ ▁ ▂ ▂ ▃ ▃ ▄ ▄ ▅ ▅ ▆ ▆ 78",
        "2025 ▇ ▇ █ █ · · · · · · · · 58",
        "     █ = 16 commits",
    ]


def test_a_commit_in_each_of_a_thousand_years_is_still_a_short_chart():
    lines = chart(months({f"{year}-01": 1 for year in range(2000, 3000)}), 40)
    assert len(lines) < 25
    assert "980 commits earlier" in lines[1]
