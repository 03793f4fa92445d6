import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.profile.sanitize import public
from bot.profile.spans import Span
from bot.render.links import Links
from bot.render.markdown import blocks
from bot.render.markdown.escape import code_block, escape
from bot.render.markdown.fit import EVERYTHING
from tests.support.on_github import ADDRESS, Rendered
from tests.support.samples import ENGINE, HOSTILE, ref

PIECES = [
    *"`*_~[]()<>!#@&|\\:;.$-+=/'\" \n\t1aé中\u200b\u202e\x00\x1b",
    *("``", "```", "<!--", "-->", "</details>", "&amp;", "&#64;", "GH-", "www.", "https://"),
    *("mailto:", "jo", "lumen.example", "[^1]", "[ ] ", "[!NOTE]", "1. ", "    ", "---"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

PLACES = [
    "{}",
    "- {}\n- {}",
    "> {}",
    "#### {}",
    "| a | b |\n|--|--|\n| {} | {} |",
    "[{}](https://github.com/lumen)",
    "- **{}** (1 commit): “{}”",
]
# Dropping the backticks made an address of these.
FINDINGS = ["a`@www.`www.", "jo@`lumen.example`", "`jo@lumen`.example"]


def letters(text):
    return "".join(text.replace("`", "").split())


def assert_stays_text(text):
    escaped = escape(text)
    assert "<" not in escaped
    if not escaped:
        return
    for place in PLACES:
        shown, usual = (Rendered(place.replace("{}", words)) for words in (escaped, "WORD"))
        assert (shown.live, shown.comments, shown.links) == ([], [], usual.links)
        assert shown.structure == usual.structure
        assert letters(shown.text) == letters(usual.text.replace("WORD", public(text)))
        assert not ADDRESS.search(shown.text)


def assert_spans_stay_text(pieces):
    prose = tuple(Span(text, ref(n) if n % 3 == 1 else None, True) for n, text in enumerate(pieces))
    for links in (Links.to(ENGINE), Links.to()):
        shown = Rendered(blocks.prose(prose, links, EVERYTHING))
        assert (shown.live, shown.comments) == ([], [])
        assert set(shown.structure) <= {"p", "a"}
        assert set(shown.links) <= {links.quiet_url(span.ref) for span in prose if span.ref}


@pytest.mark.parametrize("text", HOSTILE + FINDINGS, ids=ascii)
def test_known_tricks_stay_text(text):
    assert_stays_text(text)


@seeded
@given(texts)
def test_any_text_stays_text(text):
    assert_stays_text(text)


@seeded
@given(st.lists(texts, max_size=5))
def test_nothing_forms_where_spans_meet(pieces):
    assert_spans_stay_text(pieces)


def test_a_reference_cannot_be_split_over_two_spans():
    assert_spans_stay_text(["GH-", "1. "])


@seeded
@given(texts)
def test_a_code_block_holds_any_text(text):
    markdown = code_block(text)
    shown = Rendered(f"{markdown}\n\n**after**")
    assert "<!--" not in markdown
    assert (shown.live, shown.links, shown.tags["strong"]) == ([], [], 1)
    assert not ADDRESS.search(shown.text)


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Use max_len in C# and R&D (again), 2 > 1", "Use max_len in C# and R&D (again), 2 > 1"),
        ("Thank @ann, and close (#12).", "Thank `@ann`, and close (`#12`)."),
        ("Follow-up to #12: retry", "Follow-up to `#12`: retry"),
        ("Rename `load` in __init__.py", "Rename `load` in \\_\\_init\\_\\_.py"),
        ("Bump left-pad@1.2.3", "Bump `left-pad@1.2.3`"),
        ("Ask jo@lumen.example", "Ask `jo@`…"),
    ],
)
def test_only_what_github_would_act_on_becomes_code(text, markdown):
    assert escape(text) == markdown


def test_the_check_itself_sees_what_unescaped_text_does():
    shown = Rendered(
        "\\@ann &#35;12 ![x](https://example.com/x.png) <!-- marker --> www.example.com"
    )
    assert shown.live[:2] == ["@a", "#1"]
    assert (shown.tags["img"], shown.comments) == (1, [" marker "])
    assert shown.links == ["http://www.example.com"]
