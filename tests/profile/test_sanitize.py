import pytest

from bot.profile.sanitize import public, shorten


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


def test_a_quoted_decorator_is_no_address():
    assert public('Support "@tides.catch"') == 'Support "@tides.catch"'
    assert public('"jo"@lumen.example') == '"jo"@…'
