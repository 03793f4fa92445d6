"""Bulk reads through GraphQL: a call for each hundred addresses or fifty pull requests."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bot.analysis.facts import Account
from bot.github import payloads
from bot.github.errors import GraphQLUnavailableError
from bot.github.installation import InstallationClient
from bot.github.payloads import Json
from bot.github.repository import RepositoryClient
from bot.github.values import Pull, PullPage

BATCH_SIZE = 100

_AUTHORS = """
query CommitAuthors($owner: String!, $name: String!, %s) {
  repository(owner: $owner, name: $name) { databaseId %s }
}
fragment Authors on Commit { authors(first: 100) { nodes { email user { databaseId login } } } }
"""

_PULLS = """
query Pulls($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    databaseId
    pullRequests(first: $size, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number title updatedAt mergedAt baseRefName
        author { ...Who }
        mergeCommit { oid }
        commits { totalCount }
        labels(first: 30) { nodes { name } }
        reviews(first: 100) {
          pageInfo { hasNextPage }
          nodes { fullDatabaseId state submittedAt author { ...Who } }
        }
      }
    }
  }
}
fragment Who on Actor { __typename login ... on User { databaseId } ... on Bot { databaseId } }
"""


def commit_authors(
    repository: RepositoryClient, full_name: str, shas: Sequence[str]
) -> dict[str, dict[str, Account | None]]:
    """For each commit that GitHub has, its authors' and co-authors' accounts by address."""
    variables = {f"c{index}": sha for index, sha in enumerate(shas)}
    query = _AUTHORS % (
        ", ".join(f"${alias}: GitObjectID!" for alias in variables),
        " ".join(f"{alias}: object(oid: ${alias}) {{ ...Authors }}" for alias in variables),
    )
    found = _ask_repository(repository, full_name, query, variables)
    return {sha: _authors(found[alias]) for alias, sha in variables.items() if found.get(alias)}


def pulls(repository: RepositoryClient, full_name: str, after: str | None, size: int) -> PullPage:
    found = _ask_repository(repository, full_name, _PULLS, {"size": size, "after": after})
    return _pull_requests(found, repository)


def account_ids(installation: InstallationClient, logins: Sequence[str]) -> dict[str, int]:
    """Who holds each login today. One that nobody holds is left out."""
    variables = {f"u{index}": login for index, login in enumerate(logins)}
    declared = ", ".join(f"${alias}: String!" for alias in variables)
    asked = " ".join(f"{alias}: user(login: ${alias}) {{ databaseId }}" for alias in variables)
    found = _ask(installation, f"query Logins({declared}) {{ {asked} }}", variables)
    return {login: found[key]["databaseId"] for key, login in variables.items() if found.get(key)}


def _ask_repository(
    repository: RepositoryClient, full_name: str, query: str, variables: dict[str, Any]
) -> Json:
    def ask_by(name: str) -> Json | None:
        names = dict(zip(("owner", "name"), name.split("/", 1), strict=True))
        found = _ask(repository.installation, query, variables | names).get("repository")
        return found if found and found.get("databaseId") == repository.id else None

    # GraphQL asks by name, which after a rename may be nobody's, or another repository's.
    found = ask_by(full_name) or ask_by(repository.info().full_name)
    if found is None:
        raise GraphQLUnavailableError(f"GraphQL cannot see repository {repository.id}.")
    return found


def _ask(installation: InstallationClient, query: str, variables: dict[str, Any]) -> Json:
    data: Json = installation.send_graphql(query, variables).data["data"]
    return data


@payloads.reader
def _authors(commit: Json) -> dict[str, Account | None]:
    return {
        payloads.text(author["email"]).lower(): payloads.optional_account(_user(author["user"]))
        for author in _nodes(commit["authors"])
    }


@payloads.reader
def _pull_requests(found: Json, repository: RepositoryClient) -> PullPage:
    page = found["pullRequests"]["pageInfo"]
    return PullPage(
        tuple(_pull(node, repository) for node in _nodes(found["pullRequests"])),
        page["endCursor"] if page["hasNextPage"] else None,
    )


def _pull(node: Json, repository: RepositoryClient) -> Pull:
    """Recast in REST's shape, so that one reader decides what counts."""
    pull = payloads.pull(
        {
            "number": node["number"],
            "title": node["title"],
            "user": _user(node["author"]),
            "labels": _nodes(node["labels"]),
            "merged_at": node["mergedAt"],
            "updated_at": node["updatedAt"],
            "merge_commit_sha": (node["mergeCommit"] or {}).get("oid"),
            "commits": node["commits"]["totalCount"],
            "base": {"ref": node["baseRefName"]},
        }
    )
    if node["reviews"] and node["reviews"]["pageInfo"]["hasNextPage"]:
        return replace(pull, reviews=tuple(repository.reviews(node["number"])))
    reviews = (payloads.review(_review(item), node["number"]) for item in _nodes(node["reviews"]))
    return replace(pull, reviews=tuple(review for review in reviews if review))


def _review(node: Json) -> Json:
    return {
        "id": int(node["fullDatabaseId"]),
        "state": node["state"],
        "submitted_at": node["submittedAt"],
        "user": _user(node["author"]),
    }


def _user(actor: Json | None) -> Json | None:
    if not actor or not actor.get("databaseId"):
        return None
    login = actor["login"]
    if actor.get("__typename") == "Bot" or login.endswith("[bot]"):
        # GraphQL may leave off the suffix that REST and commit addresses carry.
        login = login.removesuffix("[bot]") + "[bot]"
        return {"id": actor["databaseId"], "login": login, "type": "Bot"}
    return {"id": actor["databaseId"], "login": login}


def _nodes(connection: Json | None) -> list[Json]:
    return [node for node in (connection or {}).get("nodes") or () if node]
