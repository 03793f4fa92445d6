import pytest

from bot.analysis.facts import FileChange
from bot.quality.focus import Focus, focus_of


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
