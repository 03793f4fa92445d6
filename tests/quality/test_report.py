from bot.quality.measure import measure, measure_commits
from bot.quality.report import commit_measures
from bot.reports.quality import load_quality
from bot.reports.scope import Scope
from tests.quality.shop import MODULES, module, path
from tests.support.repos import ANN, JO

TANGLE = "def route(a, b, c):\n" + "".join(f"    if a == {n}:\n        b += c\n" for n in range(9))
SLOWDOWN = "fix: performance regression in the rules"


def test_one_small_commit_earns_no_score(shop):
    shop.fix("prices", "2025-02-01")
    shop.carry_on()
    *scores, ai_usage = shop.quality("Jo Doe").metrics.values()
    assert {(metric.value, metric.state) for metric in scores} == {(None, "not_enough_evidence")}
    assert (ai_usage.value, ai_usage.sample) == (0, 1)


def test_without_a_score_no_change_is_held_up_as_weak(shop):
    files = {"src/routes/a.py": TANGLE, "src/tolls/a.py": TANGLE}
    shop.commit("feat: route", files, author=JO, date="2025-02-01")
    quality = shop.quality("Jo Doe")
    for metric in (quality.maintainability, quality.architecture):
        assert (metric.sample, metric.evidence) == (1, ())


def test_a_tangled_function_lowers_maintainability_and_removing_it_helps(shop):
    assert shop.quality().maintainability.value == 100
    tangled = shop.commit("feat: route", {"src/routes/a.py": TANGLE}, date="2025-02-01")
    metric = shop.quality().maintainability
    assert (metric.value, metric.sample) == (85.7, 7)
    assert [entry.ref.sha for entry in metric.evidence] == [tangled]
    shop.commit("refactor: simplify", {"src/routes/a.py": module("routes")}, date="2025-02-02")
    assert shop.quality().maintainability.value == 87.5


def test_only_the_latest_source_changes_count(shop, monkeypatch):
    monkeypatch.setattr("bot.quality.findings.LATEST_CHANGES", 5)
    shop.commit("docs: explain", {"README.md": "Hello\n"}, date="2025-02-01")
    commits = shop.quality().maintainability.commits
    assert [ref.sha for ref in commits] == [shop.added[name] for name in MODULES[:0:-1]]


def test_huge_and_unparsable_files_are_counted_as_skipped(shop):
    files = {
        "src/routes/huge.py": TANGLE * 3000,
        "src/routes/damaged.py": TANGLE * 50 + "\0 = 1\n",
        "src/routes/a.py": module("routes"),
    }
    shop.commit("feat: route", files, date="2025-02-01")
    metric = shop.quality().maintainability
    assert (metric.value, metric.sample, metric.skipped) == (100, 7, 2)
    assert "2 files skipped" in metric.basis


def test_scatter_lowers_focus_but_tests_and_docs_do_not(shop):
    files = {path("stock"): module("stock", 2), "tests/test_stock.py": TANGLE, "docs/a.md": TANGLE}
    shop.commit("feat: reserve stock", files, date="2025-02-01")
    assert shop.quality().architecture.value == 100
    files = {path(name): module(name, 3) for name in MODULES[:4]}
    scattered = shop.commit("feat: raise limits", files, date="2025-02-02")
    metric = shop.quality().architecture
    assert (metric.value, metric.sample) == (90.6, 8)
    assert "focus" in metric.label
    assert [entry.ref.sha for entry in metric.evidence] == [scattered]


def test_performance_needs_enough_regression_fixes_and_has_no_time_limit(shop):
    faster = "perf: index the search\n\nLatency went from 40 ms to 12 ms."
    own_work = shop.fix(
        "search", "2025-01-20", author="Mira Okafor <mira@lumen.example>", message=faster
    )
    for limit in range(2, 6):
        shop.fix("prices", f"2025-09-0{limit}", limit, message=SLOWDOWN)
    metric = shop.quality().performance
    assert (metric.value, metric.state) == (None, "not_enough_evidence")
    assert [(entry.ref.sha, entry.note) for entry in metric.evidence] == [
        (own_work, "“index the search”: Latency went from 40 ms to 12 ms.")
    ]
    shop.fix("prices", "2025-09-06", 6, message=SLOWDOWN)
    assert shop.quality().performance.value == 85.7
    shop.fix("stock", "2025-09-07", message=SLOWDOWN)
    shop.fix("taxes", "2025-09-08")
    metric = shop.quality().performance
    assert (metric.value, metric.sample) == (71.4, 7)
    blamed = [entry.ref.sha for entry in metric.evidence if entry.related]
    assert blamed == [shop.added["stock"], shop.added["prices"]]


def test_ai_usage_counts_tools_and_keeps_review_suggestions_apart(shop):
    shop.commit("feat: a\n\nAuthored with Claude Code and Codex.", date="2025-02-01")
    shop.commit("feat: b\n\nCo-authored-by: Claude <noreply@anthropic.com>", date="2025-02-02")
    review = "Co-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>"
    shop.commit(f"feat: c\n\n{review}", date="2025-02-03")
    shop.commit("docs: update CLAUDE.md", {"CLAUDE.md": "Be brief.\n"}, date="2025-02-04")
    quality = shop.quality()
    assert (quality.ai_usage.value, quality.ai_usage.sample) == (20, 10)
    assert "lower bound" in quality.ai_usage.label
    assert quality.ai_tools == (("Claude", 2), ("Codex", 1))
    assert quality.review_suggestions == (("Copilot", 1),)


def test_the_repositorys_figure_is_from_everyone_but_automation(shop):
    shop.commit("feat: route", {"src/routes/a.py": TANGLE}, author=JO, date="2025-02-01")
    bot = "renovate[bot] <29139614+renovate[bot]@users.noreply.github.com>"
    shop.commit("feat: route", {"src/routes/b.py": TANGLE}, author=bot, date="2025-02-02")
    shop.quality()
    history, git = shop.open()
    sources = [(history, history.people.find("Mira Okafor"))]
    early = load_quality(Scope.of_person(sources), with_baseline=True)
    assert (early.maintainability.value, early.maintainability.repository_value) == (100, None)
    assert early.is_pending
    measure(history, git, None)
    quality = load_quality(Scope.of_person(sources), with_baseline=True)
    metric = quality.maintainability
    assert (metric.value, metric.repository_value, metric.repository_sample) == (100, 85.7, 7)
    assert not quality.is_pending


def test_a_commit_that_two_repositories_share_counts_once(shop):
    shop.carry_on()
    alone = shop.quality()
    history, _ = shop.open()
    source = (history, history.people.find("Mira Okafor"))
    assert load_quality(Scope.of_person([source, source])) == alone


def test_each_commit_has_its_measures(shop):
    old_bug = shop.fix("prices", "2025-12-01")
    tangled = shop.commit("feat: route", {"src/routes/a.py": TANGLE}, author=JO, date="2025-12-02")
    fixed = {"src/routes/a.py": TANGLE.replace("== 3", "== 30")}
    of_hidden = shop.commit("fix: route", fixed, author=ANN, date="2025-12-03")

    def measures():
        history, git = shop.open()
        measure_commits(history, git, [change.sha for change in history.changes()])
        return commit_measures(history, history.changes())

    found = measures()
    assert found[old_bug]["corrects"] == shop.added["prices"]
    assert found[of_hidden]["corrects"] == tangled
    assert found[tangled] == {
        "corrects": None,
        "fixes_slowdown": False,
        "maintainability": 0,
        "maintainability_size": 0,
        "maintainability_complexity": 0,
        "maintainability_parameters": 0,
        "files_skipped": 0,
        "focus": 100,
        "components": 1,
    }
    shop.commit("chore: hide", {".github/byline.yml": "hidden: [jo@lumen.example]\n"}, author=ANN)
    assert measures()[of_hidden]["corrects"] is None
