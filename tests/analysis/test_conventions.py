from bot.analysis.conventions import Conventions
from bot.analysis.facts import Kind
from bot.analysis.period import Period
from bot.analysis.subjects import parse
from bot.indexing.clones import open_clone
from bot.indexing.stages import fill
from tests.support.repos import Repo

THINGS = ("blank lines", "the caret", "tab order")
HISTORY = [
    *(f"BF Keep {thing}" for thing in THINGS),
    *(f"[INFRA] Check {thing}" for thing in THINGS),
    *(f"HTTP Send {thing}" for thing in THINGS),
    *(f"Harbor Tide Engine - Draw {thing}" for thing in THINGS),
    *(f"Fix warning: {thing}" for thing in THINGS),
    "Add HTTP proxies",
]


def test_a_repositorys_own_tags_and_scopes_are_learned():
    learned = Conventions(HISTORY)
    assert learned.tags == {"BF": Kind.FIX, "INFRA": None}
    assert learned == Conventions([*reversed(HISTORY), *HISTORY])

    def read(subject):
        found = parse(subject, "", learned)
        return found.kind, found.scope, found.text

    assert read("BF add a lock") == (Kind.FIX, "", "add a lock")
    assert read("[INFRA] Cache wheels") == (None, "", "Cache wheels")
    assert read("Harbor Tide Engine - Add waves") == (None, "Harbor Tide Engine", "Add waves")
    assert read("HTTP Send cookies") == (None, "", "HTTP Send cookies")
    assert read("Fix warning: shadowing") == (None, "", "Fix warning: shadowing")
    assert parse("BF Add a lock").text == "BF Add a lock"


def test_what_is_learned_depends_on_neither_the_period_nor_the_order_of_syncing(tmp_path):
    repo = Repo(tmp_path / "orchard")
    settings = {".github/byline.yml": "areas:\n  Locking: store/\n"}
    repo.commit("BF Add a lock", {"store/a.py": "a\n", **settings}, date="2025-01-10")

    def january(data):
        history, git = open_clone(str(repo.path), tmp_path / data)
        period = Period.of_month("2025-01")
        fill(history, git, period=period)
        (change,) = history.changes(period=period)
        return change

    assert january("early").kind is not Kind.FIX
    for thing in THINGS:
        repo.commit(f"BF Keep {thing}", {"b.py": thing}, date="2025-06-10")
    assert january("early") == january("late")
    assert january("late").kind is Kind.FIX
    assert january("late").conventions.area_of("store/a.py") == "Locking"
