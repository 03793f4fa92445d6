import pytest

from bot.analysis.holding import Releases
from bot.analysis.releases import Release, Version, in_order, parse_tag


@pytest.mark.parametrize(
    ("tag", "series", "numbers", "is_prerelease"),
    [
        ("v1.2", "", (1, 2), False),
        ("0.10.0", "", (0, 10, 0), False),
        ("20250301", "", (20250301,), False),
        ("pkg/v20250301", "pkg", (20250301,), False),
        ("v3", "", (3,), False),
        ("v.0.7.1", "", (0, 7, 1), False),
        ("release-2025-03-01", "", (2025, 3, 1), False),
        ("releases/v2.0", "", (2, 0), False),
        ("REL_16_1", "", (16, 1), False),
        ("5.1.0.Final", "", (5, 1, 0), False),
        ("v0.2.1.post1", "", (0, 2, 1), False),
        ("3.3a", "", (3, 3), False),
        ("v1.2.0+build.7", "", (1, 2, 0), False),
        ("orchard-1.2", "orchard", (1, 2), False),
        ("orchard1.21.0", "orchard", (1, 21, 0), False),
        ("orchard-core-v1.2", "orchard-core", (1, 2), False),
        ("http2-0.3.1", "http2", (0, 3, 1), False),
        ("pkg/v1.2", "pkg", (1, 2), False),
        ("v/0.23.1", "", (0, 23, 1), False),
        ("@acme/cli@2.1.0", "@acme/cli", (2, 1, 0), False),
        ("v1.0.0-rc.1", "", (1, 0, 0), True),
        ("v1.0.0-rc1", "", (1, 0, 0), True),
        ("1.0b2", "", (1, 0), True),
        ("v2.0.0-1", "", (2, 0, 0), True),
        ("2.0.0-0", "", (2, 0, 0), True),
        ("2.0.0-1", "", (2, 0, 0), False),
        ("v11.2.1-beta-19", "", (11, 2, 1), True),
        ("pkg/v2.0.0-alpha", "pkg", (2, 0, 0), True),
    ],
)
def test_a_release_tag_gives_its_series_and_version(tag, series, numbers, is_prerelease):
    assert parse_tag(tag) == Version(series, numbers, is_prerelease)


@pytest.mark.parametrize(
    "tag",
    [
        *("nightly", "latest", "main", "1234", "aarch64", "qdq-04-02-2025", "run-2025-03-01"),
        "failed-v6.0.0",
        *("nightly-v0.6.9-20260427", "nightly-1.2", "ciflow/trunk/21407", "ci/1.2", "backup/v1.2"),
        *("v1.2.0.dev1", "v1.2-SNAPSHOT", "v1.0.0-rc1-test", "v1.2-20250301", "v1.2.3-canary.4"),
        *("v1.2<b>", "v" + "1." * 100 + "1", ""),
    ],
)
def test_other_tags_name_no_release(tag):
    assert parse_tag(tag) is None


def test_two_spellings_of_a_tag_on_one_commit_are_one_release():
    tags = {"1.0": "a", "v1.0": "a", "1.1": "b", "v1.1": "b", "v1.2": "b"}
    found = [Release(tag, sha, sha, ord(sha), ord(sha), False) for tag, sha in tags.items()]
    assert [each.tag for each in Releases(in_order(found)).within(None, None)] == [
        "1.0",
        "1.1",
        "v1.2",
    ]


def test_a_tag_that_was_made_long_after_a_newer_release_is_dated_by_its_commit():
    day = 86_400
    committed_and_tagged = {
        "1.0": (1, 200),
        "1.1": (100, 110),
        "1.2": (105, 105),
        "1.3": (150, 300),
    }
    found = [
        Release(tag, tag, tag, committed * day, tagged * day, False)
        for tag, (committed, tagged) in committed_and_tagged.items()
    ]
    dated = {each.tag: each.time // day for each in Releases(in_order(found)).within(None, None)}
    assert dated == {"1.0": 1, "1.1": 110, "1.2": 105, "1.3": 300}


def test_an_old_line_s_number_on_a_newer_release_s_commit_is_left_out():
    tags = {"v4.11.0": "a", "v3.25.0": "b", "v4.12.0": "b"}
    found = [Release(tag, sha, sha, ord(sha), ord(sha), False) for tag, sha in tags.items()]
    assert [each.tag for each in in_order(found)] == ["v4.11.0", "v4.12.0"]


def test_a_version_that_was_tagged_twice_on_two_commits_is_one_release():
    tags = {"3.3.4": "a", "v3.3.4": "b", "v3.4.0": "c"}
    found = [Release(tag, sha, sha, ord(sha), ord(sha), False) for tag, sha in tags.items()]
    listed = Releases(in_order(found)).within(None, None)
    assert [each.tag for each in listed] == ["3.3.4", "v3.4.0"]
