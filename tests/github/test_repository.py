import pytest
from github import Auth

from bot.analysis.facts import Account
from bot.github import graphql
from bot.github.errors import NotFoundError, PayloadError
from bot.github.repository import RepositoryClient
from bot.github.session import Session
from bot.github.users import UserClient
from bot.github.values import Pull, RepositoryInfo, decode
from tests.support.repos import Repo
from tests.support.standin import shapes


def account_of(user):
    return Account(user.id, user.login)


def test_a_comment_is_created_edited_and_deleted(lumen):
    created = lumen.repository.create_comment(1, "One")
    lumen.repository.edit_comment(created.id, "Two \N{ROCKET}")
    assert lumen.repository.comment(created.id).body == "Two \N{ROCKET}"
    lumen.repository.delete_comment(created.id)
    lumen.repository.delete_comment(created.id)
    with pytest.raises(NotFoundError):
        lumen.repository.edit_comment(created.id, "Three")


def test_only_our_own_comments_are_ours_on_any_page(github, lumen):
    github.largest_page = 2
    for login in ("mira", "byline", "rival[bot]"):
        lumen.pull.comment(github.user(login), "<!-- byline -->")
    lumen.repository.create_comment(1, "<!-- byline -->")
    assert [each.ours for each in lumen.repository.comments(1)] == [False, False, False, True]


def test_a_rename_and_a_new_namesake_do_not_divert_a_write(github, lumen, one_commit):
    lumen.hub.rename("motor")
    namesake = github.repository("lumen/engine", one_commit)
    lumen.installation.add(namesake)
    namesake.open_pull(lumen.mira, "Another pull request")
    lumen.repository.create_comment(1, "Hello")
    assert (len(lumen.hub.bot_comments), namesake.bot_comments) == (1, [])
    assert lumen.repository.info().full_name == "lumen/motor"
    [pull] = graphql.pulls(lumen.repository, "lumen/engine", None, 10).pulls
    assert pull.request.title == "Tune the engine"


def test_our_issues_are_found_even_when_closed(lumen):
    lumen.hub.open_issue(lumen.mira, "Summaries")
    first, second = (lumen.repository.create_issue("Summaries", "Monthly") for _ in range(2))
    lumen.repository.edit_issue(first.number, body="Old", open=False)
    assert [issue.state for issue in lumen.hub.bot_issues] == ["closed", "open"]
    found = [(issue.number, issue.body) for issue in lumen.repository.own_issues()]
    assert found == [(first.number, "Old"), (second.number, "Monthly")]
    assert lumen.repository.issue(1).is_pull


def test_reacting_twice_leaves_one_reaction(lumen):
    comment = lumen.pull.comment(lumen.mira, "/profile")
    for _ in range(2):
        lumen.repository.react(comment.id, "eyes")
    assert comment.reactions == ["eyes"]


@pytest.mark.parametrize(
    ("role", "private", "level"),
    [("maintain", False, "write"), ("none", False, "read"), ("none", True, "none")],
)
def test_permission(lumen, role, private, level):
    lumen.hub.set_private(private)
    lumen.hub.grant(lumen.mira, role)
    assert lumen.repository.permission(account_of(lumen.mira)) == level


def test_permission_follows_the_account_and_not_its_former_login(github, lumen):
    sender = account_of(lumen.mira)
    lumen.mira.rename("mira-okafor")
    lumen.hub.grant(github.user("mira"), "admin")
    assert lumen.repository.permission(sender) == "read"
    assert lumen.repository.permission(Account(1, "deleted")) == "none"


def test_rest_and_graphql_agree_on_a_pull_request(github, lumen):
    assert lumen.repository.pull(1).merge_sha is None
    for login, state in [("jo", "approved"), ("ann", "pending"), ("ghost", "commented")]:
        lumen.pull.review(github.user(login), state)
    lumen.pull.review(github.user("lint[bot]"), "changes_requested")
    lumen.pull.merge(commits=3)
    rest, reviews = lumen.repository.pull(1), lumen.repository.reviews(1)
    [bulk] = graphql.pulls(lumen.repository, "lumen/engine", None, 10).pulls
    assert (rest.merge_sha, rest.commit_count) == (lumen.hub.tip(), 3)
    assert (bulk.request, bulk.merge_sha, bulk.commit_count) == (rest.request, rest.merge_sha, 3)
    assert bulk.reviews == reviews
    assert [(each.reviewer.login, each.reviewer.is_bot) for each in reviews] == [
        ("jo", False),
        ("lint[bot]", True),
    ]


def test_reviews_past_the_first_hundred_are_not_lost(github, lumen):
    with github.quietly():
        for _ in range(101):
            lumen.pull.review(lumen.mira, "commented")
    [pull] = graphql.pulls(lumen.repository, "lumen/engine", None, 10).pulls
    assert len(pull.reviews) == 101


def test_authors_include_coauthors_and_leave_out_unknown_commits(github, lumen, tmp_path):
    repo = Repo(tmp_path)
    sha = repo.commit("Pair up\n\nCo-authored-by: Jo <JO@lumen.example>")
    hub = github.repository("lumen/docs", repo)
    found = graphql.commit_authors(lumen.api.repository(hub.id), "lumen/docs", [sha, "a" * 40])
    assert found == {sha: {"mira@lumen.example": account_of(lumen.mira), "jo@lumen.example": None}}


def test_a_gist_is_secret_and_keeps_the_files_that_an_edit_leaves_out(github, lumen):
    mira = UserClient(github.host, github.personal_token(lumen.mira))
    gist = mira.create_gist("Profile", {"a.md": "A", "b.json": "{}", "big.md": "x" * 1_000_001})
    mira.edit_gist(gist.id, "Profile", {"b.json": "[]"})
    assert mira.gist(gist.id).files == {"a.md": "A", "b.json": "[]", "big.md": None}
    assert not github.gists[gist.id].public
    assert [each.id for each in mira.gists(since=0)] == [gist.id]
    mira.delete_gist(gist.id)
    mira.delete_gist(gist.id)
    assert github.gists == {}


def test_an_internal_repository_is_private(lumen):
    data = shapes.repository(lumen.hub)
    assert not decode(RepositoryInfo, data, "repository").private
    assert decode(RepositoryInfo, {**data, "visibility": "internal"}, "repository").private
    assert decode(RepositoryInfo, {**data, "private": None}, "repository").private


def test_text_that_a_database_would_refuse_is_mended(lumen):
    data = {**shapes.pull(lumen.pull), "title": "a\0b\ud800"}
    assert decode(Pull, data, "pull").request.title == "ab?"


@pytest.mark.parametrize(
    "change", [{"number": "1"}, {"number": 2**63}, {"updated_at": "soon"}, {"base": None}]
)
def test_a_malformed_payload_is_a_clear_error(lumen, change):
    with pytest.raises(PayloadError, match="pull is malformed"):
        decode(Pull, {**shapes.pull(lumen.pull), **change}, "pull")
    with pytest.raises(PayloadError, match="lacks the field 'number'"):
        decode(Pull, {}, "pull")


@pytest.mark.parametrize("has_app", [False, True])
def test_any_auth_of_pygithub_can_publish_and_enrich(github, lumen, has_app):
    app_auth = Auth.AppAuth(github.app.id, github.app.pem)
    auth = app_auth.get_installation_auth(lumen.installation.id)
    session = Session(github.api_url, auth if has_app else Auth.Token(lumen.api.git_token()))
    client = RepositoryClient(session, lumen.hub.id, lambda: "byline[bot]")
    lumen.pull.comment(lumen.mira, "Theirs")
    client.create_comment(1, "Ours")
    assert [comment.ours for comment in client.comments(1)] == [False, True]
    assert len(graphql.pulls(client, "lumen/engine", None, 10).pulls) == 1


def test_a_list_costs_one_call_whatever_its_items_lack(github, lumen):
    lumen.repository.create_issue("Summaries", "Monthly")
    lumen.pull.comment(lumen.mira, "Hello"), lumen.pull.review(lumen.mira), lumen.app.identity
    before, client = len(github.api_calls), lumen.repository
    client.own_issues(), client.comments(1), client.pulls(1, 20), client.reviews(1)
    client.commit_author(lumen.hub.tip()), lumen.api.repositories(), lumen.app.installations()
    assert len(github.api_calls) - before == 7
