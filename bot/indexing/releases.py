"""Making the stored releases equal to the repository's release tags.

They depend on the tags alone. A new tag costs only the commits since the one before it; a tag that
is moved or deleted costs those from there on.
"""

import hashlib

from bot.git.checkout import Checkout
from bot.git.tags import read_claims
from bot.indexing.head_start import early_or_now
from bot.store import commits, histories, releases, signatures
from bot.store.database import Database

# Raise it when tags or commits are read in a new way, so that all are read again.
VERSION = 6
# Each batch is one transaction, short enough that a webhook never waits long behind it.
BATCH = 20_000


def sync_releases(db: Database, history_id: int, checkout: Checkout) -> bool:
    """Whether any release changed."""
    basis = _digest(VERSION, sorted(checkout.git.shallow))
    stamp = f"{basis} {_digest(sorted(checkout.tags.items()))}"
    with db.read() as connection:
        state = histories.get(connection, history_id)
        if state and state.tags == stamp:
            return False
        stored = releases.load(connection, history_id)
    usable = stored if state and state.tags.startswith(basis) else []
    kept, fresh, claims = early_or_now(read_claims, checkout.git, checkout.tags, usable)

    with db.write() as connection:
        histories.ensure(connection, history_id)
        releases.drop_from(connection, history_id, kept)
        histories.change(connection, history_id, tags=basis)
        # What only a lost tag reached must go. A range stores again what it needs.
        is_lost = any(checkout.tags.get(each.tag) != each.target for each in stored)
        if is_lost and (losers := commits.remove_off_branch(connection, history_id)):
            signatures.recount(connection, history_id, losers)
            histories.revise(connection, history_id, people=True)
    # Claims count for nothing until their release is stored, and an unfinished run's are dropped.
    for start in range(0, len(claims), BATCH):
        with db.write() as connection:
            releases.add_claims(connection, history_id, claims[start : start + BATCH])
    changed = bool(fresh) or kept < len(stored)
    with db.write() as connection:
        releases.add(connection, history_id, kept, fresh)
        histories.revise(connection, history_id, {"tags": stamp})
    return changed


def _digest(*parts: object) -> str:
    return hashlib.sha1(repr(parts).encode()).hexdigest()
