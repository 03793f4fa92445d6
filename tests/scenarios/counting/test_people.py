"""One person, one profile; and credit for everyone who did the work."""

import json
import re

import pytest

from bot.analysis.facts import Identity
from bot.analysis.people.automation import automation_named
from tests.support.repos import ANN, JO, MIRA, Repo

SETTINGS = ".github/byline.yml"
NORA = "Nora Quist <nora@lumen.example>"
MERGEBOT = "mergebot <merge@lumen.example>"
NOREPLY = "@users.noreply.github.com>"


def commit_as(repo, *authors):
    for author in authors:
        repo.commit("Add a part", author=author)


def test_address_in_any_case_and_mailmap_make_one_person(cli, repo, clone):
    commit_as(repo, "Jo Doe <j@work.example>", "jd <J@Work.example>")
    mailmap = {".mailmap": "Jo Doe <j@work.example> <j@home.example>\n"}
    repo.commit("Map addresses", mailmap, author="j <j@home.example>")
    assert cli.credits(repo) == [("Jo Doe", 3, 0)]
    assert cli.credits(clone("--bare")) == [("Jo Doe", 3, 0)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
    ],
)
def test_mailmap_as_people_save_it(cli, repo, save):
    commit_as(repo, "j <j@home.example>")
    text = "Jo Järvi <j@work.example> <j@home.example>\n# Jo <j@work.example> <x@y.example>\n"
    repo.commit("Map addresses", {".mailmap": save(text)}, author="jj <j@work.example>")
    assert cli.credits(repo) == [("Jo Järvi", 2, 0)]


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (MIRA, "Mira Okafor <mira@home.example>", "same full name"),
        (MIRA, "okafor, mira <m@home.example>", "same full name"),
        ("Zoë O'Neil <z@a.example>", "Zoe ONeil <zo@b.example>", "same full name"),
        ("Wenlan Zhou <w@a.example>", "Zhou Wenlan <z@b.example>", "same full name"),
        ("Haruto Mizuno <h@a.example>", "MIZUNO Haruto <m@b.example>", "same full name"),
        ("Nora L. Quist <h@a.example>", "Nora Linnea Quist <m@b.example>", "same full name"),
        ("Pham Minh Anh <h@a.example>", "Minh Anh Pham <m@b.example>", "same full name"),
        ("Michał Sokół <m@a.example>", "Michal Sokol <s@b.example>", "same full name"),
        ("Işıl Đurić <m@a.example>", "Isil Duric <s@b.example>", "same full name"),
        ("Þóra Sæland <m@a.example>", "Thora Saeland <s@b.example>", "same full name"),
        ("Jörg Møller <m@a.example>", "Joerg Moeller <s@b.example>", "same full name"),
        (f"old <42+old{NOREPLY}", f"new <42+new{NOREPLY}", "same GitHub account"),
        (f"M <42+mok{NOREPLY}", f"O <mok{NOREPLY}", "same login"),
        ("Youri Dek <youri@dek.example>", "yd <youri@dek.example>", "same address"),
        ("tinker42 <a@a.example>", "tinker42 <b@b.example>", "same handle"),
        (f"M <42+quillon{NOREPLY}", "quillon <q@a.example>", "same handle"),
        (f"quillon-1 <42+quillon-1{NOREPLY}", "quillon <q@a.example>", "same handle"),
        (MIRA, "MiraOkafor <x1@home.example>", "spells the full name"),
        (MIRA, "Mira J Okafor <mira@home.example>", "same name and mailbox"),
        (MIRA, f"MO <42+mokafor-lumen{NOREPLY}", "login spells name and employer"),
        ("Tamsin <tamsin@roe.example>", "Tamsin <tamsin.git@roe.example>", "same name and domain"),
        ("Nora Quist <n@a.example>", f"quistnora <quistnora{NOREPLY}", "spells the full name"),
    ],
)
def test_merged_with_the_reason_shown(cli, repo, first, second, reason):
    commit_as(repo, first, second)
    assert [commits for _, commits, _ in cli.credits(repo)] == [2]
    assert f"({reason})" in cli.output("people", repo)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("root <a@x.example>", "root <b@y.example>"),
        ("Your Name <a@x.example>", "Your Name <b@y.example>"),
        ("Alex <alex@x.example>", "Alex <alex@y.example>"),
        ("michael <michael@x.example>", "michael <michael@y.example>"),
        ("Tamsin <t@x.example>", "Tamsin <tk@y.example>"),
        ("Jo Doe <you@example.com>", "Ann Talbot <you@example.com>"),
        ("Jo Doe <root@localhost>", "Ann Talbot <root@localhost>"),
        ("Jo Doe <dev@lumen.example>", "Ann Talbot <dev@lumen.example>"),
        ("Jo Doe <your_email@lumen.example>", "jd <your_email@lumen.example>"),
        ("Jo Doe <>", "Ann Talbot <>"),
        ("Jo Doe <noreply@github.com>", "Ann Talbot <noreply@github.com>"),
        ("Nora Lea Quist <h@a.example>", "Nora Linnea Quist <m@b.example>"),
        ("Martin Thomas <a@x.example>", "Thomas Martin <b@y.example>"),
        (f"Mira Okafor <1+mira{NOREPLY}", f"Mira Okafor <2+okafor{NOREPLY}"),
        (f"A <1+taken{NOREPLY}", f"B <2+taken{NOREPLY}"),
    ],
)
def test_never_merged(cli, repo, first, second):
    commit_as(repo, first, second)
    assert [commits for _, commits, _ in cli.credits(repo)] == [1, 1]


def test_a_team_address_joins_nobody(cli, repo):
    names = ("Jo Doe", "Ann Talbot", "Mira Okafor")
    commit_as(repo, *(f"{name} <team@lumen.example>" for name in names), JO)
    assert cli.credits(repo) == [("Ann Talbot", 1, 0), ("Jo Doe", 2, 0), ("Mira Okafor", 1, 0)]


def test_a_name_that_two_accounts_bear_joins_neither(cli, repo):
    commit_as(repo, f"Mira Okafor <1+mira{NOREPLY}", f"Mira Okafor <2+okafor{NOREPLY}", MIRA)
    assert cli.credits(repo) == [("Mira Okafor", 1, 0)] * 3


def test_a_changed_name_replaces_the_old_one_until_that_is_used_again(cli, repo):
    commit_as(repo, *[NORA] * 4, "Nora Berglund <nora@lumen.example>")
    assert cli.credits(repo) == [("Nora Berglund", 5, 0)]
    assert cli.profile(repo, "Nora Quist")["person"]["name"] == "Nora Berglund"
    commit_as(repo, NORA)
    assert cli.credits(repo) == [("Nora Quist", 6, 0)]


@pytest.mark.parametrize("later", ["nq", "Nora", "nora berg", "Nora Quist", "Quist Nora"])
def test_a_careless_or_shorter_spelling_is_no_change_of_name(cli, repo, later):
    commit_as(repo, *["Nóra Quist <nora@lumen.example>"] * 3, f"{later} <nora@lumen.example>")
    assert cli.credits(repo) == [("Nóra Quist", 4, 0)]


def test_a_renamed_login_is_followed(cli, repo):
    commit_as(repo, f"Jo Doe <42+old{NOREPLY}", f"Jo Doe <42+old{NOREPLY}", f"Jo <42+New{NOREPLY}")
    assert cli.profile(repo, "old")["person"] == {"name": "Jo Doe", "login": "New"}


@pytest.mark.parametrize(
    "correction",
    [
        {SETTINGS: "keep_apart: [mira@lumen.example, mira@home.example]\n"},
        {".mailmap": "Mira Okafor (Lagos) <mira@home.example>\n"},
    ],
)
def test_one_line_parts_a_wrong_merge_as_a_fresh_start_would(cli, repo, correction):
    commit_as(repo, MIRA, "Mira Okafor <mira@home.example>")
    assert cli.credits(repo) == [("Mira Okafor", 2, 0)]
    repo.commit("Correct who is who", correction)
    assert sorted(commits for _, commits, _ in cli.credits(repo)) == [1, 2]
    cached = cli.summary(repo), cli.profile(repo, "mira@lumen.example")
    cli.empty_cache()
    assert (cli.summary(repo), cli.profile(repo, "mira@lumen.example")) == cached


def test_aliases_join_even_two_accounts_and_choose_the_name(cli, repo):
    commit_as(repo, f"a <1+one{NOREPLY}", f"b <2+two{NOREPLY}")
    repo.commit("Say who", {SETTINGS: 'aliases:\n  Jo Doe: ["@one", two]\n'}, author=JO)
    assert cli.credits(repo) == [("Jo Doe", 3, 0)]


@pytest.mark.parametrize(
    "trailers",
    [
        f"Co-authored-by: {JO}",
        "Co-authored-by: Jo Doe jo@lumen.example",
        f"Co-developed-by: {JO}\nSigned-off-by: {JO}\nReviewed-by: {ANN}",
        f"Co-authored-by : {JO}",
        f"Co-Author: {JO}",
        "Co-authored-by: Jo Doe\n <jo@lumen.example>",
        f"CO-AUTHORED-BY: {JO}\r\nco-authored-by:{JO}\r\n",
        f"* Start it\n\nCo-Authored-By: {JO}\n\n* Finish it\n\n---------\n\nSigned-off-by: {ANN}",
    ],
)
def test_a_coauthor_is_credited_once_and_without_lines(cli, repo, trailers):
    repo.commit(f"Add a parser\n\n{trailers}")
    assert cli.credits(repo) == [("Jo Doe", 0, 1), ("Mira Okafor", 1, 0)]
    assert cli.summary(repo)["totals"]["commits"] == 1
    assert cli.profile(repo, "Jo Doe")["totals"]["lines_added"] == 0


@pytest.mark.parametrize("name", ["Mira Okafor", "Mira"])
def test_nobody_is_their_own_coauthor(cli, repo, name):
    message = f"Add a parser\n\nCo-authored-by: {name} <m@home.example>"
    repo.commit(message, author=f"{name} <mira@lumen.example>")
    assert cli.credits(repo) == [(name, 1, 0)]


@pytest.mark.parametrize(
    ("author", "reason"),
    [
        (f"Mira <7+quillon{NOREPLY}", "same name on one commit"),
        ("mk <mira@box7.lumen.example>", "same mailbox on one commit"),
    ],
)
def test_a_short_name_joins_its_likeness_on_the_same_commit(cli, repo, author, reason):
    repo.commit(f"Add a parser\n\nCo-authored-by: {MIRA}", author=author)
    assert cli.credits(repo) == [("Mira Okafor", 1, 0)]
    assert f"({reason})" in cli.output("people", repo)


def test_a_short_name_joins_under_any_spelling_that_either_has_used(cli, repo):
    commit_as(repo, f"Mira <7+quillon{NOREPLY}")
    repo.commit(f"Add a parser\n\nCo-authored-by: quillon <7+quillon{NOREPLY}", author=MIRA)
    assert cli.credits(repo) == [("Mira Okafor", 2, 0)]


@pytest.mark.parametrize(
    ("author", "trailer"),
    [
        (NORA, "Nora Linnea Quist <linnea@home.example>"),
        (NORA, "Nora L. Quist <linnea@home.example>"),
        (NORA, "nquist <box7@home.example>"),
        (NORA, f"nquist <7+nquist{NOREPLY}"),
        (NORA, "noraq <box7@home.example>"),
        ("nquist <box7@home.example>", NORA),
        (NORA, f"noraquisteng <noraquisteng{NOREPLY}"),
        (NORA, "root <root@box7.localdomain>"),
        (NORA, "John Doe <john@doe>"),
        (NORA, "Quist <box7@home.example>"),
        (NORA, "Nonna Quist <nora.quist@home.example>"),
        (NORA, "Norabelle Quist <box7@home.example>"),
        ("quist77 <box7@home.example>", NORA),
    ],
)
def test_a_trailers_variant_of_the_author_is_no_second_newcomer(cli, repo, author, trailer):
    repo.commit(f"Add a parser\n\nCo-authored-by: {trailer}", author=author)
    [entry] = cli.summary(repo, "--month", "2025-03")["contributors"]
    assert entry["person"]["name"].startswith("Nora")
    assert (entry["totals"]["commits"], entry["totals"]["coauthored"]) == (1, 0)


def test_a_handle_that_has_a_full_name_of_its_own_is_no_variant(cli, repo):
    commit_as(repo, "Nils Quist <box7@home.example>")
    repo.commit("Add a parser\n\nCo-authored-by: nquist <box7@home.example>", author=NORA)
    assert cli.credits(repo) == [("Nils Quist", 1, 1), ("Nora Quist", 1, 0)]


@pytest.mark.parametrize(
    ("author", "coauthors"),
    [
        (NORA, ["Nils Quist <nquist@home.example>"]),
        ("Nils Quist <n@a.example>", ["Nils Quist Jr <j@b.example>"]),
        ("Mira Lind <mira@b.example>", [MIRA]),
        ("Daniel Lind <dl@b.example>", ["danielkim <dk@c.example>"]),
        ("mk-orchard <mk@orchard.example>", ["jd-orchard <jd@orchard.example>"]),
        (NORA, ["quist1 <a@b.example>", "quist_eng <c@d.example>"]),
        ("Mira <m@b.example>", [MIRA, "Mira Lind <lind@c.example>"]),
        ("mk <hello@b.example>", ["Mira Okafor <hello@c.example>"]),
        ("Tamsin <hi@tamsin.example>", ["Mira Okafor <hi@okafor.example>"]),
        ("jo <code@doe.example>", ["Mira Okafor <code@okafor.example>"]),
        (f"Mira <7+quillon{NOREPLY}", [f"Mira Okafor <8+okafor{NOREPLY}"]),
    ],
)
def test_colleagues_who_only_look_alike_stay_apart(cli, repo, author, coauthors):
    for coauthor in coauthors:
        repo.commit(f"Add a parser\n\nCo-authored-by: {coauthor}", author=author)
    assert len(cli.credits(repo)) == 1 + len(coauthors)


@pytest.mark.parametrize(
    "body",
    [
        f"Co-authored-by: {JO}\nCo-authored-by: Jo Doe <jo@home.example>",
        "ghstack PR number: https://github.example/lumen/engine/pull/7 by @jodoe",
        "ghstack PR number: https://github.example/lumen/engine/pull/7 by\n@jodoe",
        f"ghstack PR number: https://github.example/l/e/pull/7 by @jodoe\n\nCo-authored-by: {JO}",
    ],
)
def test_work_that_a_merge_bot_lands_is_the_persons(cli, repo, body):
    commit_as(repo, f"Jo Doe <5+jodoe{NOREPLY}")
    repo.commit(f"Add a parser\n\n{body}", author=MERGEBOT)
    assert cli.credits(repo) == [("Jo Doe", 2, 0)]
    assert cli.summary(repo)["automation"] == []


def test_a_landed_login_and_its_usual_coauthor_are_one_person(cli, repo):
    landed = "Add a part\n\nghstack PR number: https://github.example/l/e/pull/7 by @ninja\n\n"
    for trailer in (f"Co-authored-by: {JO}", f"Co-authored-by: {JO}", ""):
        repo.commit(landed + trailer, author=MERGEBOT)
    assert cli.credits(repo) == [("Jo Doe", 3, 0)]


def test_a_landed_login_is_its_only_coauthor_unless_it_is_someone_known(cli, repo):
    body = f"ghstack PR number: https://github.example/l/e/pull/7 by @ninja\n\nCo-authored-by: {JO}"
    repo.commit(f"Add a part\n\n{body}", author=MERGEBOT)
    assert cli.credits(repo) == [("Jo Doe", 1, 0)]
    commit_as(repo, f"Kim Reyes <7+ninja{NOREPLY}")
    assert cli.credits(repo) == [("Jo Doe", 0, 1), ("Kim Reyes", 2, 0)]


@pytest.mark.parametrize(
    ("signer", "is_automation"),
    [
        ("Luc Lambot <luc@a.example>", False),
        ("Pierre Rabot <p@a.example>", False),
        ("Loïc Le Bot <l@a.example>", False),
        ("jtalbot <j@a.example>", False),
        ("Li Ci <lici@a.example>", False),
        ("Travis <travis@smith.example>", False),
        ("Jenkins <amy.jenkins@a.example>", False),
        ("Robin Service <r@a.example>", False),
        ("Travis Hudson <t@a.example>", False),
        ("Azure <a@a.example>", False),
        ("unknown <jo@a.example>", False),
        ("Copybara-Service <worker@a.example>", True),
        ("Azure Pipelines <azure@a.example>", True),
        ("Lumen Build Service (lumen) <b@a.example>", True),
        ("Continuous Integration <c@a.example>", True),
        ("svc-lumen <s@a.example>", True),
        ("Lingo (bot) <l@a.example>", True),
        ("PixelBotApp <p@a.example>", True),
        ("cvs2svn <cvs2svn>", True),
        ("(no author) <(no author)@0b1c2d3e>", True),
        ("Jenkins <jenkins@ci.a.example>", True),
        ("Lumen CI <ci@a.example>", True),
        ("Lumen UpdateBot <u@a.example>", True),
        ("Lumen Community Bot <c@a.example>", True),
        ("kernelbot <k@a.example>", True),
        ("Tidy Up <noreply+123@a.example>", True),
        ("Claude Opus 4.5 <claude@users.noreply.github.com>", True),
        ("opencode <noreply@opencode.ai>", True),
        ("Jo Doe (aider) <jo@a.example>", False),
    ],
)
def test_who_is_automation(signer, is_automation):
    name, _, email = signer.removesuffix(">").partition(" <")
    assert bool(automation_named(Identity(name, email))) == is_automation


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (f"Mira Okafor <1+m1{NOREPLY}", f"Mira Okafor <2+m2{NOREPLY}"),
        ("root <a@x.example>", "root <b@y.example>"),
    ],
)
def test_namesakes_in_two_repositories_are_not_one_profile(cli, repo, tmp_path, here, there):
    other = Repo(tmp_path / "elsewhere/engine")
    commit_as(repo, here, JO)
    commit_as(other, there, JO)
    refused = cli.run("profile", repo, other, "--author", here.partition(" <")[0])
    assert (refused.code, "may be different people" in refused.err) == (2, True)
    names = [each["name"] for each in cli.profile(repo, "Jo Doe", other)["repositories"]]
    assert sorted(names) == ["engine", "engine (2)"]


def test_a_hidden_person_is_not_named_by_another_spelling_or_by_their_folder(cli, repo):
    heap = {f"stealth/m{n}.py": "x\n" * 100 for n in range(60)}
    repo.commit("Add samples", heap, author="Sol Vega <sol@lumen.example>")
    commit_as(repo, "solvega99 <sol@lumen.example>")
    repo.commit("Fix a crash found by solvega99", {SETTINGS: "hidden: Sol Vega\n", "a.py": "a\n"})
    repo.commit("Fix a hang reported by sol@lumen.example", author=JO)
    shown = cli.output("summary", repo, "--all", "--format", "json")
    assert "Bulk additions dominate" in shown
    assert "found by someone" in shown
    assert not re.search("sol(?:vega|@)|stealth", shown, re.IGNORECASE)


def test_nobody_is_merged_through_a_bot(cli, repo):
    commit_as(repo, JO, ANN, "mergebot <jo@lumen.example>", "mergebot <ann@harbor.example>")
    assert cli.credits(repo) == [("Ann Talbot", 1, 0), ("Jo Doe", 1, 0)]
    assert [(bot["name"], bot["commits"]) for bot in cli.summary(repo)["automation"]] == [
        ("mergebot", 2)
    ]


def test_automation_is_listed_apart(cli, repo):
    quoted = "Bump a library\n\n* Faster parsing by @stranger in https://github.example/a/b/pull/1"
    repo.commit(quoted, author=f"dependabot[bot] <49699333+dependabot[bot]{NOREPLY}")
    people = ("talbot <robotics@a.example>", "Claude Devin <service@b.example>", ANN)
    commit_as(repo, f"Copilot <198982749+Copilot{NOREPLY}", *people)
    assert [name for name, *_ in cli.credits(repo)] == ["Ann Talbot", "Claude Devin", "talbot"]
    automation = {bot["name"] for bot in cli.summary(repo)["automation"]}
    assert automation == {"Copilot", "dependabot[bot]"}
    refused = cli.run("profile", repo, "--author", "Copilot")
    assert (refused.code, "is automation" in refused.err) == (2, True)


def test_settings_correct_who_is_automation(cli, repo):
    commit_as(repo, "Release Train <train@lumen.example>", "Jan Bot <jan@lumen.example>")
    repo.commit("Say who", {SETTINGS: "bots: release train\nnot_bots: jan@lumen.example\n"})
    assert cli.credits(repo) == [("Jan Bot", 1, 0), ("Mira Okafor", 1, 0)]


def test_a_name_that_is_an_address_shows_no_address(cli, repo):
    commit_as(repo, "jo@lumen.example <jo@lumen.example>")
    assert cli.credits(repo) == [("jo", 1, 0)]


def test_the_network_has_coauthors_shared_files_and_real_organisations(cli, repo):
    repo.commit("Add a parser", {"parser.py": "a\n", "yarn.lock": "a\n"})
    repo.commit("Change the parser", {"parser.py": "b\n"}, author=ANN)
    repo.commit("Update a lock", {"yarn.lock": "b\n"}, author="Kim Reyes <kim@gmail.com>")
    repo.commit(f"Add a lexer\n\nCo-authored-by: {JO}", author="Mira Okafor <mira@gmail.com>")
    network = cli.profile(repo, "Mira Okafor")["network"]
    closest = [
        (c["person"]["name"], c["coauthored"], c["shared_files"]) for c in network["closest"]
    ]
    assert closest == [("Jo Doe", 1, 0), ("Ann Talbot", 0, 1)]
    assert network["organisations"] == [{"domain": "lumen.example", "people": 1}]
    assert network["people"] == 3


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        ("Quillon <t1@a.example>", f"T Roe <quillon{NOREPLY}", 1),
        ("Nora Quist <quillon@a.example>", f"nq <7+quillon{NOREPLY}", 1),
        ("Nora Quist <nquist@a.example>", "nquist <n@b.example>", 1),
        ("Nora Quist <nquist@a.example>", "unknown <nquist@laptop.(none)>", 1),
        ("Zubb <zubb@a.example>", f"Zubb <zubbLumen{NOREPLY}", 1),
        ("Nora Quist <me@quillon.example>", "quillon <quillon@b.example>", 1),
        ("Tamsin Roe <t@a.example>", "Tamsin <tamsinr@b.example>", 1),
        ("Tamsin Roe <t@a.example>", "Tamsin <tamsink@b.example>", 2),
        (NORA, "Nora Quist (Lumen) <nq@b.example>", 1),
        ("Nora Quist <quillon@a.example>", f"Kit Marlow <quillon{NOREPLY}", 2),
        ("Tamsin Roe <tamsin@a.example>", f"tamsin <tamsin{NOREPLY}", 2),
        ("Jon Quist <jquist@a.example>", "Jana Quist <jquist@b.example>", 2),
        ("Tamsin <t1@a.example>", "Tamsin <t2@b.example>", 2),
        ("Nora Quist <patches@a.example>", "zubb <patches@b.example>", 2),
        ("Ivan <ivan@a.example>", f"Ivan <ivan{NOREPLY}", 2),
    ],
)
def test_a_handle_joins_as_a_name_a_login_or_a_mailbox(cli, repo, first, second, people):
    commit_as(repo, first, second)
    assert len(cli.credits(repo)) == people


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("Alex <a@x.example>", "Alex <b@y.example>", "about 3"),
        (NORA, "Norah Quist <b@y.example>", "about 3"),
        (NORA, "Nora Elin Quist Marlow <b@y.example>", "about 3"),
        (NORA, "quinor <b@y.example>", "about 3"),
        ("Nora Quist <nora@quillon.example>", "quillon <b@y.example>", "about 3"),
        (NORA, "thequist <b@y.example>", "about 3"),
        (NORA, "Nora Marlow <b@y.example>", "3"),
        (NORA, "zubb <b@y.example>", "3"),
    ],
)
def test_a_lead_does_not_vouch_for_a_count_of_people_that_has_lookalikes(
    cli, repo, first, second, count
):
    commit_as(repo, first, second, MIRA)
    assert f"3 commits by {count} people" in json.dumps(cli.summary(repo))


@pytest.mark.parametrize(("other", "is_back"), [("Mira <m@home.example>", False), (JO, True)])
def test_nobody_returns_from_a_break_who_may_have_worked_under_another_name(
    cli, repo, other, is_back
):
    for author, month in ((MIRA, 1), (other, 6), (MIRA, 7)):
        repo.commit("Add a part", author=author, date=f"2025-0{month}-10T10:00:00Z")
    assert ("after a break" in json.dumps(cli.summary(repo, "--month", "2025-07"))) is is_back


def test_a_repository_s_first_month_names_nobody_as_new(cli, repo):
    repo.commit("Add a parser", author=MIRA, date="2025-01-10T10:00:00Z")
    assert "for the first time" not in json.dumps(cli.summary(repo, "--month", "2025-01"))


@pytest.mark.parametrize(
    "signer",
    [
        "Nora Quist (GitHub Actions) <nq@b.example>",
        "Lumen Build <build@lumen.example>",
        "Lumen Release Tools <tools@lumen.example>",
        "Claude <no-reply@anthropic.com>",
    ],
)
def test_a_job_that_signs_like_a_person_is_automation(signer):
    assert automation_named(Identity(*signer.removesuffix(">").split(" <")))


@pytest.mark.parametrize(
    ("author", "body"),
    [
        ("Mira <m@home.example>", ""),
        ("mokafor <m@home.example>", ""),
        (MIRA, "Co-authored-by: Ines Vale <ines@home.example>"),
    ],
)
def test_a_lead_calls_nobody_new_who_may_be_another_s_second_name(cli, repo, author, body):
    repo.commit("Add a parser", author=MIRA, date="2025-01-10T10:00:00Z")
    repo.commit(f"Add a lexer\n\n{body}", author=author, date="2025-03-10T10:00:00Z")
    repo.commit("Add a linker", author=NORA, date="2025-03-11T10:00:00Z")
    lead = json.dumps(cli.summary(repo, "--month", "2025-03"))
    assert "First-time contributors included Nora Quist." in lead


def test_a_name_may_open_with_a_handle(cli, repo):
    commit_as(repo, "@nq - Nora Quist <n@home.example>")
    assert cli.credits(repo) == [("nq - Nora Quist", 1, 0)]


def test_a_login_from_before_a_rename_is_joined_by_the_full_name(cli, repo):
    commit_as(repo, f"Nora Quist <nquist{NOREPLY}", NORA, f"Nora Quist <7+quillon{NOREPLY}")
    assert cli.credits(repo) == [("Nora Quist", 3, 0)]


def test_a_name_in_a_mail_header_s_encoding_is_decoded(cli, repo):
    repo.commit("Undo\n\nCo-authored-by: =?UTF-8?q?Zo=C3=AB=20Vale?= <z@b.example>", author=NORA)
    assert ("Zoë Vale", 0, 1) in cli.credits(repo)


@pytest.mark.parametrize(
    "tool",
    [
        "Harbour Autofix <fix@harbour.example>",
        "Open Pull Request Action <pr@harbour.example>",
        "reformat 22.1.5 <reformat@tool.invalid>",
        "Composer <composer@cursor.com>",
    ],
)
def test_a_tool_is_no_newcomer(cli, repo, tool):
    commit_as(repo, NORA, tool)
    assert cli.credits(repo) == [("Nora Quist", 1, 0)]


def test_touching_up_a_bot_s_update_is_co_authoring(cli, repo):
    commit_as(repo, NORA)
    bot = f"dependabot[bot] <4+dependabot[bot]{NOREPLY}"
    repo.commit(f"Bump rope from 4.1 to 4.2\n\nCo-authored-by: {NORA}", author=bot)
    assert cli.credits(repo) == [("Nora Quist", 1, 1)]


def test_an_address_finds_its_owner_though_someone_typed_it_as_a_name(cli, repo):
    commit_as(repo, NORA, "nora@lumen.example <kit@other.example>")
    assert cli.profile(repo, "nora@lumen.example")["person"]["name"] == "Nora Quist"


def test_a_scheduled_workflow_s_commit_is_not_its_co_author_s_own(cli, repo):
    workflow = f"github-actions[bot] <1+github-actions[bot]{NOREPLY}"
    repo.commit(f"Refresh the tables\n\nCo-authored-by: {NORA}", author=workflow)
    assert cli.credits(repo) == [("Nora Quist", 0, 1)]


def test_a_hidden_person_s_job_does_not_name_them(cli, repo):
    repo.commit("Hide", {SETTINGS: "hidden: [Nora Quist]\n"})
    commit_as(repo, NORA, "Nora Quist (GitHub Actions) <nora@lumen.example>")
    assert "Quist" not in json.dumps(cli.summary(repo))


def test_lookalikes_are_doubted_across_repositories(cli, repo, tmp_path):
    other = Repo(tmp_path / "other")
    commit_as(repo, "Jon Lind <a@x.example>")
    other.commit("Add a theme", {"a.css": "a\n"}, author="Jonas Lind <b@y.example>")
    assert "by about 2 people" in json.dumps(cli.summary(repo, other.path))


def test_a_lead_gives_no_count_of_newcomers_whom_mostly_trailers_name(cli, repo):
    repo.commit("Add a part", date="2025-02-10T10:00:00Z")
    names = ("Ada Brill", "Bo Crane", "Cy Dunmore", "Di Eklund", "Ed Farrow", "Flo Gannet")
    trailers = "".join(f"\nCo-authored-by: {n} <{n[:2]}{n[-3:]}@x.example>" for n in names)
    repo.commit(f"Copy the plugin\n{trailers}", author=NORA, date="2025-03-10T10:00:00Z")
    lead = json.dumps(cli.summary(repo, "--month", "2025-03"))
    assert "First-time contributors included Nora Quist." in lead


def test_a_misspelt_name_gives_way_once_it_has_rested_for_a_year(cli, repo):
    typo = NORA.replace("Nora", "Nroa", 1)
    for author, year in ((typo, 2020), (typo, 2020), (NORA, 2021), (typo, 2022), (NORA, 2025)):
        repo.commit("Add a part", author=author, date=f"{year}-03-10T10:00:00Z")
    assert [each["person"]["name"] for each in cli.summary(repo)["contributors"]] == ["Nora Quist"]


@pytest.mark.parametrize(("mailbox", "people"), [("support", "Mira Okafor and"), ("nora", "2")])
def test_a_service_that_signs_with_its_domain_is_automation(cli, repo, mailbox, people):
    commit_as(repo, MIRA, f"ropes.example <{mailbox}@ropes.example>")
    assert f"2 commits by {people} " in json.dumps(cli.summary(repo))


@pytest.mark.parametrize(
    ("name", "people"), [("AI (Rope 4)", "Mira Okafor "), ("Ai (Ivy) Lin", "2")]
)
def test_an_assistant_that_signs_as_ai_is_no_person(cli, repo, name, people):
    commit_as(repo, MIRA, f"{name} <ai@ropes.example>")
    assert f"2 commits by {people}" in json.dumps(cli.summary(repo))
