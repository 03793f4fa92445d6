import pytest

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.classify import classify

CODE = [FileChange("src/map.py", 40, 4)]


@pytest.mark.parametrize(
    ("subject", "files", "kind"),
    [
        ("feat: add a zoom flag", [FileChange("examples/tides/run.py", 12, 2)], Kind.CHORE),
        ("feat: add a zoom check", [FileChange("tests/test_map.py", 30, 0)], Kind.TEST),
        ("feat: add a nightly job", [FileChange(".github/workflows/a.yml", 30, 0)], Kind.BUILD),
        ("feat(docs): add a search box", CODE, Kind.DOCS),
        ("ENH Refactor the tide layer", CODE, Kind.REFACTOR),
        ("feat: tide layer refactoring", CODE, Kind.REFACTOR),
        ("feat: optimize tile loading", CODE, Kind.PERFORMANCE),
        ("ENH Add an example to zoom_in", CODE, Kind.DOCS),
        ("feat: deprecate the old tiles", CODE, Kind.CHORE),
        ("Create the tiles folder", [FileChange("src/map.py", 400, 398)], Kind.REFACTOR),
        ("Add _clamp_zoom", CODE, Kind.REFACTOR),
        ("Add a zoom helper", CODE, Kind.REFACTOR),
        ("Add type annotations to the map", CODE, Kind.REFACTOR),
    ],
)
def test_what_gives_users_nothing_new_is_other_work(subject, files, kind):
    assert classify(subject, "", files) is kind


@pytest.mark.parametrize(
    ("subject", "files"),
    [
        ("feat: add a tides recipe", [FileChange("examples/tides/run.py", 120, 0, "A")]),
        ("feat: add zoom", [FileChange("src/main/java/com/example/Map.java", 20, 2)]),
        ("feat: add a zoom chart", [FileChange("tides.ipynb", 20, 2)]),
        ("feat: refactor tiles and add zoom", CODE),
        ("feat: add a zoom helper", CODE),
        ("Add a zoom helper", [*CODE, FileChange("docs/api.md", 9, 0)]),
        ("feat: convert tiles to vectors", CODE),
    ],
)
def test_what_may_be_new_to_users_stays_a_feature(subject, files):
    assert classify(subject, "", files) is Kind.FEATURE
