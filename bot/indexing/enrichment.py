"""Storing what only GitHub knows. Each `record_` function says whether anything was new."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection

from bot import clock
from bot.analysis.facts import Account, Review
from bot.analysis.people.addresses import is_weak_address
from bot.indexing.links import relink_after_tying
from bot.store import caches, histories, logins, pulls, signatures
from bot.store.database import Database
from bot.store.pulls import PullRecord

# People add addresses to their accounts and change their logins, and no event says so.
ANSWER_LASTS_SECONDS = 30 * 86_400

_ALL_KNOWN = "every address known since"


def unknown_addresses(db: Database, history_id: int) -> dict[str, str]:
    """The addresses to ask GitHub about, in lower case, each with a commit that bears it."""
    oldest = clock.now() - ANSWER_LASTS_SECONDS
    with db.read() as connection:
        history = histories.get(connection, history_id)
    if history is None:
        return {}
    # While nobody new appears, nothing is unknown until the oldest answer runs out.
    all_known_since = caches.load_bytes(db, [history_id], _ALL_KNOWN, history.people_revision)
    if all_known_since and int(all_known_since) >= oldest:
        return {}
    with db.read() as connection:
        answers = logins.answers(connection, history_id)
        examples = signatures.examples(connection, history_id)
    # Authors come last, and so win: REST names only a commit's author.
    signers = [(who, sha) for signature, sha in examples for who in signature.coauthors]
    signers += [(signature.author, sha) for signature, sha in examples]
    bearing = {who.email.lower(): sha for who, sha in signers}
    checked_at = {email: answers[email][1] for email in bearing if email in answers}
    unknown = {
        email: sha
        for email, sha in bearing.items()
        if (email not in checked_at or checked_at[email] < oldest) and not is_weak_address(email)
    }
    if checked_at and not unknown:
        since = b"%d" % min(checked_at.values())
        caches.save_bytes(db, [history_id], _ALL_KNOWN, since, history.people_revision)
    return unknown


def record_accounts(db: Database, history_id: int, found: Mapping[str, Account | None]) -> bool:
    ids = {email.lower(): account.id if account else None for email, account in found.items()}
    with db.write() as connection:
        histories.ensure(connection, history_id)
        changed = logins.save_answers(connection, history_id, ids, int(clock.now()))
        return _note(connection, history_id, found.values(), people_changed=changed)


def record_logins(db: Database, history_id: int, accounts: Iterable[Account]) -> bool:
    with db.write() as connection:
        histories.ensure(connection, history_id)
        return _note(connection, history_id, accounts)


def record_pulls(db: Database, history_id: int, records: Sequence[PullRecord]) -> bool:
    with db.write() as connection:
        histories.ensure(connection, history_id)
        merge_shas = pulls.save(connection, history_id, records)
        if merge_shas:
            pulls.tie(connection, history_id, merge_shas)
            relink_after_tying(connection, history_id, {record.pull.number for record in records})
        authors = (record.pull.author for record in records)
        return _note(connection, history_id, authors, changed=merge_shas is not None)


def undescribed_pulls(db: Database, history_id: int) -> list[int]:
    with db.read() as connection:
        return pulls.undescribed(connection, history_id)


def record_descriptions(db: Database, history_id: int, descriptions: Mapping[int, str]) -> bool:
    with db.write() as connection:
        pulls.describe(connection, history_id, descriptions)
        return _note(connection, history_id, (), changed=any(descriptions.values()))


def record_reviews(db: Database, history_id: int, reviews: Sequence[Review]) -> bool:
    with db.write() as connection:
        histories.ensure(connection, history_id)
        changed = pulls.save_reviews(connection, history_id, reviews)
        return _note(connection, history_id, (each.reviewer for each in reviews), changed=changed)


def _note(
    connection: Connection,
    history_id: int,
    accounts: Iterable[Account | None],
    *,
    changed: bool = False,
    people_changed: bool = False,
) -> bool:
    people_changed |= logins.save_accounts(connection, history_id, filter(None, accounts))
    if changed or people_changed:
        histories.revise(connection, history_id, people=people_changed)
    return changed or people_changed
