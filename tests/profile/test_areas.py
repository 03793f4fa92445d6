import pytest

from bot.analysis.facts import Kind
from tests.support.made_up import change, profile_of


@pytest.mark.parametrize(
    ("files", "area"),
    [
        (["backends/arm/passes/a.py", "backends/arm/b.py"], "backends/arm"),
        (["orchard/cli/run.py", *(f"tests/test_{n}.py" for n in range(5))], "orchard/cli"),
        (["src/main/java/com/acme/billing/Bill.java"], "acme/billing"),
        ([".github/workflows/ci.yml"], "CI"),
        (["README.md"], "Documentation"),
        (["a/x.py", "b/x.py", "c/x.py", "d/x.py"], None),
        (["main.py"], None),
    ],
)
def test_an_item_has_an_area(files, area):
    profile = profile_of(change("Add undo", Kind.FEATURE, files=files))
    assert profile.months[0].items[0].area == area
