import json

import pytest
from msgspec.structs import replace

from bot.render.json_output import profile_json, summary_json
from tests.support import samples
from tests.support.on_github import ADDRESS

METRICS = ["correctness", "maintainability", "architecture", "performance", "ai_usage"]
FIRST, SECOND = samples.ref(1).sha, samples.ref(2).sha


def holds(actual, promised):
    """More keys are allowed, at any depth."""
    if isinstance(promised, dict):
        return all(holds(actual[key], value) for key, value in promised.items())
    if isinstance(promised, list):
        return len(actual) == len(promised) and all(map(holds, actual, promised))
    return actual == promised


def test_a_profile_keeps_the_public_keys():
    items = [
        {"kind": "feature", "title": "Add a streaming parser", "commits": [FIRST]},
        {"kind": "fix", "title": "Fix the crash on empty input", "commits": [SECOND]},
    ]
    figures = {"commits": 2, "features": 1, "bugs": 1}
    lines = {"lines_added": 1200, "lines_deleted": 34, "lines_excluded": 2290}
    promised = {
        "schema": 1,
        "person": {"name": "Mira Okafor", "login": "mira"},
        "summary": "Mira Okafor added a streaming parser and fixed the crash on empty input.",
        "warnings": [],
        "totals": {**figures, **lines, "coauthored": 1, "active_months": 1},
        "languages": [{"name": "Python", "lines": 1200}, {"name": "Shell", "lines": 34}],
        "skills": [{"name": "Flask", "evidence": [FIRST, SECOND]}],
        "repositories": [{"name": "lumen/engine", "timezone": "Asia/Kolkata"}],
        "network": {"closest": [{"person": {"name": "Jo Doe", "login": None}, "coauthored": 1}]},
        "months": [
            {"month": "2025-12", **figures, "summary": "Added a streaming parser.", "items": items}
        ],
        "quality": {
            "correctness": {"value": 91.7, "sample": 12, "state": "measured"},
            "maintainability": {"value": None, "sample": 0, "state": "being_measured"},
            "architecture": {"value": None, "sample": 3, "state": "not_enough_evidence"},
            "performance": {"value": 99.8, "sample": 500},
            "ai_usage": {"value": 0, "sample": 12, "tools": {"Copilot": 2}},
        },
    }
    assert holds(json.loads(profile_json(samples.profile(months=1))), promised)


def test_a_summary_keeps_the_public_keys():
    promised = {
        "schema": 1,
        "warnings": [],
        "period": {"since": "2025-12-01", "until": "2025-12-31"},
        "totals": {"commits": 8},
        "previous_totals": {"commits": 11},
        "contributors": [{"person": {"name": "Person Number000"}, "totals": {"commits": 6}}],
        "automation": [{"name": "dependabot[bot]", "commits": 2}],
        "fixes": [{"reverted": True, "reverted_by": samples.ref(5001).sha}],
    }
    assert holds(json.loads(summary_json(samples.summary(people=1))), promised)


def test_citations_stand_beside_the_prose():
    assert json.loads(profile_json(samples.profile()))["citations"] == [
        {"text": "added a streaming parser", "sha": FIRST, "url": f"{samples.ENGINE.url}/pull/1"},
        {
            "text": "fixed the crash on empty input",
            "sha": SECOND,
            "url": f"{samples.ENGINE.url}/commit/{SECOND}",
        },
    ]


@pytest.mark.parametrize("why", ["not_shown", "not_requested"])
def test_without_quality_the_five_keys_stay_and_say_why(why):
    written = profile_json(replace(samples.profile(), quality=None), why_no_quality=why)
    absent = {"value": None, "sample": 0, "state": why}
    assert json.loads(written)["quality"] == dict.fromkeys(METRICS, absent)


def test_no_field_holds_an_address_or_invalid_text():
    text = " ".join(samples.HOSTILE)
    for written in (profile_json(samples.profile(text)), summary_json(samples.summary(text))):
        assert not ADDRESS.search(written)
        assert "修复" in json.loads(written.encode())["summary"]
