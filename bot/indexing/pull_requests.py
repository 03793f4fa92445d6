"""The pull request of each stored commit, and how far its words speak for that commit."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from bot.analysis.changes import Person, Repository
from bot.analysis.facts import PullRequest
from bot.analysis.integration import names_a_release
from bot.analysis.messages import pull_named_by
from bot.analysis.people.directory import People
from bot.store import commits, pulls
from bot.store.commits import StoredCommit


class PullRequests:
    """What GitHub and the merges' messages say of some commits' pull requests."""

    def __init__(
        self,
        connection: Connection,
        history_id: int,
        stored: Sequence[StoredCommit],
        people: People,
        repository: Repository,
    ) -> None:
        numbers = {number for row in stored if (number := row.tied_pull or row.named_pull)}
        self._known = pulls.load(connection, history_id, numbers) if numbers else {}
        titled = {row.named_pull for row in stored if row.named_pull and row.named_title}
        firsts = commits.first_signatures(connection, history_id, {*titled, *self._known})
        self._begun_by = {
            number: {credited[0] for credited in map(people.credited, keys) if credited}
            for number, keys in firsts.items()
        }
        self._people = people
        self._project = repository.name.rpartition("/")[2]

    def of(self, row: StoredCommit, author: Person) -> PullRequest | None:
        pull = self._as_stored(row)
        if pull is None:
            return None
        opener = self._people.by_account(pull.author.id) if pull.author else None
        if opener and opener.is_hidden:
            pull = replace(pull, is_by_hidden=True)
        begun_by = self._begun_by.get(pull.number)
        if pull.title and opener != author and begun_by and author not in begun_by:
            title = "" if any(person.is_hidden for person in begun_by) else pull.title
            pull = replace(pull, title=title, is_begun_by_another=True)
        return pull

    def _as_stored(self, row: StoredCommit) -> PullRequest | None:
        number = row.tied_pull or row.named_pull
        if number is None:
            return None
        pull, merge_sha = self._known.get(number, (None, None))
        # In a fork, a message's number is the parent's, and may be another pull request's here.
        if pull is None or (merge_sha and not row.tied_pull):
            pull = PullRequest(number, row.named_title)
        is_carried = row.carried_by and (not row.tied_pull or row.carried_by == merge_sha)
        is_a_batch = is_carried or (pull.title and names_a_release(pull.title, self._project))
        if is_a_batch and pull_named_by(row.commit) != number:
            # Its title, labels and description are about the whole batch.
            return PullRequest(
                number, "", pull.author, merged_at=pull.merged_at, is_integration=True
            )
        return pull
