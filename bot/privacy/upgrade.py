"""Carries over what release 1.0 did not store, once for each history that it left.

1.0 worked out on each read whom a hide covers, and did not record names that were shown in part.
"""

from collections import defaultdict
from itertools import islice

from sqlalchemy import delete, select, update

from bot.analysis.changes import Repository
from bot.analysis.people.aliases import digest_of
from bot.indexing.history import RepositoryHistory
from bot.privacy import hides, preferences
from bot.privacy.disclosures import WITHOUT_CONSENT, behind, named_in_part, of_people
from bot.profile.work_items import ref_of
from bot.store import disclosures, outputs, pulls
from bot.store.database import Database
from bot.store.disclosures import Disclosure
from bot.store.tables.privacy import pending_upgrades

_PULLS_LOOKED_AT = 10


def carry_over_hides(db: Database, history_id: int) -> bool:
    """Stores what 1.0 hid. Call it before the history is shown, changed or deleted.

    Returns whether there was anything to do.
    """
    this = pending_upgrades.c.history_id == history_id
    with db.read() as connection:
        owner_id = connection.scalar(select(pending_upgrades.c.owner_id).where(this))
        if owner_id is None:
            return False
        accounts = preferences.hidden_accounts(connection, owner_id)
    covered: set[tuple[str, int]] = set()
    history = RepositoryHistory.open(db, history_id, Repository(""))
    for account_id in accounts:
        people = history.people
        covered.update(hides.of_accounts(people, [account_id]))
        person = people.by_account(account_id)
        if person is None or people.authored_by(person):
            continue
        with db.read() as connection:
            numbers = pulls.latest_merged(connection, history_id, account_id, 10 * _PULLS_LOOKED_AT)
        # A pull request that was merged after the last sync has no commits here yet.
        landed = filter(None, map(history.changes_of_pull, numbers))
        for changes in islice(landed, _PULLS_LOOKED_AT):
            for author in {c.author for c in changes if not c.author.account_id}:
                spellings = () if author.is_automation else people.member(author).spellings
                covered.update((digest_of(each.identity), account_id) for each in spellings)
    with db.write() as connection:
        preferences.cover(connection, owner_id, covered)
        connection.execute(update(pending_upgrades).where(this).values(owner_id=None))
    return True


def complete_disclosures(history: RepositoryHistory) -> bool:
    """Records what the old outputs may hold beyond what 1.0 recorded, so that it can be taken back.

    Their texts were not kept, so each is taken to hold every title of its person or its month.
    Returns whether there was anything to do.
    """
    db, this = history.db, pending_upgrades.c.history_id == history.history_id
    with db.read() as connection:
        if not connection.scalar(select(pending_upgrades.c.history_id).where(this)):
            return False
        disclosed = disclosures.on_repository(connection, history.history_id)
        posted = [output for key in disclosed if (output := outputs.get(connection, key))]
    carry_over_hides(db, history.history_id)
    in_part: dict[object, set[Disclosure]] = defaultdict(set)
    for change in history.changes() if posted else ():
        title = f"{change.commit.subject} {change.pull.title if change.pull else ''}"
        found = set(named_in_part(history, title))
        opener = change.pull and change.pull.author
        if change.commit.link or (opener and opener.id != change.author.account_id):
            found |= {each for each in behind(history, [ref_of(change)]) if not each.is_hidden}
        if found := found - {change.author}:
            signers = (p.account_id or p.slug for p in (change.author, *change.coauthors))
            for shown_in in (change.month, *signers):
                in_part[shown_in].update(of_people(history, found))
    # Consent to quality figures used to reach work that only a name ties to the account.
    people = RepositoryHistory.open(db, history.history_id, history.repository).people
    with_untied_work = {
        person.account_id
        for person in people.contributors
        if any(person in people.joined_by_name(key) for key in people.authored_by(person))
    }
    with db.write() as connection:
        for output in posted:
            added = set(in_part[output.month or output.slug or output.account_id])
            rated = {each.account_id for each in disclosed[output.key] if each.quality}
            if history.config.quality != "everyone" and rated & with_untied_work:
                added.add(Disclosure(history.history_id, WITHOUT_CONSENT))
            disclosures.add(connection, output.key, added)
        connection.execute(delete(pending_upgrades).where(this))
    return True
