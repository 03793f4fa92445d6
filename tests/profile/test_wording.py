import pytest

from bot.analysis.period import Period
from bot.profile.wording import count, percent, period_name, series


def test_counts_agree_with_their_nouns():
    said = [
        count(1, "commit"),
        count(1204, "commit"),
        count(0, "fix"),
        count(2, "person", "people"),
    ]
    assert series(said) == "1 commit, 1,204 commits, 0 fixes and 2 people"


def test_a_share_is_never_rounded_to_all_or_none():
    assert list(map(percent, (0, 0.2, 66.6, 99.8, 100))) == ["0%", "<1%", "67%", "99%", "100%"]


@pytest.mark.parametrize(
    ("since", "until", "name"),
    [
        (None, None, "all time"),
        ("2025-12", "2025-12", "December 2025"),
        ("2025", "2025", "January – December 2025"),
        ("2024-11", "2025-02", "November 2024 – February 2025"),
        ("2025-03-03", None, "since 3 March 2025"),
        (None, "2025-02", "until 28 February 2025"),
        ("2025-03-01", "2025-03-30", "1 March 2025 – 30 March 2025"),
    ],
)
def test_a_period_is_named_as_briefly_as_is_true(since, until, name):
    assert period_name(Period.parse(since, until)) == name
