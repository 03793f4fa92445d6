"""What a hide covers: the names and addresses on commits that are found to be the account's.

They are stored, so nothing that happens to the history later can uncover them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from sqlalchemy import Connection, func, select

from bot.analysis.changes import Person
from bot.analysis.facts import Identity
from bot.analysis.people.aliases import digest_of
from bot.analysis.people.directory import People
from bot.analysis.people.names import full_name_key, words_of
from bot.indexing.history import RepositoryHistory
from bot.store.database import among
from bot.store.tables.history import commits, pulls

_MERGED_AS = (pulls.c.history_id == commits.c.history_id) & (pulls.c.number == commits.c.tied_pull)


def newly_covered(history: RepositoryHistory) -> set[tuple[str, int]]:
    """The identities that hides cover in this history and that are not stored yet."""
    people, accounts = history.people, history.policy.hidden_accounts
    found = set(of_accounts(people, accounts))
    for account_id, writer in _writers(history, accounts):
        found.update((digest_of(each), account_id) for each in _unlinked(people, writer))
    return found - history.policy.covered


def of_accounts(people: People, accounts: Collection[int]) -> Iterator[tuple[str, int]]:
    """Every identity of these accounts' people. A linked one too: its owner may yet unlink it."""
    for account_id in accounts:
        if (person := people.by_account(account_id)) and not person.is_automation:
            yield from (
                (digest_of(s.identity), account_id) for s in people.member(person).spellings
            )


def unlinked_self(history: RepositoryHistory, account_id: int) -> Person | None:
    """For an account that is no commit's author, the person who wrote its pull requests.

    That is enough to answer its commands by, but not to join repositories or to give consent.
    """
    person = history.people.by_account(account_id)
    if person is None or history.people.authored_by(person):
        return None
    return next((each for _, each in _writers(history, [account_id]) if not each.account_id), None)


def _writers(history: RepositoryHistory, accounts: Collection[int]) -> Iterator[tuple[int, Person]]:
    """For each account, the authors in its merged pull requests who seem to be its owner.

    A pull request can carry anybody's commits, so most of an author's have to be this account's.
    """
    people = history.people
    with history.db.read() as connection:
        openers = _openers(connection, history, accounts)
    by_account: dict[int, dict[Person, tuple[int, float]]] = defaultdict(dict)
    for writer, counts in openers.items():
        humans = (each for each in counts.most_common() if _is_person(people, each[0]))
        account_id, carried = next(humans, (None, 0))
        if account_id is not None and account_id in accounts and account_id != writer.account_id:
            by_account[account_id][writer] = carried, carried / counts.total()
    for account_id, writers in by_account.items():
        owner = people.by_account(account_id)
        best = max(writers.values())
        for writer, (carried, share) in writers.items():
            if owner and people.authored_by(owner):
                names = (people.member(each).usual_name for each in (owner, writer))
                is_theirs = _may_be_one(*names, has_no_other_work=share == 1)
            else:
                is_theirs = (carried, share) == best
            if is_theirs:
                yield account_id, writer


def _openers(
    connection: Connection, history: RepositoryHistory, accounts: Collection[int]
) -> dict[Person, Counter[int | None]]:
    """For the unlinked authors in these accounts' pull requests: who opened each of theirs.

    The earliest opener comes first, and so wins a tie. None stands for direct pushes.
    """
    people, ours = history.people, commits.c.history_id == history.history_id
    carried = select(commits.c.signature_id).join(pulls, _MERGED_AS).distinct()
    carried = carried.where(ours, among(connection, pulls.c.author_id, accounts))
    writers = {_unlinked_author(people, key) for key in connection.scalars(carried)}
    keys = [key for each in writers if each for key in people.authored_by(each)]
    writer_of = {key: writer for key in keys if (writer := _unlinked_author(people, key))}
    if not writer_of:
        return {}
    query = (
        select(commits.c.signature_id, pulls.c.number, pulls.c.author_id)
        .outerjoin(pulls, _MERGED_AS)
        .where(ours, among(connection, commits.c.signature_id, writer_of))
        .order_by(func.coalesce(pulls.c.merged_at, 0), pulls.c.number)
    )
    stored = connection.execute(query)
    rows = dict.fromkeys((writer_of[key], number, opener) for key, number, opener in stored)
    found: dict[Person, Counter[int | None]] = defaultdict(Counter)
    for writer, _, opener in rows:
        found[writer][opener] += 1
    return found


def _unlinked_author(people: People, signature_id: int) -> Person | None:
    credited = people.credited(signature_id)
    if credited is None or (author := credited[0]).is_automation:
        return None
    is_unlinked = not author.account_id or author in people.joined_by_name(signature_id)
    return author if is_unlinked else None


def _unlinked(people: People, person: Person) -> list[Identity]:
    spellings = people.member(person).spellings
    return [each.identity for each in spellings if each.by_name or not person.account_id]


def _is_person(people: People, account_id: int | None) -> bool:
    person = people.by_account(account_id or 0)
    return person is not None and not person.is_automation


def _may_be_one(owner: str, writer: str, *, has_no_other_work: bool) -> bool:
    """Whether, by their names, an account with commits of its own also signs as this author."""
    ours, theirs = set(words_of(owner)), set(words_of(writer))
    if full_name_key(owner) and full_name_key(writer):
        return ours <= theirs or theirs <= ours
    return has_no_other_work or not ours.isdisjoint(theirs)
