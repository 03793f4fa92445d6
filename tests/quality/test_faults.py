from bot.analysis.period import Period
from tests.quality.shop import Shop, module, path
from tests.support.repos import ANN, JO, MIRA


def faults(metric):
    return [(entry.ref.sha, entry.related and entry.related.sha) for entry in metric.evidence]


def test_a_fix_counts_against_its_origin_within_ninety_days_only(shop):
    fix = shop.fix("prices", "2025-04-11")
    shop.fix("orders", "2025-04-11")  # on the ninety-first day
    shop.carry_on()
    metric = shop.quality().correctness
    assert (metric.value, metric.sample, metric.state) == (83.3, 6, "measured")
    assert faults(metric) == [(shop.added["prices"], fix)]
    assert {ref.sha for ref in metric.commits} == set(shop.added.values())


def test_age_is_measured_from_the_newest_commit_so_a_stale_clone_earns_nothing(shop):
    shop.carry_on("2025-02-12")
    metric = shop.quality().correctness
    assert (metric.value, metric.sample, metric.state) == (None, 4, "not_enough_evidence")
    shop.carry_on("2025-02-13")
    metric = shop.quality().correctness
    assert (metric.value, metric.sample) == (100, 5)


def test_a_date_in_the_future_ages_nothing(shop):
    shop.carry_on("2099-01-01")
    assert shop.quality().correctness.sample == 0


def test_a_revert_counts_even_if_the_change_came_back(shop):
    undo = f'Revert "feat: add stock"\n\nThis reverts commit {shop.added["stock"]}.'
    revert = shop.commit(undo, {path("stock"): None}, author=JO, date="2025-02-01")
    redo = f'Revert "Revert "feat: add stock""\n\nThis reverts commit {revert}.'
    shop.commit(redo, {path("stock"): module("stock")}, date="2025-02-02")
    shop.carry_on()
    metric = shop.quality().correctness
    assert faults(metric) == [(shop.added["stock"], revert)]
    assert metric.evidence[0].note == "“add stock”: reverted"


def test_fixing_the_bugs_of_others_never_lowers_it(shop):
    shop.fix("prices", "2025-02-01")
    shop.commit("feat: add carts", {path("carts"): module("carts")}, author=JO, date="2025-02-02")
    shop.fix("carts", "2025-02-03", author=MIRA)
    shop.carry_on()
    metric = shop.quality().correctness
    assert (metric.value, metric.sample) == (85.7, 7)


def test_a_touch_up_is_free_but_a_bug_found_weeks_later_counts_whoever_fixes_it(shop):
    shop.fix("taxes", "2025-01-16", author=MIRA, message="fix: typo")
    late = shop.fix("orders", "2025-03-01", author=MIRA)
    shop.carry_on()
    assert faults(shop.quality().correctness) == [(shop.added["orders"], late)]


def test_a_touch_up_by_a_reviewer_in_the_same_pull_request_is_free(shop):
    shop.git("switch", "-qc", "carts")
    shop.commit("feat: add carts", {path("carts"): module("carts")}, date="2025-02-02")
    shop.fix("carts", "2025-02-03")
    shop.git("switch", "-q", "main")
    message = "Merge pull request #7 from mira/carts"
    shop.git("merge", "--no-ff", "-m", message, "carts", GIT_COMMITTER_DATE="2025-02-04T12:00Z")
    shop.carry_on()
    metric = shop.quality().correctness
    assert (metric.value, metric.sample) == (100, 7)


def test_the_days_run_from_landing_not_from_writing(shop):
    shop.git("switch", "-qc", "carts")
    slow = shop.commit("feat: add carts", {path("carts"): module("carts")}, date="2025-01-20")
    shop.git("switch", "-q", "main")
    shop.carry_on("2025-01-25")
    shop.git("merge", "--no-ff", "-m", "Merge", "carts", GIT_COMMITTER_DATE="2025-06-01T12:00Z")
    fix = shop.fix("carts", "2025-06-10")
    shop.carry_on("2025-08-01")
    assert faults(shop.quality().correctness) == [(slow, fix)]


def test_a_later_candidate_in_a_file_that_they_never_touched_takes_the_blame(shop):
    shop.commit("feat: add carts", {path("carts"): module("carts")}, author=ANN, date="2025-02-01")
    both = {path(name): module(name, 2) for name in ("carts", "prices")}
    shop.commit("fix: correct two limits", both, author=JO, date="2025-02-10")
    shop.carry_on()
    assert shop.quality().correctness.value == 100


def test_their_code_is_followed_through_a_rename_and_into_a_new_file(shop):
    renamed = {path("prices"): None, "src/money/a.py": module("prices")}
    shop.commit("refactor: rename", renamed, author=ANN, date="2025-02-01")
    filler = "".join(f"RATE_{number} = {number}\n" for number in range(40))
    moved = {"src/money/a.py": None, "src/money/b.py": filler + module("prices")}
    shop.commit("refactor: gather", moved, author=ANN, date="2025-02-02")
    fixed = {"src/money/b.py": filler + module("prices", 2)}
    fix = shop.commit("fix: correct a boundary", fixed, author=JO, date="2025-02-10")
    shop.carry_on()
    assert faults(shop.quality().correctness) == [(shop.added["prices"], fix)]


def test_a_period_limits_the_changes_but_not_the_fixes(shop):
    shop.fix("prices", "2025-03-01")
    shop.carry_on()
    metric = shop.quality(period=Period.parse("2025-01-11", "2025-01")).correctness
    assert (metric.value, metric.sample) == (80, 5)


def test_a_hidden_persons_fix_counts_but_is_not_named(shop):
    fix = shop.fix("prices", "2025-02-01")
    settings = {".github/byline.yml": "hidden: [jo@lumen.example]\n"}
    shop.commit("chore: settings", settings, author=ANN, date="2025-07-01")
    quality = shop.quality()
    assert faults(quality.correctness) == [(shop.added["prices"], None)]
    assert fix[:7] not in repr(quality)


def test_an_absent_blob_withdraws_the_change_until_it_arrives(shop):
    shop.fix("prices", "2025-02-01")
    shop.carry_on()
    oid = shop.git("rev-parse", f"@:{path('prices')}")
    (shop.path / ".git/objects" / oid[:2] / oid[2:]).unlink()
    metric = shop.quality().correctness
    assert (metric.sample, metric.skipped) == (5, 1)
    assert shop.added["prices"] not in {ref.sha for ref in metric.commits}
    shop.git("hash-object", "-w", path("prices"))
    metric = shop.quality().correctness
    assert (metric.value, metric.sample, metric.skipped) == (83.3, 6, 0)


def test_a_shallow_clone_scores_only_what_it_holds_until_it_is_deepened(shop, tmp_path):
    shop.fix("orders", "2025-02-01")
    shop.carry_on()
    shop.git("clone", "-q", "--depth=5", shop.path.as_uri(), str(tmp_path / "short"))
    short = Shop(tmp_path / "short", shop.db)
    quality = short.quality()
    assert (quality.correctness.sample, quality.correctness.skipped) == (2, 1)
    assert {metric.value for metric in quality.metrics.values()} == {None, 0}
    short.git("fetch", "-q", "--unshallow")
    assert short.quality().correctness.value == 83.3
