"""Work is followed through releases, reverts, relands, backports and imports."""

import pytest

from tests.support.repos import ANN, JO, MIRA, Repo, lines

EXPORT = "feat: add the CSV export"
WHEN = {"GIT_COMMITTER_DATE": "2025-03-20T12:00:00Z", "GIT_AUTHOR_DATE": "2025-03-20T12:00:00Z"}


@pytest.fixture(autouse=True)
def first_commit(repo):
    repo.commit("docs: explain the engine", {"README.md": "Engine\n"}, author=ANN)


def merge(repo, branch, message, *options):
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", *options, "-m", message, branch, **WHEN)
    return repo.head


def shipped(summary):
    return sorted(item["title"] for item in summary["shipped"])


def features(summary):
    counts = {c["person"]["name"]: c["totals"]["features"] for c in summary["contributors"]}
    return {name: count for name, count in counts.items() if count}


def add_export(repo, subject=EXPORT, **options):
    return repo.commit(subject, {"export.py": lines(40)}, **options)


def remove_export(repo, message, **options):
    return repo.commit(message, {"export.py": None}, author=JO, **options)


def three_pieces(repo):
    add_export(repo)
    repo.commit("feat: add dark mode", {"theme.py": lines(30)})
    repo.commit("fix: keep the session on reload", {"session.py": lines(5)}, author=JO)


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #12 from lumen/develop\n\nRelease 3.4",
        "Merge pull request #12 from lumen/develop\n\nThe spring batch",
        "Merge pull request #12 from lumen/release/3.4\n\nEngine 3.4",
        "Merge pull request #12 from lumen/ready\n\nv3.4.0",
        "Merge pull request #12 from lumen/ready\n\nEngine 4",
        "Merge pull request #12 from lumen/ready\n\nPrepare release 3.4.0 (part of #9)",
        "Merge pull request #12 from lumen/ready\n\nPromote staging to production",
        "chore(release): 3.4.0 (#12)",
    ],
)
def test_a_release_pull_request_only_carries_the_work(cli, repo, message):
    repo.git("switch", "-qc", "side")
    three_pieces(repo)
    merge(repo, "side", message)
    summary = cli.summary(repo)
    assert shipped(summary) == ["Add dark mode", "Add the CSV export"]
    assert [item["title"] for item in summary["fixes"]] == ["Keep the session on reload"]
    assert [summary["totals"][key] for key in ("features", "bugs", "pull_requests")] == [2, 1, 1]


def test_one_piece_of_work_from_a_forks_develop_stays_one(cli, repo):
    repo.git("switch", "-qc", "side")
    repo.commit("feat: add an index", {"index.py": lines(40)})
    repo.commit("feat: add a query box", {"box.py": lines(40)})
    merge(repo, "side", "Merge pull request #12 from mira/develop\n\nAdd full-text search")
    assert shipped(cli.summary(repo)) == ["Add full-text search"]


def test_an_imported_history_keeps_its_own_titles(cli, repo):
    repo.git("switch", "-q", "--orphan", "side")
    three_pieces(repo)
    message = "Merge pull request #12 from lumen/tools\n\nAdd the tools repository"
    merge(repo, "side", message, "--allow-unrelated-histories")
    assert shipped(cli.summary(repo)) == ["Add dark mode", "Add the CSV export"]


@pytest.mark.parametrize(
    "message",
    [
        f'chore: revert "{EXPORT}"\n\nThis reverts commit {{sha}}.',
        f'chore: revert "{EXPORT}"',
        f'[export] Revert "{EXPORT} (#5)" (#9)\n\nThis reverts commit {"0" * 40}.',
        f'(DOCK-8) Revert "{EXPORT}"',
        "Automated rollback of commit {sha}",
        "Backed out changeset {sha:.12} (bug 77) for failures",
        "Take the exporter out\n\nIt broke the nightly run.\n\nThis reverts commit {sha}.",
        "Roll back #5",
        "Revert the CSV export",
        "Revert the exporter (#9)\n\nReverts lumen/engine#5",
    ],
)
def test_reverted_work_does_not_ship_in_any_wording(cli, repo, message):
    sha = add_export(repo, f"{EXPORT} (#5)")
    remove_export(repo, message.format(sha=sha))
    summary = cli.summary(repo)
    assert (shipped(summary), features(summary)) == ([], {"Mira Okafor": 1})
    assert cli.commits(repo)[0]["kind"] == "revert"


@pytest.mark.parametrize(
    "message",
    [
        "Tidy the exporter\n\nWe may have to revert {sha} later.",
        "Tidy the exporter\n\nThis partially reverts commit {sha}.",
        "fix: revert to commas when the separator is empty",
        "Roll back the export transaction on error",
    ],
)
def test_talk_of_reverting_undoes_nothing(cli, repo, message):
    sha = add_export(repo)
    repo.commit(message.format(sha=sha), {"export.py": lines(39)}, author=JO)
    assert "Add the CSV export" in shipped(cli.summary(repo))
    assert cli.commits(repo)[0]["kind"] != "revert"


@pytest.mark.parametrize(
    ("merged_as", "reverted_as"),
    [
        ("Merge branch 'side'", None),
        ("Merge pull request #7 from mira/side\n\nAdd exports", None),
        ("Merge pull request #7 from mira/side\n\nAdd exports", 'Revert "Add exports"'),
        ("Merge branch 'side'", "Revert \"Merge branch 'side'\"\n\nThis reverts merge request !7"),
    ],
)
def test_reverting_a_merge_undoes_all_that_it_brought(cli, repo, merged_as, reverted_as):
    repo.git("switch", "-qc", "side")
    add_export(repo)
    repo.commit("feat: add a PDF writer", {"pdf.py": lines(30)}, author=JO)
    repo.git("switch", "-q", "main")
    repo.commit("feat: add dark mode", {"theme.py": lines(30)}, author=ANN)
    repo.git("revert", "-m1", "--no-edit", merge(repo, "side", merged_as), **WHEN)
    if reverted_as:
        repo.git("commit", "-q", "--amend", "-m", reverted_as, **WHEN)
    assert shipped(cli.summary(repo)) == ["Add dark mode"]
    repo.git("revert", "--no-edit", "HEAD", **WHEN)
    summary = cli.summary(repo)
    assert len(shipped(summary)) == summary["totals"]["features"] > 1
    assert "Kit Marlow" not in features(summary)


@pytest.mark.parametrize(
    "message",
    [
        f'Reapply "{EXPORT}"\n\nThis reverts commit {{revert}}.',
        f'Revert "Revert "{EXPORT}""\n\nThis reverts commit {{revert}}.',
        f"Reland: {EXPORT} (#11)",
        "feat: export CSV, second try\n\nThis is a reland of commit {sha}",
        "Automated rollback of commit {revert}",
        f"{EXPORT} (#11)",
    ],
)
def test_relanded_work_ships_once_as_its_authors(cli, repo, message):
    sha = add_export(repo)
    revert = remove_export(repo, f'Revert "{EXPORT}"\n\nThis reverts commit {sha}.')
    assert shipped(cli.summary(repo)) == []
    reland = add_export(repo, message.format(sha=sha, revert=revert), author=JO, date="2025-06-02")
    summary = cli.summary(repo)
    assert (shipped(summary), features(summary)) == (["Add the CSV export"], {"Mira Okafor": 1})
    assert cli.summary(repo, "--month", "2025-06")["totals"]["features"] == 0
    assert "reverted" not in cli.output("profile", repo, "--author", MIRA, "--no-quality")
    [june, _] = cli.profile(repo, JO)["months"]
    assert [item["title"][:8] for item in june["items"]] == ["Reapply "]

    remove_export(repo, f"Back it out again\n\nThis reverts commit {reland}.", date="2025-06-03")
    assert shipped(cli.summary(repo, "--month", "2025-03")) == []


def test_cherry_picking_reverted_work_relands_it(cli, repo):
    sha = add_export(repo)
    repo.git("revert", "--no-edit", sha, **WHEN)
    repo.git("cherry-pick", sha, **WHEN)
    assert shipped(cli.summary(repo)) == ["Add the CSV export"]


@pytest.mark.parametrize(
    ("message", "author"),
    [
        (f"[3.x] {EXPORT}\n\n(cherry picked from commit {{sha}})", MIRA),
        ("feat: export on the old branch\n\n(cherry picked from commit {sha})", JO),
        (f"{EXPORT} (backport #5) (#8)", JO),
        (f"{EXPORT}\n\ncommit {{sha}} upstream.", JO),
    ],
)
def test_a_backport_counts_once_for_the_original_author(cli, repo, message, author):
    repo.git("branch", "3.x")
    sha = add_export(repo, f"{EXPORT} (#5)")
    repo.git("switch", "-q", "3.x")
    add_export(repo, message.format(sha=sha), author=author, date="2025-04-02")
    assert cli.summary(repo, "--rev", "3.x", "--all")["totals"]["features"] == 1
    merge(repo, "3.x", "Merge branch '3.x'")
    assert cli.credits(repo) == [("Ann Talbot", 1, 0), ("Mira Okafor", 1, 0)]
    assert cli.summary(repo, "--month", "2025-04")["totals"]["commits"] == 0


def test_a_squash_that_holds_a_cherry_pick_keeps_its_other_work(cli, repo):
    sha = add_export(repo)
    body = f"* Add a theme\n\n* {EXPORT}\n\n(cherry picked from commit {sha})\n\n* Add a switch"
    repo.commit(f"feat: add dark mode (#8)\n\n{body}", {"theme.py": lines(30)}, author=JO)
    assert shipped(cli.summary(repo)) == ["Add dark mode", "Add the CSV export"]


@pytest.mark.parametrize("date", ["@1 +0000", "1980-01-01", "2001-01-01", "2085-05-05"])
def test_an_impossible_author_date_gives_way_to_the_commit_date(cli, repo, date):
    sha = add_export(repo, date=date, committed="2025-04-02")
    profile = cli.profile(repo, MIRA)
    assert [month["month"] for month in profile["months"]] == ["2025-04"]
    for report in (profile, cli.summary(repo, "--month", "2025-04")):
        [warning] = report["warnings"]
        assert "author date" in warning
        assert sha[:7] in warning


def test_an_imported_commit_keeps_its_old_date(cli, repo):
    add_export(repo, date="1998-06-01", committed="2025-04-02")
    profile = cli.profile(repo, MIRA)
    assert ([month["month"] for month in profile["months"]], profile["warnings"]) == (
        ["1998-06"],
        [],
    )


def test_polishing_anothers_pull_request_does_not_earn_its_title(cli, repo):
    repo.git("switch", "-qc", "side")
    repo.commit("Sketch the walker", {"walk.py": lines(90)}, date="2024-03-01")
    repo.commit("Walk the leaves too", {"walk.py": lines(120)}, date="2024-03-02")
    repo.commit("Tidy the walker's imports", {"walk.py": lines(118)}, author=JO, date="2025-03-01")
    repo.commit("Rename its helpers", {"walk.py": lines(117)}, author=JO, date="2025-03-02")
    merge(repo, "side", "Merge pull request #12 from mira/walk\n\nAdd a parallel tree walk")
    titles = {
        who: [project["title"] for project in cli.profile(repo, who)["projects"]]
        for who in ("Mira Okafor", "Jo Doe")
    }
    assert titles == {
        "Mira Okafor": ["Add a parallel tree walk"],
        "Jo Doe": ["Tidy the walker's imports"],
    }


@pytest.mark.parametrize("entry", ["Fix edge cases in ranges.", "CVE-2025-1234 Ranges overflow."])
def test_a_changelog_entry_says_that_it_was_a_fix(cli, repo, entry):
    repo.commit("docs: start", {"CHANGELOG.md": "# Changes\n"})
    files = {"ranges.py": lines(90), "CHANGELOG.md": f"# Changes\n- {entry}\n"}
    repo.commit("Add support for open ranges", files)
    totals = cli.summary(repo)["totals"]
    assert (totals["features"], totals["bugs"]) == (0, 1)


def test_a_revert_of_an_earlier_fix_by_its_number_undoes_it(cli, repo):
    repo.commit("fix: flatten the draft type (#9)", {"types.py": lines(9)})
    repo.commit("fix: revert earlier fix (#9) for recursive types (#14)", {"types.py": lines(2)})
    assert cli.summary(repo)["fixes"] == []


def test_a_fork_s_own_pull_request_does_not_split_the_one_that_brought_it(cli, repo):
    repo.git("switch", "-qc", "side")
    repo.commit("feat: add an index", {"index.py": lines(40)})
    repo.git("switch", "-qc", "help")
    repo.commit("feat: add a query box", {"box.py": lines(40)})
    repo.git("switch", "-q", "side")
    repo.git("merge", "-q", "--no-ff", "help", "-m", "Merge pull request #1 from jo/help")
    merge(repo, "side", "Merge pull request #278 from mira/side\n\n4.x - Full-text search")
    totals = cli.summary(repo)["totals"]
    assert (totals["features"], totals["pull_requests"]) == (1, 1)


def test_reverting_a_catch_up_on_a_side_branch_undoes_nothing(cli, repo):
    repo.commit("chore: start")
    repo.git("branch", "side")
    repo.commit("feat: add dark mode", {"theme.py": lines(30)}, author=ANN)
    repo.git("switch", "-q", "side")
    repo.commit("chore: tidy")
    repo.git("merge", "-q", "-m", "Merge branch 'main' into side", "main", **WHEN)
    repo.git("revert", "-m1", "--no-edit", "HEAD", **WHEN)
    merge(repo, "side", "Merge branch 'side'", "-s", "ours")
    assert shipped(cli.summary(repo)) == ["Add dark mode"]


@pytest.mark.parametrize(
    ("message", "numbers"),
    [
        ("Merge pull request #90 from lumen/tools\n\nAdd the tools repository", {90}),
        ("Add the tools repository", {None}),
        ("Merge branch 'main' of https://forge.example/lumen/engine", {2, 31}),
    ],
)
def test_an_imported_history_s_pull_requests_are_not_this_repository_s(cli, repo, message, numbers):
    repo.git("switch", "-q", "--orphan", "side")
    add_export(repo, f"{EXPORT} (#2)")
    repo.git("switch", "-qc", "dark")
    repo.commit("feat: add dark mode", {"theme.py": lines(30)})
    repo.git("switch", "-q", "side")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #31 from jo/dark", "dark", **WHEN)
    merge(repo, "side", message, "--allow-unrelated-histories")
    listed = cli.commits(repo)
    assert {each["pull_request"] for each in listed if each["kind"] == "feature"} == numbers
    assert shipped(cli.summary(repo)) == ["Add dark mode", "Add the CSV export"]


def test_a_declared_feature_counts_though_its_pull_request_mostly_tidies(cli, repo):
    repo.git("switch", "-qc", "side")
    repo.commit("style: reformat the engine", {"engine.py": lines(400)})
    add_export(repo)
    merge(repo, "side", "Merge pull request #12 from lumen/side\n\nExport and style")
    assert features(cli.summary(repo)) == {"Mira Okafor": 1}


def test_a_deepened_clone_shows_whose_pull_requests_an_import_names(cli, repo, clone):
    repo.git("switch", "-q", "--orphan", "side")
    for number in (1, 2, 3):
        repo.commit(f"Add tool{number} (#{number})", {f"tool{number}.py": lines(5)})
    merge(repo, "side", "Add the tools repository", "--allow-unrelated-histories")
    shallow = clone("--depth=3")
    assert 3 in {each["pull_request"] for each in cli.commits(shallow)}
    repo.git("-C", str(shallow), "fetch", "-q", "--unshallow")
    assert {each["pull_request"] for each in cli.commits(shallow)} == {None}


@pytest.mark.parametrize("is_hidden", [False, True])
def test_carrying_on_anothers_pull_request_earns_its_title_unless_they_hide(cli, repo, is_hidden):
    if is_hidden:
        repo.commit("Hide", {".github/byline.yml": "hidden: [Mira Okafor]\n"}, author=ANN)
    repo.git("switch", "-qc", "side")
    repo.commit("Sketch the walker", {"walk.py": lines(9)}, date="2024-03-01")
    for day in range(10, 18):
        repo.commit("Add leaves", {"walk.py": lines(day)}, author=JO, date=f"2025-03-{day}")
    merge(repo, "side", "Merge pull request #12 from mira/walk\n\nAdd a parallel tree walk")
    [project] = cli.profile(repo, "Jo Doe")["projects"]
    assert project["title"] == ("Add leaves" if is_hidden else "Add a parallel tree walk")


def test_a_repository_s_first_commit_is_no_feature_that_later_fixes_follow(cli, tmp_path):
    fresh = Repo(tmp_path / "fresh")
    fresh.commit("feat: add the prompts", {"prompts.py": lines(90, "x =")}, date="2025-03-01")
    fresh.commit("fix: hide passwords", {"prompts.py": lines(92, "x =")}, date="2025-03-20")
    assert [project["items"] for project in cli.summary(fresh)["projects"]] == [1, 1]
