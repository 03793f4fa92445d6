import pytest

from bot.quality.tracing.regressions import HINTS, fixes_a_regression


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
    assert fixes_a_regression(subject, body) is mends
    assert not mends or any(hint in subject + body for hint in HINTS)
