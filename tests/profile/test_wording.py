import pytest

from bot.analysis.period import Period
from bot.profile.sanitize import public, shorten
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


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Ask Jo <jo.doe+x@mail.lumen.example>.", "Ask Jo <jo.doe+x@…>."),
        ("jo@lu\u200bmen.example", "jo@…"),
        ("请联系mira@lumen.example谢谢", "请联系mira@…谢谢"),
        ("Bump left-pad@1.2.3, checkout@v4.1 and logo@2x.png", None),
        ("Thank @jo.doe", None),
    ],
    ids=ascii,
)
def test_addresses_are_cut_and_their_lookalikes_are_not(text, shown):
    assert public(text) == (shown or text)


def test_long_text_ends_at_a_word_where_it_has_words():
    assert shorten("Add the reader, then the writer", 19) == "Add the reader…"
    assert shorten("修复张量维度", 4) == "修复张…"
