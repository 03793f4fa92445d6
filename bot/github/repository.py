"""Calls about one repository, addressed by its id so that a rename or transfer changes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from bot.analysis.facts import Account, Review
from bot.github import payloads, transport
from bot.github.errors import NotFoundError
from bot.github.values import Comment, Issue, Pull, PullPage, RepositoryInfo

if TYPE_CHECKING:
    from bot.github.installation import InstallationClient


class RepositoryClient:
    def __init__(self, installation: "InstallationClient", repository_id: int) -> None:
        self.installation = installation
        self.id = repository_id
        self._path = f"/repositories/{repository_id}"

    def info(self) -> RepositoryInfo:
        return payloads.repository(self._send("GET", ""))

    def comments(self, number: int) -> list[Comment]:
        """Oldest first."""
        return [self._comment(item) for item in self._pages(f"/issues/{number}/comments")]

    def comment(self, comment_id: int) -> Comment:
        return self._comment(self._send("GET", f"/issues/comments/{comment_id}"))

    def create_comment(self, number: int, body: str) -> Comment:
        created = self._send("POST", f"/issues/{number}/comments", {"body": body})
        return payloads.comment(created, True)

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._send("PATCH", f"/issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        with suppress(NotFoundError):
            self._send("DELETE", f"/issues/comments/{comment_id}")

    def issue(self, number: int) -> Issue:
        return self._issue(self._send("GET", f"/issues/{number}"))

    def own_issues(self) -> list[Issue]:
        """The issues that this App opened, closed ones too, oldest first."""
        creator = f"{self.installation.app.slug}[bot]"
        found = self._pages("/issues", creator=creator, state="all", direction="asc")
        return [issue for issue in map(self._issue, found) if issue.ours and not issue.is_pull]

    def create_issue(self, title: str, body: str) -> Issue:
        return payloads.issue(self._send("POST", "/issues", {"title": title, "body": body}), True)

    def edit_issue(self, number: int, *, body: str, open: bool | None = None) -> None:
        state = {} if open is None else {"state": "open" if open else "closed"}
        self._send("PATCH", f"/issues/{number}", {"body": body, **state})

    def react(self, comment_id: int, content: str) -> None:
        """Reacting twice leaves one reaction."""
        self._send("POST", f"/issues/comments/{comment_id}/reactions", {"content": content})

    def permission(self, account: Account) -> str:
        """One of admin, write, read and none. Everyone has `read` on a public repository."""
        level = self._permission(account)
        if level is None:
            # GitHub asks by login, and theirs has changed or passed to someone else.
            with suppress(NotFoundError):
                renamed = self.installation.user_by_id(account.id)
                level = self._permission(renamed) if renamed.login != account.login else None
        return level or "none"

    def pull(self, number: int) -> Pull:
        return payloads.pull(self._send("GET", f"/pulls/{number}"))

    def pulls(self, page: int, size: int) -> PullPage:
        """Without reviews or commit counts, which take a call each."""
        order = {"state": "all", "sort": "updated", "direction": "desc"}
        reply = self.installation.send(
            "GET", f"{self._path}/pulls", query={**order, "per_page": size, "page": page}
        )
        found = tuple(map(payloads.pull, transport.items(reply)))
        return PullPage(found, str(page + 1) if transport.next_query(reply) else None)

    def reviews(self, number: int) -> list[Review]:
        found = (payloads.review(item, number) for item in self._pages(f"/pulls/{number}/reviews"))
        return [review for review in found if review]

    def commit_author(self, sha: str) -> tuple[str, Account | None]:
        """The author's address, and the account that GitHub links to it."""
        # The list's entry for a commit leaves out its diff, which can be huge.
        query: transport.Query = {"sha": sha, "per_page": 1}
        reply = self.installation.send("GET", f"{self._path}/commits", query=query)
        return _commit_author(transport.items(reply))

    def _permission(self, account: Account) -> str | None:
        try:
            found = self._send("GET", f"/collaborators/{quote(account.login, safe='')}/permission")
        except NotFoundError:
            return None
        return _permission_level(found, account.id)

    def _comment(self, data: payloads.Json) -> Comment:
        return payloads.comment(data, self._is_ours(data))

    def _issue(self, data: payloads.Json) -> Issue:
        return payloads.issue(data, self._is_ours(data))

    def _is_ours(self, data: payloads.Json) -> bool:
        author, app = data.get("user") or {}, self.installation.app
        if author.get("type") != "Bot":
            return False
        if via := data.get("performed_via_github_app"):
            return app.id in (str(via.get("id")), via.get("client_id"))
        return bool(author.get("login") == f"{app.slug}[bot]")

    def _send(self, method: str, path: str, body: object = None) -> Any:
        return self.installation.send(method, self._path + path, body=body).data

    def _pages(self, path: str, **query: str) -> Iterator[Any]:
        return self.installation.pages(self._path + path, None, **query)


@payloads.reader
def _permission_level(data: payloads.Json, account_id: int) -> str | None:
    is_them = (data["user"] or {}).get("id") == account_id
    return payloads.text(data["permission"]) if is_them else None


@payloads.reader
def _commit_author(listed: list[payloads.Json]) -> tuple[str, Account | None]:
    [data] = listed
    address = payloads.text((data["commit"]["author"] or {}).get("email"))
    return address, payloads.optional_account(data["author"])
