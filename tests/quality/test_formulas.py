import pytest
from lizard_languages import get_reader_for

from bot.analysis.facts import FileChange
from bot.quality.metrics.focus import Focus, focus_of
from bot.quality.metrics.maintainability import (
    SOURCE_ENDINGS,
    difference,
    property_scores,
    volumes_of,
)
from bot.quality.metrics.marks import percentage
from bot.quality.metrics.regressions import HINTS, mends_a_regression

SMALL, LONG = (15, 5, 2), (16, 5, 2)


def scores(before, after):
    return property_scores([difference(volumes_of(before), volumes_of(after))])


def test_each_property_has_its_own_threshold():
    assert scores([], [SMALL]) == {"size": 1, "complexity": 1, "parameters": 1}
    assert scores([], [LONG]) == {"size": 0, "complexity": 1, "parameters": 1}
    assert scores([], [(15, 6, 2)]) == {"size": 1, "complexity": 0, "parameters": 1}
    assert scores([], [(15, 5, 3)]) == {"size": 1, "complexity": 1, "parameters": 0}


def test_removing_risky_code_is_good_and_removing_safe_code_is_bad():
    assert scores([LONG], []) == {"size": 1, "complexity": 0, "parameters": 0}
    assert scores([], [(10, 1, 0), (30, 1, 0)])["size"] == 0.25


def test_a_function_moved_between_files_has_no_score():
    gone = difference(volumes_of([LONG]), volumes_of([]))
    come = difference(volumes_of([]), volumes_of([LONG]))
    assert property_scores([gone, come]) == {}


def test_lizard_reads_every_ending_that_counts_as_source():
    assert [ending for ending in SOURCE_ENDINGS if not get_reader_for(f"a.{ending}")] == []


@pytest.mark.parametrize(
    ("lines", "focus"),
    [
        ({"src/billing/a.py": 5, "tests/test_a.py": 90, "docs/a.md": 40}, Focus(1, 1)),
        ({"src/billing/a.py": 30, "src/search/b.py": 10}, Focus(0.75, 2)),
        ({"app/billing/a.py": 10, "app/billing/tax/b.py": 10}, Focus(1, 1)),
        ({"app/billing/a.py": 10, "app/search/b.py": 5, "app/__init__.py": 5}, Focus(0.75, 2)),
        ({"src/net/a.c": 10, "include/net/a.h": 10}, Focus(1, 1)),
        (
            {"src/main/java/com/lumen/tax/A.java": 10, "src/main/java/com/lumen/web/B.java": 10},
            Focus(0.5, 2),
        ),
        ({"tests/test_a.py": 9, "README.md": 3}, None),
        ({"src/billing/logo.png": 0}, None),
    ],
)
def test_focus(lines, focus):
    assert focus_of(FileChange(path, added, 0) for path, added in lines.items()) == focus


@pytest.mark.parametrize(
    ("subject", "body", "mends"),
    [
        ("Fix performance regression in the parser", "", True),
        ("perf: 3x slowdown on wide tables", "", True),
        ("Cache the schema", "This fixes a regression in\nstartup time.", True),
        ("Revert the new index", "It caused a latency regression.", True),
        ("Fix the lookup that became slow", "", True),
        ("Fix a regression in the parser", "", False),
        ("Fix a memory leak regression", "", False),
        ("Speed up the parser", "It was slow.", False),
        ("Fix the performance regression test", "", False),
        ("Fix the parser", "Benchmarks show no performance regression.", False),
        ("Add bounds checks", "This causes a small slowdown.", False),
    ],
)
def test_fixes_of_performance_regressions(subject, body, mends):
    assert mends_a_regression(subject, body) is mends
    assert not mends or any(hint in subject + body for hint in HINTS)


def test_a_score_is_never_rounded_to_all_or_nothing():
    assert [percentage(points, 9000) for points in (0, 1, 8999, 9000)] == [0, 0.1, 99.9, 100]
    assert percentage(4, 4) is None
