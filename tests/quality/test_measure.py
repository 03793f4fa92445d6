from collections import Counter

from sqlalchemy import event, select

from bot.git.objects import Git
from bot.indexing.stages import fill, is_filled
from bot.quality.functions.parsers import Parsers
from bot.quality.measure import measure
from bot.reports.quality import load_quality
from bot.reports.scope import Scope
from bot.store import histories
from bot.store.tables.quality import quality_measures
from tests.quality.shop import module, path
from tests.support.repos import ANN, JO


def stored(db):
    with db.read() as connection:
        return set(connection.scalars(select(quality_measures.c.subject)))


def spy(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)

    def recorded(self, *args, **options):
        calls.append(args)
        return real(self, *args, **options)

    monkeypatch.setattr(owner, name, recorded)
    return calls


def test_unmeasured_work_reads_as_being_measured_and_resumes_after_a_stop(shop, any_db):
    shop.fix("prices", "2025-02-01")
    shop.carry_on()
    history, git = shop.open(any_db)
    mira = history.people.find("Mira Okafor")
    fill(history, git, person=mira)
    early = load_quality(Scope.of_person([(history, mira)]))
    assert (early.correctness.state, early.correctness.value) == ("being_measured", None)
    assert early.maintainability.state == "being_measured"
    assert early.architecture.value == 100

    assert not measure(history, git, mira, should_stop=lambda: bool(stored(any_db)))
    assert load_quality(Scope.of_person([(history, mira)])).is_pending
    assert measure(history, git, mira) and measure(history, git, None)
    metric = load_quality(Scope.of_person([(history, mira)]), with_baseline=True).correctness
    assert (metric.value, metric.repository_value) == (83.3, 85.7)
    with any_db.write() as connection:
        histories.forget(connection, 1)
    assert stored(any_db) == set()


def test_only_their_own_files_are_traced_and_nothing_is_measured_twice(shop, monkeypatch):
    shop.commit("feat: add carts", {path("carts"): module("carts")}, author=ANN, date="2025-02-01")
    shop.fix("carts", "2025-02-02")
    shop.fix("prices", "2025-02-03")
    shop.carry_on()
    runs, parses = spy(monkeypatch, Git, "run"), spy(monkeypatch, Parsers, "volumes")
    history, git = shop.open()
    measure(history, git, history.people.find("Mira Okafor"))
    assert [args[-1] for args in runs if args[0] == "blame"] == [path("prices")]
    assert not is_filled(history)

    runs.clear()
    measure(history, git, history.people.find("Mira Okafor"))
    assert runs == []
    measure(history, git, None)
    assert set(Counter(parses).values()) == {1}
    assert [args[-1] for args in runs if args[0] == "blame"] == [path("carts")]


def test_a_force_push_gives_what_a_fresh_start_would(shop):
    lost = shop.fix("prices", "2025-02-01")
    shop.carry_on()
    assert shop.quality().correctness.value == 83.3
    shop.git("reset", "-q", "--hard", f"{lost}^")
    shop.fix("stock", "2025-02-02")
    shop.fix("taxes", "2025-02-03")
    shop.carry_on()
    quality = shop.quality()
    assert quality.correctness.value == 66.7
    assert quality == shop.fresh_quality()
    assert lost not in stored(shop.db)


def test_changed_settings_give_what_a_fresh_start_would(shop):
    renamed = module("prices").replace("relevant", "matching")
    sweep = shop.commit(
        "refactor: rename", {path("prices"): renamed}, author=ANN, date="2025-02-01"
    )
    fixed = {path("prices"): renamed.replace("> 1", "> 2")}
    shop.commit("fix: correct a boundary", fixed, author=JO, date="2025-02-02")
    settings = {".github/byline.yml": "exclude: [src/stock/]\n"}
    shop.commit("chore: settings", settings, author=ANN, date="2025-07-01")
    quality = shop.quality()
    assert (quality.correctness.value, quality.maintainability.sample) == (100, 5)

    settings = {".github/byline.yml": None, ".git-blame-ignore-revs": f"# Renames\r\n{sweep}\r\n"}
    shop.commit("chore: settings", settings, author=ANN, date="2025-07-02")
    quality = shop.quality()
    assert (quality.correctness.value, quality.maintainability.sample) == (83.3, 6)
    assert quality == shop.fresh_quality()


def test_a_report_takes_no_more_queries_for_more_data(shop):
    queries = []
    event.listen(shop.db.engine, "before_cursor_execute", lambda *_: queries.append(1))

    def cold_and_warm():
        history, git = shop.open()
        mira = history.people.find("Mira Okafor")
        measure(history, git, mira)
        counts = []
        for _ in range(2):
            queries.clear()
            load_quality(Scope.of_person([(history, mira)]))
            counts.append(len(queries))
        return counts

    shop.fix("prices", "2025-03-01")
    small = cold_and_warm()
    for day, name in enumerate(("stock", "taxes", "orders", "search"), 2):
        shop.commit(f"feat: add more {name}", date=f"2025-03-0{day}")
        shop.fix(name, f"2025-03-0{day}")
    shop.carry_on()
    assert cold_and_warm() == small
    assert small[1] <= 3
