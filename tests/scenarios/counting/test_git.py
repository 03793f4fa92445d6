"""Clones as they really are: shallow, partial, oddly named, oddly configured."""

import json

import pytest

from bot.git import log
from tests.support.command_line import line_counts
from tests.support.repos import ANN, JO, Repo, lines


def remove_object(repo, spec):
    oid = repo.git("rev-parse", spec)
    path = repo.path / ".git/objects" / oid[:2] / oid[2:]
    saved = path.read_bytes()
    path.unlink()
    return lambda: path.write_bytes(saved)


def test_a_shallow_clone_is_partial_until_it_is_deepened(cli, repo, clone):
    repo.commit("Add a part", {"a.py": lines(100)})
    repo.commit("Extend it", {"a.py": lines(101)}, author=JO)
    shallow = Repo(clone("--depth", "1"))
    profile = json.loads(cli.output("profile", shallow, "--author", "Jo Doe", "--format", "json"))
    assert (profile["totals"]["commits"], line_counts(profile["totals"])) == (1, (0, 0, 0))
    assert "partial" in profile["warnings"][0]
    assert "git fetch --unshallow" in profile["warnings"][0]
    shallow.git("fetch", "-q", "--unshallow")
    profile = cli.profile(shallow, "Jo Doe")
    assert (profile["warnings"], line_counts(profile["totals"])) == ([], (1, 0, 0))


def test_an_absent_blob_marks_only_its_commits_until_it_arrives(cli, repo):
    repo.commit("Add a part", {"a.py": lines(3)})
    large = repo.commit("Add a model", {"model.py": lines(50, "m"), "b.py": "import flask\n"})
    repo.commit("Add another part", {"c.py": lines(7, "c")})
    restore = remove_object(repo, "HEAD:model.py")
    rows = [(row["lines_added"], row["lines_known"]) for row in cli.commits(repo)]
    assert rows == [(7, True), (1, False), (3, True)]
    [warning] = cli.profile(repo, "Mira Okafor")["warnings"]
    assert f"1 commit ({large[:7]}) are unknown" in warning
    assert "unknown" in cli.run("commits", repo).err
    restore()
    profile = cli.profile(repo, "Mira Okafor")
    assert (profile["warnings"], profile["totals"]["lines_added"]) == ([], 61)


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_counts_every_commit_and_fetches_nothing(cli, repo, clone, left_out):
    for number in range(8):
        repo.commit("Rewrite a part", {"src/a.py": lines(3, number)})
    partial = clone("--bare", f"--filter={left_out}")
    before = sorted(partial.rglob("*"))
    summary = cli.summary(partial)
    assert summary["totals"]["commits"] == 8
    assert any("The lines of 8 commits" in warning for warning in summary["warnings"])
    assert cli.run("profile", partial, "--author", "Mira Okafor").code == 0
    assert sorted(partial.rglob("*")) == before


def test_a_cherry_pick_counts_once(cli, repo):
    repo.commit("Add a base", author=ANN)
    repo.git("switch", "-qc", "side")
    picked = repo.commit(f"Fix a crash\n\nCo-authored-by: {JO}", {"fix.py": lines(5)})
    repo.git("switch", "-q", "main")
    repo.commit("Add more", author=ANN)
    repo.git("cherry-pick", picked)
    repo.git("merge", "-q", "--no-edit", "side")
    assert repo.git("rev-list", "--count", "--no-merges", "main") == "4"
    assert cli.credits(repo) == [("Ann Talbot", 2, 0), ("Jo Doe", 0, 1), ("Mira Okafor", 1, 0)]
    assert cli.profile(repo, "Mira Okafor")["totals"]["lines_added"] == 5


def test_only_the_default_branch_counts(cli, repo, clone):
    repo.commit("Add a part")
    repo.git("switch", "-qc", "side")
    unmerged = repo.commit("Add an unmerged part", author=JO)
    for ref in ("refs/pull/1/head", "refs/tags/main", "refs/tags/HEAD", "refs/heads/HEAD"):
        repo.git("update-ref", ref, unmerged)
    assert cli.credits(repo) == [("Mira Okafor", 1, 0)]
    assert len(cli.commits(repo, "--rev", "main")) == 1
    assert len(cli.commits(repo, "--rev", "side")) == 2
    repo.git("symbolic-ref", "HEAD", "refs/heads/main")
    assert cli.credits(clone("--mirror")) == [("Mira Okafor", 1, 0)]


def test_the_default_branch_is_the_one_that_origin_names(cli, repo, clone):
    repo.commit("Add a part")
    repo.git("switch", "-qc", "develop")
    repo.commit("Add a part")
    mine = Repo(clone())
    mine.git("switch", "-q", "main")
    assert len(cli.commits(mine)) == 2
    repo.commit("Add a part")
    mine.git("fetch", "-q")
    assert len(cli.commits(mine)) == 3


def test_odd_bytes_are_counted_and_come_out_as_text(cli, repo):
    paths = ("new\nline.py", "tab\t.py", 'quo"te.py', "解析器.py", "--output=x.py", "\udce4.py")
    files = {path: "import flask\n" + f"import m{at}\n" * 3 for at, path in enumerate(paths)}
    repo.commit("Add a base", {})
    repo.write(files)
    repo.git("add", "-A")
    signed = b"J\xe4rvi Laine <j@lumen.example> 1741700000 +0000"
    head = f"tree {repo.git('write-tree')}\nparent {repo.head}\n".encode()
    text = head + b"author %s\ncommitter %s\n\nAdd \x1b[31mred\x07 \xff\n\n\x01\x1e" % (
        signed,
        signed,
    )
    options = ("-w", "-t", "commit", "--literally", "--stdin")
    repo.git("update-ref", "HEAD", repo.git("hash-object", *options, input=text))
    profile = cli.profile(repo, "Järvi Laine")
    assert profile["languages"] == [{"name": "Python", "lines": 24}]
    assert "Flask" in [skill["name"] for skill in profile["skills"]]
    for command in (["profile", "--author", "j@lumen.example"], ["commits"], ["people"]):
        output = cli.output(*command, repo)
        assert "Järvi Laine" in output
        assert all(line.isprintable() for line in output.split("\n"))


def test_a_huge_message_keeps_its_subject_and_trailers(cli, repo):
    repo.commit(f"Add a part\n\n{'word ' * log.MESSAGE_BYTES * 10}\n\nCo-authored-by: {JO}")
    [row] = cli.commits(repo)
    assert (row["subject"], row["coauthors"]) == ("Add a part", ["Jo Doe"])


def test_the_users_git_config_changes_nothing(cli, repo, tmp_path, monkeypatch):
    repo.commit("Add a part", {"é.py": lines(40)})
    repo.commit("Move it", {"é.py": None, "b.py": lines(41)})
    expected = cli.commits(repo), cli.profile(repo, "Mira Okafor")
    (tmp_path / "attributes").write_text("* -diff\n")
    config = (
        "[log]\nshowSignature = true\nmailmap = true\n[color]\nui = always\n"
        "[diff]\nrenames = false\nalgorithm = patience\nnoprefix = true\n"
        f"[core]\nquotepath = true\nattributesFile = {tmp_path}/attributes\nbigFileThreshold = 1\n"
        "[i18n]\nlogOutputEncoding = UTF-16\n"
    )
    (tmp_path / "gitconfig").write_text(config)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))  # as inside a git hook
    with (repo.path / ".git/config").open("a") as own:
        own.write(config)
    cli.empty_cache()
    assert (cli.commits(repo), cli.profile(repo, "Mira Okafor")) == expected


def test_nothing_in_a_repository_runs_a_program_or_is_written_to(cli, repo, tmp_path):
    trap = tmp_path / "trap.sh"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/sprung\n")
    trap.chmod(0o755)
    submodule = f'[submodule "x"]\npath = x\nurl = ext::{trap}\n'
    files = {".gitattributes": "* diff=x filter=x\n", ".gitmodules": submodule, "a.py": lines(9)}
    repo.commit("Add a part", files, date="2024-01-01")
    repo.commit("Fix a crash", {"a.py": lines(5), "-p": "x\n"}, date="2024-01-20")
    repo.git("update-ref", f"refs/heads/--output={tmp_path.name}", "HEAD")
    repo.git("replace", "--graft", "HEAD")
    for key in (
        *("core.fsmonitor", "core.pager", "core.alternateRefsCommand", "core.sshCommand"),
        *("diff.external", "diff.x.textconv", "diff.x.command", "filter.x.clean", "gpg.program"),
    ):
        repo.git("config", key, str(trap))
    repo.git("config", "remote.origin.url", f"ext::{trap}")
    repo.git("config", "remote.origin.promisor", "true")
    repo.git("config", "protocol.ext.allow", "always")
    remove_object(repo, "HEAD:-p")
    before = {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}
    assert [row["lines_deleted"] for row in cli.commits(repo, "--quality")] == [4, 0]
    assert cli.run("profile", repo, "--author", "Mira Okafor").code == 0
    assert cli.run("commits", repo, "--rev", f"--output={tmp_path}/sprung").code == 2
    assert not (tmp_path / "sprung").exists()
    assert {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")} == before


def test_sha256_repositories_and_linked_work_trees(cli, tmp_path):
    Repo(tmp_path).git("init", "-q", "-b", "main", "--object-format=sha256", "wide")
    wide = Repo(tmp_path / "wide")
    wide.commit("Add a part", {"src/a.py": lines(4)})
    wide.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert cli.profile(tmp_path / "linked/src", "Mira Okafor")["totals"]["lines_added"] == 4


def test_a_commit_that_a_fork_shares_counts_once(cli, repo, clone):
    repo.commit("Add a parser", {"a.py": lines(4)})
    fork = Repo(clone())
    fork.commit("Add an app", {"b.dart": lines(2)}, author="mo <mira@lumen.example>")
    other = Repo(repo.path.parent / "other")
    other.commit("Add a page", {"c.js": lines(1)}, author="mo <mira@lumen.example>")
    profile = cli.profile(repo, "Mira Okafor", fork, other)
    assert (profile["totals"]["commits"], profile["totals"]["lines_added"]) == (3, 7)
    assert len(profile["repositories"]) == 3
