"""Which merged pull requests get a profile."""

from collections.abc import Sequence

from msgspec import structs
from sqlalchemy import Connection

from bot.analysis.changes import Person
from bot.github.values import Pull
from bot.indexing.history import RepositoryHistory
from bot.store import merges, outputs
from bot.store.merges import Merge
from bot.store.outputs import Kind, Output, State
from bot.store.repositories import InstalledRepository
from workers.context import Context
from workers.publishing import wanted

# As long as GitHub can deliver an event again. Later than this, a comment would only puzzle.
RECENT_SECONDS = 3 * 86_400


def note_merge(
    connection: Connection, installation_id: int, repository_id: int, pull: Pull, now: float
) -> bool:
    """Whether it is a merge that we had not heard of."""
    request = pull.request
    if request.merged_at is None:
        return False
    author = request.author
    author_id = author.id if author and not author.is_bot else None
    merge = Merge(
        repository_id, request.number, installation_id, author_id, request.merged_at, int(now)
    )
    return merges.note(connection, merge)


def credited_person(history: RepositoryHistory, number: int) -> Person | None:
    authors = (change.author for change in history.changes_of_pull(number))
    return next((person for person in authors if not person.is_automation), None)


def ask_for_profiles(
    ctx: Context,
    repository: InstalledRepository,
    history: RepositoryHistory,
    undecided: Sequence[Merge],
    installed_at: int,
) -> None:
    """For merges that were known before the sync that the history reflects."""
    for merge in undecided:
        is_eligible = merge.merged_at >= installed_at and history.config.profile_on_merge != "never"
        person = _whose(history, merge) if is_eligible else None
        if is_eligible and not person and merge.noted_at > ctx.now() - RECENT_SECONDS:
            continue  # Its commits, or their author's account, may yet turn up.
        with ctx.db.write() as connection:
            merges.mark_decided(connection, merge)
            if not person or person.is_hidden:
                continue
            comment = None
            if history.config.publish != "gist":
                comment = _ask_for_comment(connection, repository, history, merge, person)
            if history.config.publish != "comment" and person.account_id and not repository.private:
                if history.config.publish == "gist":
                    comment = _ask_for_link(connection, repository, merge, person.account_id)
                gist = wanted.profile_gist(repository.installation_id, person.account_id)
                _ask_for_gist(connection, gist, linked_from=comment)


def _whose(history: RepositoryHistory, merge: Merge) -> Person | None:
    author = history.people.by_account(merge.author_id) if merge.author_id else None
    credited = credited_person(history, merge.number)
    if merge.author_id is None or (author and author.is_automation):
        return credited
    if author and (author.is_hidden or history.people.signatures_of(author)):
        return author
    # Their commits may bear an address that no account has, but another account is not theirs.
    return credited if credited and credited.account_id is None else None


def _ask_for_comment(
    connection: Connection,
    repository: InstalledRepository,
    history: RepositoryHistory,
    merge: Merge,
    person: Person,
) -> Output | None:
    month = history.month_at(merge.merged_at)
    # Keyed as `/profile` would key it, also where the author's address is not linked yet.
    author = history.people.by_account(merge.author_id or 0)
    account_id = person.account_id or (
        author.account_id if author and not author.is_automation else None
    )
    comment = wanted.profile(repository, merge.number, account_id, person.slug)
    whose = {"account_id": account_id} if account_id else {"slug": person.slug}
    if history.config.profile_on_merge == "monthly" and outputs.find(
        connection,
        Kind.PROFILE,
        repository_id=repository.id,
        merge_month=month,
        **whose,
    ):
        return None
    _ask_unless_deleted(connection, structs.replace(comment, compact=True))
    outputs.record(connection, comment.key, merge_month=month)
    return comment


def _ask_for_link(
    connection: Connection, repository: InstalledRepository, merge: Merge, account_id: int
) -> Output:
    """A secret gist is listed nowhere, so one comment has to lead to it."""
    link = wanted.gist_link(repository, merge.number, account_id)
    known = outputs.get(connection, link.key)
    if known is None or (known.state is State.UNPOSTED and not known.is_asked):
        outputs.ask(connection, link, "thread")
    else:
        outputs.touch(connection, [known])
    return link


def _ask_for_gist(connection: Connection, gist: Output, linked_from: Output | None) -> None:
    _ask_unless_deleted(connection, gist)
    if linked_from:
        url = (outputs.get(connection, gist.key) or gist).url
        outputs.record(connection, linked_from.key, about=gist.key, text=url)


def _ask_unless_deleted(connection: Connection, output: Output) -> None:
    known = outputs.get(connection, output.key)
    if known is None or known.state is State.UNPOSTED:
        outputs.ask(connection, output)
    else:
        # It may have been deleted without our knowing, so it is only ever edited.
        outputs.make_newest(connection, known)
        outputs.touch(connection, [known])
