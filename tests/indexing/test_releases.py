"""Releases, from real tags into the store."""

import json
import random

import pytest

from bot.git import tags as git_tags
from bot.indexing import releases
from bot.indexing.clones import open_clone
from bot.indexing.stages import fill
from tests.support.repos import lines


@pytest.fixture
def held(repo, tmp_path):
    """Each commit's release. The same store is brought up to date by every call."""

    def held(*shas, store="data"):
        history, git = open_clone(str(repo.path), tmp_path / store)
        fill(history, git)
        found = {change.sha: change.release for change in history.changes()}
        return [found[sha] for sha in shas]

    return held


def release(repo, *tags, files=None, **more):
    sha = repo.commit("Add a part", files, **more)
    for tag in tags:
        repo.git("tag", tag)
    return sha


def test_a_prerelease_holds_a_commit_until_a_release_does(repo, held):
    shas = [release(repo, "v1.0", "v1"), release(repo, "v1.1-rc1"), release(repo, "nightly-1.2")]
    assert held(*shas) == ["v1.0", "v1.1-rc1", None]
    repo.git("tag", "-a", "-m", "Second", "v1.1")
    assert held(*shas) == ["v1.0", "v1.1", "v1.1"]


def test_a_stray_copy_of_an_old_tag_releases_nothing(repo, held):
    shas = [release(repo, tag) for tag in ("v0.1", "v0.8", "v.0.1", "v0.9", "0.9")]
    assert held(*shas) == ["v0.1", "v0.8", "v0.9", "v0.9", "0.9"]


def test_a_moved_or_deleted_tag_is_followed(repo, held):
    shas = [release(repo, "v1.0"), release(repo), release(repo, "v2.0")]
    assert held(*shas) == ["v1.0", "v2.0", "v2.0"]
    repo.git("tag", "-f", "v1.0", shas[1])
    assert held(*shas) == ["v1.0", "v1.0", "v2.0"]
    repo.git("tag", "-d", "v1.0")
    assert held(*shas) == ["v2.0"] * 3
    repo.git("tag", "-d", "v2.0")
    assert held(*shas) == [None] * 3


def test_a_release_branch_holds_its_base_and_what_was_picked_onto_it(repo, held):
    base, later, picked, marked = (release(repo) for _ in range(4))
    repo.git("switch", "-qc", "release/1", base)
    release(repo, "v1.0.0")
    repo.git("cherry-pick", picked, GIT_COMMITTER_DATE="2025-04-01T12:00:00Z")
    repo.git("checkout", marked, "--", "src/part_4.py")
    repo.commit(f"Backport\n\n(cherry picked from commit {marked})", date="2025-04-02")
    repo.git("tag", "v1.0.1")
    repo.git("switch", "-q", "main")
    release(repo, "v1.1.0", date="2025-05-01")
    assert held(base, later, picked, marked) == ["v1.0.0", "v1.1.0", "v1.0.1", "v1.0.1"]


@pytest.mark.parametrize("form", ["{}/v{}", "{}-{}", "@acme/{}@{}"])
def test_a_package_releases_only_what_changed_it(repo, held, form):
    def work(package, *version):
        tags = [form.format(package, each) for each in version]
        return release(repo, *tags, files={f"packages/{package}/a.py": lines(len(shas) + 1)})

    shas = []
    for step in (
        ["cli", "1.0"],
        ["cli"],
        ["core", "2.0"],
        ["cli", "1.1"],
        ["core"],
        ["cli", "1.2"],
    ):
        shas.append(work(*step))
    cli, core = form.format("cli", "1.1"), form.format("core", "2.0")
    assert held(*shas[1:5]) == [cli, core, cli, None]


def test_work_that_is_mostly_outside_the_packages_is_released_by_the_whole(repo, held):
    release(repo, "core/v1.0", "v1.0", files={"core/a.py": lines(1)})
    wide = release(repo, "v1.1", files={"core/a.py": lines(2), "src/b.py": lines(20)})
    late = release(repo, "core/v1.1", files={"core/a.py": lines(3), "src/b.py": lines(40)})
    assert held(wide, late) == ["v1.1", "core/v1.1"]


def test_a_project_may_change_how_it_spells_its_tags(repo, held):
    shas = [release(repo, tag) for tag in ("orchard-1.0", "v1.1", "orchard-1.2")]
    assert held(*shas) == ["orchard-1.0", "v1.1", "orchard-1.2"]


def test_a_tag_that_leads_to_no_commit_is_passed_over(repo, held):
    sha = release(repo)
    repo.git("tag", "v0.1", "HEAD^{tree}")
    repo.git("tag", "-a", "-m", "Inner", "inner")
    repo.git("tag", "-a", "-m", "Outer", "v1.0", "inner")
    (repo.path / ".git/refs/tags/v0.2").write_text("1" * 40 + "\n")
    assert held(sha) == ["v1.0"]


def test_a_new_tag_reads_only_the_commits_since_the_last(repo, held, monkeypatch):
    release(repo), release(repo, "v1.0")
    held()
    read, counts = git_tags.read_released, []

    def counted(*args, **more):
        found = read(*args, **more)
        counts.append(len(found[0]))
        return found

    monkeypatch.setattr(git_tags, "read_released", counted)
    assert held(release(repo)) == [None]
    assert held(release(repo, "v1.1")) == ["v1.1"]
    assert counts == [2]


def test_a_sync_that_was_cut_short_leaves_no_wrong_claim(repo, held, monkeypatch):
    shas = [release(repo), release(repo, "v1.0")]
    with monkeypatch.context() as crash, pytest.raises(ZeroDivisionError):
        crash.setattr(releases.releases, "add", lambda *_: 1 / 0)
        held()
    repo.git("tag", "-f", "v1.0", shas[0])
    assert held(*shas) == ["v1.0", None]


def test_any_sequence_of_tag_changes_ends_as_git_says(repo, held):
    chance = random.Random(7)
    shas = [release(repo)]
    for number in range(4):
        repo.git("switch", "-qc", f"side{number}", chance.choice(shas))
        shas.append(release(repo))
        repo.git("switch", "-q", "main")
        shas.append(release(repo))
        repo.git("merge", "-q", "--no-edit", f"side{number}")
    tags = {}
    for _ in range(12):
        tag = f"v1.{chance.randrange(5)}"
        if tag in tags and chance.random() < 0.3:
            repo.git("tag", "-d", tag)
            del tags[tag]
        else:
            tags[tag] = chance.randrange(len(shas))
            repo.git("tag", "-f", tag, shas[tags[tag]])
        expected = dict.fromkeys(shas)
        for each in sorted(tags, key=lambda each: (tags[each], each), reverse=True):
            expected |= dict.fromkeys(set(repo.git("rev-list", each).split()) & set(shas), each)
        assert held(*shas) == list(expected.values())


def test_a_summary_lists_the_releases_of_its_period(repo, cli):
    release(repo, "v0.9", date="2025-02-10")
    release(repo, date="2025-02-27")
    repo.git("tag", "-a", "-m", "First", "v1.0", GIT_COMMITTER_DATE="2025-03-02T12:00:00Z")
    release(repo, "v1.1-rc1", "nightly", date="2025-03-20")
    release(repo, "v1.1", date="2025-04-01")
    done = cli.run("summary", repo.path, "--month", "2025-03", "--format", "json")
    assert json.loads(done.out)["releases"] == [
        {"tag": "v1.0", "date": "2025-03-02"},
        {"tag": "v1.1-rc1", "date": "2025-03-20"},
    ]


def test_a_bookmark_is_no_release(repo, held):
    shas = [release(repo, "v1.0"), release(repo, "new-parser-v1"), release(repo, "v1.1")]
    assert held(*shas) == ["v1.0", "v1.1", "v1.1"]


def test_no_release_is_named_for_work_that_a_tag_on_another_history_may_hold(repo, held):
    old = release(repo, date="2025-01-01")
    repo.git("switch", "-q", "--orphan", "imported")
    release(repo, "v1.0", date="2025-02-01")
    repo.git("switch", "-q", "main")
    new = release(repo, "v2.0", date="2025-03-01")
    assert held(old, new) == [None, "v2.0"]


@pytest.mark.parametrize(("first", "holds_old_work"), [("v0.1.0", True), ("v1.4.2", False)])
def test_a_first_tag_with_a_late_number_holds_only_recent_work(repo, held, first, holds_old_work):
    shas = [release(repo, date="2023-01-01"), release(repo, first, date="2025-03-01")]
    assert held(*shas) == [first if holds_old_work else None, first]


def test_a_series_that_is_numbered_apart_releases_only_its_own_folder(repo, held):
    def work(day, path, *tags):
        return release(repo, *tags, files={path: lines(day)}, date=f"2025-03-{day:02}T10:00:00Z")

    work(1, "src/a.py", "v2.0")
    whole, part = work(2, "src/a.py"), work(3, "orchard-sys/b.py", "sys0.9")
    work(4, "src/a.py", "v2.1")
    assert held(whole, part) == ["v2.1", "sys0.9"]


def test_a_sweep_across_packages_is_not_given_to_one_of_them(repo, held):
    files = {f"{name}/a.py": lines(3) for name in ("cli", "core", "web")}
    assert held(release(repo, "cli/v1.0", "core/v1.0", "web/v1.0", files=files)) == [None]


def test_work_whose_files_were_gone_by_then_is_in_no_release(repo, held):
    release(repo, "v1.0")
    kept, gone = (release(repo, files={name: lines(9, name)}) for name in ("a.py", "b.py"))
    repo.git("rm", "-q", "b.py")
    release(repo, "v1.1")
    assert held(kept, gone) == ["v1.1", None]


def test_a_squashed_port_puts_a_release_in_doubt_and_an_older_namesake_does_not(repo, held):
    release(repo, "v1.0", files={"old.py": lines(2)})
    repo.git("rm", "-q", "old.py")
    release(repo)
    ported, again = (release(repo, files={name: lines(9, name)}) for name in ("a.py", "old.py"))
    repo.git("checkout", "-q", "-b", "stable", "v1.0")
    release(repo, "v1.1", files={"a.py": lines(9)})
    repo.git("checkout", "-q", "main")
    assert held(ported, again) == [None, None]
    release(repo, "v2.0")
    assert held(ported, again) == held(ported, again, store="fresh") == [None, "v2.0"]


@pytest.mark.parametrize(
    ("subject", "tag"),
    [
        ("Prepare 1.1.0 release (#4)", None),
        ("Bump version to 1.0.1", None),
        ("[maven-release-plugin] prepare release lumen-1.1.0", None),
        ("Update version to 1.1.0 due to the new hull", None),
        ("Update version to 1.1.0 for the rope dependency", "v1.2"),
        ("Bump version to 1.2.0", "v1.2"),
        ("Release 1.1.0-rc1", "v1.2"),
        ("Bump rope to 1.1.0", "v1.2"),
    ],
)
def test_work_of_a_release_that_was_never_tagged_is_not_given_to_the_next(repo, held, subject, tag):
    release(repo, "v1.0")
    early = release(repo)
    repo.commit(subject)
    assert held(early, release(repo, "v1.2")) == [tag, "v1.2"]


def test_the_whole_releases_a_package_until_that_has_tags_of_its_own(repo, held):
    early = release(repo, "v1.0", files={"core/a.py": lines(1)})
    late = release(repo, "core/v1.1", files={"core/a.py": lines(2)})
    release(repo, "v1.1")
    assert held(early, late) == ["v1.0", "core/v1.1"]


def test_a_lead_counts_a_version_once_though_each_module_has_a_tag_for_it(cli, repo):
    release(repo, "v1.0", "extra/a/v1.0", "extra/b/v1.0", "extra/c/v0.3", date="2025-03-10")
    lead = json.dumps(cli.summary(repo, "--month", "2025-03"))
    assert "saw the releases extra/c/v0.3 and v1.0." in lead


def test_a_late_tag_for_an_untagged_release_gives_what_a_fresh_start_does(repo, held):
    start = release(repo, "v1.0.0")
    work = release(repo)
    repo.commit("Release 1.1.0")
    release(repo, "v1.2.0")
    assert held(work) == [None]
    repo.git("switch", "-qc", "stable", start)
    release(repo, "v1.1.0")
    repo.git("switch", "-q", "main")
    assert held(work) == held(work, store="fresh") == ["v1.2.0"]


def test_a_clone_that_lacks_old_trees_keeps_its_releases(cli, repo, clone):
    for number in range(4):
        repo.commit(f"feat: add sail{number}", {f"sail{number}.py": lines(30)})
        repo.git("tag", f"v1.{number}")
    partial = clone("--bare", "--filter=tree:0")
    repo.git("-C", str(partial), "log", "-1", "-p")
    found = {each["title"]: each["releases"] for each in cli.summary(partial)["projects"]}
    assert found["Add sail3"] == ["v1.3"]


@pytest.mark.parametrize("goes_on", [True, False])
def test_an_imported_project_s_tags_are_no_releases_of_this_one(cli, repo, held, goes_on):
    release(repo, "v1.0", date="2025-03-01")
    repo.git("switch", "-q", "--orphan", "imported")
    theirs = [release(repo, f"v0.{day}", date=f"2025-03-0{day}") for day in (2, 3)]
    if goes_on:
        repo.git("switch", "-q", "main")
        release(repo, "v1.1", date="2025-03-04")
        repo.git("merge", "-q", "--allow-unrelated-histories", "-m", "Add the tools", "imported")
    else:
        repo.git("branch", "-M", "main")
    seen = [each["tag"] for each in cli.summary(repo, "--month", "2025-03")["releases"]]
    assert seen == (["v1.0", "v1.1"] if goes_on else ["v1.0", "v0.2", "v0.3"])
    assert held(*theirs) == ([None, None] if goes_on else ["v0.2", "v0.3"])


def test_a_lead_s_count_of_many_modules_tags_matches_their_list(cli, repo):
    release(repo, "v1.0", "a/v1.0", "b/v0.1", "c/v0.2", "d/v0.3", date="2025-03-10")
    summary = cli.summary(repo, "--month", "2025-03")
    assert len(summary["releases"]) == 5
    assert "saw 5 release tags." in json.dumps(summary)


def test_a_project_keeps_its_releases_beside_a_library_s_higher_tags(repo, held):
    own = release(repo, "v1.0", date="2025-03-02")
    repo.git("switch", "-q", "--orphan", "library")
    release(repo, "v5.0", date="2025-03-01")
    release(repo, "v5.1", date="2025-03-03")
    repo.git("switch", "-q", "main")
    assert held(own) == ["v1.0"]


def test_a_shallow_clone_keeps_a_backport_s_release(cli, repo, clone):
    start = release(repo, "v1.0.0", date="2025-03-01")
    release(repo, date="2025-03-02")
    release(repo, "v2.0.0", date="2025-03-03")
    release(repo, "v2.1.0", date="2025-03-06")
    repo.git("switch", "-qc", "stable", start)
    release(repo, date="2025-03-04")
    release(repo, "v1.0.1", date="2025-03-05")
    repo.git("switch", "-q", "main")
    summary = cli.summary(clone("--depth=2", "--no-single-branch"), "--month", "2025-03")
    assert "v1.0.1" in [each["tag"] for each in summary["releases"]]


def test_a_stray_package_s_tag_does_not_release_the_whole(repo, held):
    outside = release(repo, files={"lib/a.py": lines(1)}, date="2025-03-01")
    release(repo, "mast-v1.0", files={"pkgs/mast/a.py": lines(1)}, date="2025-03-02")
    release(repo, "keel-v1.0", date="2025-03-03")
    inside = release(repo, "mast-v1.1", files={"pkgs/mast/a.py": lines(2)}, date="2025-03-04")
    assert held(outside, inside) == [None, "mast-v1.1"]


def test_a_later_prerelease_is_not_named_for_work_that_an_earlier_one_held(repo, held):
    early = release(repo, "v5.0.0-pre.1", date="2025-01-01")
    release(repo, "v5.0.0-pre.2", "core/v0.1", date="2025-02-01")
    assert held(early) == [None]
