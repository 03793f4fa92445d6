"""Which day and month a commit belongs to."""

import pytest

from tests.support.repos import JO


def months(profile):
    return {month["month"]: month["commits"] for month in profile["months"]}


def commits_in(cli, repo, *options):
    return cli.summary(repo, *options)["totals"]["commits"]


def test_the_repositorys_zone_decides_and_is_stated(cli, repo):
    repo.commit("Add a part", date="2025-02-01T00:30:00+05:30")
    assert months(cli.profile(repo, "Mira Okafor")) == {"2025-01": 1}
    assert "UTC" in cli.output("summary", repo)
    settings = {".github/byline.yml": "timezone: Asia/Kolkata\n"}
    repo.commit("Set the zone", settings, author=JO, date="2025-02-10")
    assert months(cli.profile(repo, "Mira Okafor")) == {"2025-02": 1}
    assert commits_in(cli, repo, "--month", "2025-02") == 2
    assert commits_in(cli, repo, "--until", "2025-01-31") == 0
    assert "Asia/Kolkata" in cli.output("summary", repo)


def test_author_time_decides_and_late_work_is_named_when_it_lands(cli, repo):
    repo.commit("Add a late exporter", date="2024-12-30", committed="2025-01-05")
    repo.commit("Add an importer", date="2025-01-10", author=JO)
    assert months(cli.profile(repo, "Mira Okafor", "--until", "2024-12")) == {"2024-12": 1}
    assert cli.profile(repo, "Mira Okafor", "--since", "2025")["totals"]["commits"] == 0
    assert commits_in(cli, repo, "--month", "2024-12") == 1
    january = cli.summary(repo, "--month", "2025-01")
    assert january["totals"]["commits"] == 1
    assert [item["title"] for item in january["late"]] == ["Add a late exporter"]


@pytest.mark.parametrize("message", ["Merge branch 'main' into side", "Resolve conflicts"])
def test_catching_a_branch_up_lands_nothing_anew(cli, repo, message):
    repo.commit("Add a base", date="2024-11-01")
    repo.git("branch", "side")
    repo.commit("Add an exporter", date="2024-12-01")
    if message == "Resolve conflicts":  # then only a pull request on it shows which line was main
        repo.git("switch", "-qc", "topic")
        repo.commit("Add a topic", date="2024-12-02")
        repo.git("switch", "-q", "main")
        merge = ("merge", "-q", "--no-ff", "-m", "Merge pull request #1 from a/topic", "topic")
        repo.git(*merge, GIT_COMMITTER_DATE="2024-12-03T12:00:00Z")
    repo.git("switch", "-q", "side")
    repo.commit("Add an importer", date="2025-01-10", author=JO)
    repo.git("merge", "-q", "-m", message, "main", GIT_COMMITTER_DATE="2025-01-11T12:00:00Z")
    repo.git("branch", "-f", "main", "side")
    assert cli.summary(repo, "--month", "2025-01")["late"] == []


def test_dates_out_of_order_hide_nothing(cli, repo):
    for day in ("2025-03-05", "2025-01-01", "2025-03-06"):
        repo.commit("Add a part", date=day)
    assert commits_in(cli, repo, "--month", "2025-03") == 2


@pytest.mark.parametrize(("since", "until"), [("2025-03-01", "2025-03-31"), ("2025-03", "2025-03")])
def test_a_range_holds_its_whole_first_and_last_day(cli, repo, since, until):
    for time in ("02-28T23:59:59", "03-01T00:01:00", "03-31T23:59:00", "04-01T00:00:00"):
        repo.commit("Add a part", date=f"2025-{time}Z")
    assert commits_in(cli, repo, "--since", since, "--until", until) == 2
    assert len(cli.commits(repo, "--since", since, "--until", until)) == 2


def test_odd_times_count_by_epoch_and_do_not_stretch_the_chart(cli, repo):
    repo.commit("Add a part", date="2025-03-05")
    for time in (
        "1741600000 +51800",
        "1 +0000",
        "4070908800 +0000",
        "99999999999999999 +0000",
        "x",
    ):
        signed = f"Mira Okafor <mira@lumen.example> {time}"
        tree = repo.git("rev-parse", "HEAD^{tree}")
        text = (
            f"tree {tree}\nparent {repo.head}\nauthor {signed}\ncommitter {signed}\n\nAt {time}\n"
        )
        options = ("-w", "-t", "commit", "--literally", "--stdin")
        repo.git("update-ref", "HEAD", repo.git("hash-object", *options, input=text.encode()))
    expected = {"1970-01": 2, "2025-03": 2, "2099-01": 1, "9999-12": 1}
    assert months(cli.profile(repo, "Mira Okafor")) == expected
    assert cli.summary(repo, "--rev", "main")["period"]["since"] == "2025-03-01"
    assert commits_in(cli, repo, "--since", "0001", "--until", "9999") == 6
    for format in ("text", "md", "html"):
        page = cli.output("profile", repo, "--author", "Mira Okafor", "--format", format)
        assert "1999" not in page
        assert "2050" not in page
