"""What GitHub adds to git's facts: accounts, pull requests and reviews."""

import pytest

from bot.analysis.changes import Repository
from bot.analysis.facts import Account, Kind, PullRequest, Review
from bot.git.checkout import LocalRepository
from bot.indexing import enrichment
from bot.indexing.history import RepositoryHistory
from bot.indexing.stages import fill
from bot.indexing.sync import sync_history
from bot.reports.build import load_profile
from bot.reports.scope import Scope
from bot.store import histories
from bot.store.pulls import PullRecord
from bot.store.tables.history import caches
from tests.support.repos import JO, MIRA, lines

MIRAS, JOS = Account(1, "mira"), Account(2, "jo")
MARCH = 1_741_600_000


def indexed(db, repo, history_id=1):
    checkout = LocalRepository(repo.path).checkout()
    sync_history(db, history_id, checkout)
    history = RepositoryHistory.open(db, history_id, Repository(f"lumen/{history_id}"))
    fill(history, checkout.git, imports=True)
    return history


def merged(number, sha, count=1, **details):
    return PullRecord(PullRequest(number, merged_at=MARCH, **details), MARCH, sha, count)


def test_two_accounts_part_a_name_and_one_account_joins_two(any_db, repo):
    for author in (MIRA, "Mira Okafor <mira@home.example>", JO, "d <d@harbor.example>"):
        repo.commit("Add a part", author=author)
    assert len(indexed(any_db, repo).people.contributors) == 3
    found = {"mira@lumen.example": MIRAS, "mira@home.example": Account(3, "okafor")}
    enrichment.record_accounts(
        any_db, 1, found | {"jo@lumen.example": JOS, "d@harbor.example": JOS}
    )
    enrichment.record_logins(any_db, 1, [Account(2, "Jo-Renamed")])
    history = indexed(any_db, repo)
    counts = {person.login: len(history.changes(person)) for person in history.people.contributors}
    assert counts == {"mira": 1, "okafor": 1, "Jo-Renamed": 2}


def test_answers_and_misses_are_kept_for_a_month(any_db, repo, moved_clock):
    sha = repo.commit(f"Add a part\n\nCo-authored-by: {JO}\nCo-authored-by: X Y <you@example.com>")
    indexed(any_db, repo)
    unknown = {"mira@lumen.example": sha, "jo@lumen.example": sha}
    assert enrichment.unknown_addresses(any_db, 1) == unknown
    answers = {"mira@lumen.example": MIRAS, "jo@lumen.example": None}
    assert enrichment.record_accounts(any_db, 1, answers)
    assert not enrichment.record_accounts(any_db, 1, answers)
    moved_clock.now += 29 * 86_400
    assert enrichment.unknown_addresses(any_db, 1) == {}
    moved_clock.now += 2 * 86_400
    assert enrichment.unknown_addresses(any_db, 1) == unknown


@pytest.mark.parametrize("pulls_first", [True, False])
def test_commits_are_tied_to_pull_requests_in_every_workflow(any_db, repo, pulls_first):
    direct = repo.commit("Add a base", committed="2025-03-10")
    squashed = repo.commit("Add a squashed part", committed="2025-03-11")
    rebased = [repo.commit(f"Add rebased part {n}", committed="2025-03-12") for n in range(2)]
    repo.git("switch", "-qc", "side")
    branched = [repo.commit(f"Add branched part {n}") for n in range(2)]
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "A message of their own", "side")
    if not pulls_first:
        indexed(any_db, repo)
    records = [merged(1, squashed, 3), merged(2, rebased[1], 2), merged(3, repo.head, 2)]
    enrichment.record_pulls(any_db, 1, records)
    history = indexed(any_db, repo)
    tied = [[change.sha for change in history.changes_of_pull(number)] for number in (1, 2, 3)]
    assert tied == [[squashed], rebased, branched]
    assert history.changes_by_sha([direct])[0].pull is None


def test_messages_alone_tie_commits_to_the_innermost_pull_request(cli, repo):
    repo.commit("Add a base (#1)")
    repo.git("switch", "-qc", "develop")
    repo.commit("Prepare a release")
    repo.git("switch", "-qc", "topic")
    repo.commit("Add a topic")
    for target, source, number in (("develop", "topic", 2), ("main", "develop", 3)):
        repo.git("switch", "-q", target)
        repo.git("merge", "-q", "--no-ff", "-m", f"Merge pull request #{number} from a/b", source)
    assert [row["pull_request"] for row in cli.commits(repo)] == [2, 3, 1]


@pytest.mark.parametrize("pulls_first", [True, False])
@pytest.mark.parametrize("message", ["Merge pull request #9 from lumen/develop", "Ship it"])
def test_a_release_neither_takes_over_nor_labels_the_work_on_develop(
    db, repo, message, pulls_first
):
    repo.commit("docs: explain it")
    repo.git("switch", "-qc", "develop")
    direct = [repo.commit(subject) for subject in ("Add dark mode", "Add the CSV export")]
    squashed = repo.commit("Add a search box")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", message, "develop")
    if not pulls_first:
        indexed(db, repo)
    release = merged(9, repo.head, 3, title="Release 3.4", labels=("chore",))
    for record in (merged(4, squashed, title="Add a search box"), release):
        enrichment.record_pulls(db, 1, [record])
    history = indexed(db, repo)
    assert [c.sha for c in history.changes_of_pull(4)] == [squashed]
    assert [c.sha for c in history.changes_of_pull(9)] == direct
    profile = load_profile(Scope.of_person([(history, history.people.contributors[0])]))
    assert profile.totals.features == 3


def test_a_revert_finds_a_pull_request_that_only_github_ties(db, repo):
    sha = repo.commit("Add a part")
    revert = repo.commit("Revert #4")
    indexed(db, repo)
    enrichment.record_pulls(db, 1, [merged(4, sha)])
    assert indexed(db, repo).changes_by_sha([revert])[0].commit.link.keeps_undone == (sha,)


def test_a_merges_message_titles_commits_that_say_nothing(cli, repo):
    repo.commit("Initial commit", {"README.md": "Engine\n"}, author=JO)
    repo.git("switch", "-qc", "search")
    for size, subject in enumerate(("wip", "more", "fix lint"), 1):
        repo.commit(subject, {"search.py": lines(40 * size)})
    repo.git("switch", "-q", "main")
    message = "Merge pull request #7 from mira/search\n\nAdd full-text search"
    repo.git("merge", "-q", "--no-ff", "-m", message, "search")
    [item] = cli.profile(repo, "Mira Okafor")["months"][0]["items"]
    assert (item["kind"], item["title"], len(item["commits"])) == (
        *("feature", "Add full-text search", 3),
    )


def test_labels_declare_the_kind_unless_the_commit_did_or_they_are_another_pulls(db, repo):
    shas = [
        repo.commit(subject) for subject in ("Add a guard", "feat: add a flag", "Add a tab (#3)")
    ]
    labelled = zip((1, 2, 3), (*shas[:2], "f" * 40), strict=True)
    enrichment.record_pulls(db, 1, [merged(n, sha, labels=("bug",)) for n, sha in labelled])
    kinds = [change.kind for change in indexed(db, repo).changes()]
    assert kinds == [Kind.FIX, Kind.FEATURE, Kind.FEATURE]


def test_an_older_event_undoes_nothing(any_db, repo):
    sha = repo.commit("Add a part")
    enrichment.record_pulls(any_db, 1, [merged(1, sha, title="Add a part")])
    assert not enrichment.record_pulls(any_db, 1, [PullRecord(PullRequest(1, "Draft"), MARCH - 1)])
    assert indexed(any_db, repo).changes()[0].pull.title == "Add a part"


def test_reviewers_are_credited_once_for_others_work_and_a_null_user_is_nobody(any_db, repo):
    sha = repo.commit("Add a part")
    enrichment.record_accounts(any_db, 1, {"mira@lumen.example": MIRAS})
    enrichment.record_pulls(any_db, 1, [merged(1, sha, author=MIRAS), merged(2, None, author=None)])
    reviewers = [(1, JOS), (1, JOS), (2, JOS), (1, MIRAS), (1, Account(9, "lint[bot]", True))]
    reviews = [Review(n, pull, who, MARCH) for n, (pull, who) in enumerate(reviewers)]
    enrichment.record_reviews(any_db, 1, reviews)
    history = indexed(any_db, repo)
    mira, jo = (
        load_profile(Scope.of_person([(history, history.people.by_account(n))])) for n in (1, 2)
    )
    assert (jo.totals.commits, jo.totals.reviews, mira.totals.reviews) == (0, 2, 0)
    assert [(c.person.login, c.reviewed_by) for c in mira.network.closest] == [("jo", 1)]
    assert {p.slug for p in history.people.everyone if not p.is_automation} == {"mira", "jo"}


def test_forgetting_a_history_removes_profiles_that_drew_on_it(any_db, repo):
    repo.commit("Add a part")
    both = [indexed(any_db, repo, history_id) for history_id in (1, 2)]
    load_profile(Scope.of_person([(history, history.people.contributors[0]) for history in both]))
    with any_db.write() as connection:
        histories.forget(connection, 2)
    with any_db.read() as connection:
        assert [row.slot for row in connection.execute(caches.select())] == ["people"]
