import re

import pytest
from msgspec.structs import replace

from bot.analysis.changes import Repository
from bot.render.markdown import fit
from bot.render.markdown.profile import profile_comment, profile_document
from bot.render.markdown.stamp import stamped, unstamped
from bot.render.markdown.summary import summary_comment, summary_document
from tests.support import samples
from tests.support.on_github import ADDRESS, Rendered

OUTPUTS = {
    "comment": lambda text: profile_comment(samples.profile(text)),
    "compact": lambda text: profile_comment(samples.profile(text), compact=True),
    "document": lambda text: profile_document(samples.profile(text)),
    "summary": lambda text: summary_comment(samples.summary(text)),
    "summary document": lambda text: summary_document(samples.summary(text)),
}


def unfolded(markdown):
    return Rendered(re.sub("<details>.*?</details>", "", markdown, flags=re.DOTALL)).text


@pytest.mark.parametrize("output", OUTPUTS)
def test_users_text_in_every_field_changes_nothing_but_the_words(output):
    usual = Rendered(OUTPUTS[output]("Plain words"))
    for text in samples.HOSTILE:
        markdown = OUTPUTS[output](text)
        shown = Rendered(markdown)
        assert (shown.structure, shown.links) == (usual.structure, usual.links), text
        assert shown.live == []
        assert "<!--" not in markdown
        assert not ADDRESS.search(markdown)
        assert unstamped(markdown) == markdown.strip()


@pytest.mark.parametrize("output", OUTPUTS)
def test_links_to_pull_requests_leave_no_backlink(output):
    pulls = [url for url in Rendered(OUTPUTS[output](None)).links if "/pull/" in url]
    assert pulls
    assert all(url.startswith("https://redirect.github.com/lumen/engine/pull/") for url in pulls)


def test_another_host_has_no_redirect_so_commits_are_linked():
    enterprise = Repository("lumen/engine", "https://git.lumen.example/lumen/engine")
    links = Rendered(profile_comment(samples.profile(repository=enterprise))).links
    assert f"{enterprise.url}/commit/{samples.ref(1).sha}" in links
    assert not any("/pull/" in url for url in links)


def test_a_clone_without_a_web_page_still_cites():
    shown = Rendered(profile_document(samples.profile(repository=Repository("lumen/engine"))))
    assert (shown.links, shown.live) == ([], [])
    short = samples.ref(2).sha[:7]
    assert f"streaming parser (#1) and fixed the crash on empty input ({short})." in shown.text


def test_a_profile_is_a_few_lines_with_the_rest_folded():
    comment = profile_comment(samples.profile(months=30, items=8))
    glance = unfolded(comment)
    assert len([line for line in glance.splitlines() if line]) <= 6 + 2  # and its one highlight
    assert "240 commits" in glance
    assert "1,234 lines (2,290 more excluded)" in glance
    assert "Mira Okafor added a streaming parser and fixed the crash on empty input." in glance
    assert "Asia/Kolkata" in glance
    assert re.findall("<summary><b>(.*?)</b>", comment) == [
        *("Statistics and activity", "Work history", "Skills"),
        *("Quality", "Network", "Repositories"),
    ]
    assert "6 earlier months, with 48 commits" in comment


def test_a_compact_profile_tells_of_the_latest_month():
    comment = profile_comment(samples.profile(months=30, items=8), compact=True)
    assert "December 2025: Added a streaming parser." in unfolded(comment)
    assert "Work history" not in comment


def test_a_document_leaves_nothing_out():
    document = profile_document(samples.profile(months=40, items=20))
    assert document.count("Fix the crash on empty input") == 40 * 19
    assert "<details>" not in document


def test_quality_says_what_it_does_not_know():
    text = " ".join(Rendered(profile_comment(samples.profile())).text.split())
    assert "Correctness: 92% (sample of 12; the repository: 88%, sample of 50) 11 of" in text
    assert "Maintainability: being measured" in text
    assert "Architecture (focus): not enough evidence" in text
    assert "2 skipped" in text
    assert "Performance: 99%" in text


def test_quality_is_offered_only_where_it_is_asked_to_be_and_not_shown():
    shown = samples.profile()
    hidden = replace(shown, quality=None)
    assert profile_comment(hidden, offer_quality=True).count("`/profile quality`") == 1
    assert "quality" not in profile_comment(hidden).lower()
    assert "/profile quality" not in profile_comment(shown, offer_quality=True)


def test_model_written_prose_is_marked_outside_the_folds():
    profile = replace(samples.profile(), narrated_by="tiny-1")
    summary = replace(samples.summary(), narrated_by="tiny-1")
    comments = (profile_comment(profile), profile_comment(profile, compact=True))
    for comment in (*comments, summary_comment(summary)):
        assert "written by a language model (tiny-1)" in unfolded(comment)
    assert "language model" not in profile_comment(samples.profile())


def test_a_summary_has_what_a_newsletter_needs():
    text = " ".join(Rendered(summary_comment(samples.summary())).text.split())
    assert text.startswith("lumen/engine: December 2025 8 commits · 3 contributors · 6 features")
    assert "Person Number000 (2 commits, 2 features; first contribution): Added the" in text
    assert "area1 Add the streaming reader for format 1 (#2) by Person Number001" in text
    assert "Fix the crash (#5000) by Mira Okafor · reverted in #5001" in text
    assert "Written earlier, landed now · 1 item Add an old thing" in text
    assert "Pull requests reviewed: Person Number001 (1)" in text
    assert "Dec 2025 Nov 2025 Change Commits 8 11 −3" in text
    assert "Automation: dependabot[bot] (2 commits)" in text


def test_only_subscribers_are_mentioned_and_each_once():
    comment = summary_comment(samples.summary("@ann"), subscribers=["Jo", "jo", "org/team", "kit"])
    assert Rendered(comment).live == ["@j", "@k"]


def test_a_month_of_a_thousand_pull_requests_by_three_hundred_people_fits():
    comment = summary_comment(samples.summary(people=300, pulls=1000, areas=25))
    text = Rendered(comment).text
    assert len(comment) < 65_536 - 1000
    assert "1,002 commits · 300 contributors · 1,000 features" in text
    assert all(f"Person Number{number:03} (" in text for number in range(300))
    listed = len(re.findall(r"format \d+ \(#\d+\)", text))
    left_out = re.findall(r"(\d+) more items, not shown|Not shown here: (\d+) items", text)
    assert listed + sum(int(one or other) for one, other in left_out) == 1000


@pytest.mark.parametrize("text", ["<" * 5000, "𝕏" * 5000], ids=["escaped", "wide"])
def test_a_comment_fits_whatever_it_is_made_from(text):
    subscribers = [f"{number:039}" for number in range(2000)]
    comments = (
        profile_comment(samples.profile(text, months=14, items=6)),
        summary_comment(samples.summary(text, people=20, pulls=40), subscribers=subscribers),
    )
    for comment in comments:
        assert len(stamped(comment, 0).encode("utf-16-le")) // 2 < 65_536 - 1000
        assert Rendered(comment).tags["details"] >= 3


@pytest.mark.parametrize("limit", [9000, 5000, 3000, 1800])
def test_however_little_room_is_left_the_totals_stand_and_the_gaps_are_named(monkeypatch, limit):
    monkeypatch.setattr(fit, "COMMENT_LIMIT", limit)
    profile = profile_comment(samples.profile(months=20, items=10))
    summary = summary_comment(samples.summary(people=40, pulls=200, areas=10))
    assert max(len(profile), len(summary)) <= limit
    assert "200 commits" in Rendered(profile).text
    assert "202 commits · 40 contributors" in Rendered(summary).text
    assert "Not shown here" in profile
    assert "Not shown here" in summary


def test_the_time_of_the_last_update_is_no_difference():
    body = profile_comment(samples.profile())
    posted = stamped(body, 1_766_640_000)
    assert Rendered(posted).text.endswith("Last updated 25 December 2025, 05:20 UTC.\n")
    assert unstamped(posted.replace("\n", "\r\n")) == unstamped(stamped(body, 0)) == unstamped(body)
    assert stamped(posted, 0).count("Last updated") == 1
    assert unstamped(posted) != unstamped(profile_comment(samples.profile(items=3)))


def test_a_period_without_work_says_so():
    empty = replace(samples.profile(months=0), totals=samples.Totals(), overview=())
    assert "No work in this period" in profile_comment(empty)
    assert "<details>" not in profile_comment(empty)
    assert "No work in this period" in profile_comment(empty, compact=True)
