"""The comments, issues and gists that are wanted, and what is known of each on GitHub.

Anyone may ask for an output or touch it. Only the job that publishes it records how it stands.
"""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import Any

from msgspec import Struct, convert, structs
from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from bot import clock
from bot.jobs import work
from bot.jobs.jobs import Job, Queue, enqueue
from bot.store import disclosures
from bot.store.database import among, upsert
from bot.store.tables.publishing import outputs


class Kind(StrEnum):
    PROFILE = "profile"
    PROFILE_GIST = "profile-gist"
    GIST_LINK = "gist-link"  # in place of a profile comment, once for each repository and person
    SUMMARY = "summary"  # in the thread where someone asked for it
    MONTHLY = "monthly"  # on the standing issue
    MONTHLY_GIST = "monthly-gist"
    STANDING_ISSUE = "standing-issue"
    SETTINGS_ISSUE = "settings-issue"
    REPLY = "reply"


GISTS = (Kind.PROFILE_GIST, Kind.MONTHLY_GIST)
LEFT = 0  # the installation of a comment in a repository that has been removed


class State(StrEnum):
    UNPOSTED = "unposted"
    POSTING = "posting"  # a POST may have gone out
    POSTED = "posted"
    WITHDRAWING = "withdrawing"  # we are deleting it, to post it anew if it may still exist
    DELETED = "deleted"  # by someone else


class Output(Struct, frozen=True):
    key: str
    kind: Kind
    installation_id: int
    repository_id: int | None = None  # None for a profile's gist
    thread: int | None = None  # for the standing issue, the last one that was given up
    month: str | None = None
    account_id: int | None = None
    slug: str | None = None  # of a person with no known account
    compact: bool = False
    merge_month: str | None = None  # the month of the merge that it was posted for
    text: str | None = None  # a reply, a settings error, the logins mentioned, or a gist's address
    about: str | None = None  # the gist that it reports on or links to
    asked_at: int = 0
    asked_order: int = 0  # among one account's outputs
    asks: int = 1
    revision: int = 1
    settled_asks: int = 0
    settled_revision: int = 0
    state: State = State.UNPOSTED
    remote_id: str | None = None
    holder_id: int | None = None  # the account that holds a gist; None for the operator's
    moving: bool = False  # the operator's account may still hold the gist that this replaces
    url: str | None = None
    digest: str | None = None  # of what GitHub is known to hold
    intent_at: int | None = None  # when the first POST was about to go out
    doubt_until: int | None = None  # until when a lost POST might still make a twin
    measuring: bool = False  # it says that quality is being measured
    rehearsed: bool = False  # a dry run left it unwritten
    problem: str | None = None

    @property
    def is_asked(self) -> bool:
        """Whether it may be created. Touching an output only ever edits it."""
        return self.asks > self.settled_asks

    @property
    def is_stale(self) -> bool:
        return self.revision > self.settled_revision


def key_of(kind: Kind, *parts: object) -> str:
    return ":".join(map(str, (kind, *parts)))


def get(connection: Connection, key: str) -> Output | None:
    return next(iter(_where(connection, outputs.c.key == key)), None)


def find(connection: Connection, *kinds: Kind, **equal: object) -> list[Output]:
    """Outputs of these kinds (or of any) whose columns have these values, oldest month first."""
    conditions = [outputs.c[name] == value for name, value in equal.items()]
    return _where(connection, *conditions, *([outputs.c.kind.in_(kinds)] if kinds else []))


def ask(
    connection: Connection, output: Output, *changed: str, queue: Queue | None = Queue.UPDATES
) -> None:
    """Has it posted, or checked if it is there. One asked for before takes the fields `changed`.

    With no queue, the caller publishes it.
    """
    values = structs.asdict(output)
    again = {name: values[name] for name in changed}
    again |= {"asks": outputs.c.asks + 1, "revision": outputs.c.revision + 1}
    statement = upsert(connection, outputs).values(values)
    connection.execute(statement.on_conflict_do_update(index_elements=["key"], set_=again))
    make_newest(connection, output)
    if queue is not None:
        enqueue(connection, job_of(output, queue))


def make_newest(connection: Connection, output: Output) -> None:
    """Makes it the one of its person's comments that pushes keep current this month."""
    theirs = select(func.max(outputs.c.asked_order)).where(
        outputs.c.account_id == output.account_id
    )
    order = (connection.scalar(theirs) or 0) + 1 if output.account_id else 0
    record(connection, output.key, asked_at=int(clock.now()), asked_order=order)


def touch(connection: Connection, touched: Iterable[Output], queue: Queue = Queue.UPDATES) -> None:
    """Has them compared with what they should say now."""
    by_key = {output.key: output for output in touched}
    for key in sorted(by_key):
        record(connection, key, revision=outputs.c.revision + 1)
    jobs = {(job.kind, job.key): job for job in (job_of(each, queue) for each in by_key.values())}
    enqueue(connection, *jobs.values())


def job_of(output: Output, queue: Queue = Queue.UPDATES) -> Job:
    if output.kind in (Kind.MONTHLY, Kind.STANDING_ISSUE) and output.repository_id:
        # One job, so that months arrive in order and only one of them opens the issue.
        return work.summaries_job(output.repository_id)
    return work.publish_job(output.key, output.repository_id, queue)


def record(connection: Connection, key: str, **values: Any) -> None:
    connection.execute(update(outputs).where(outputs.c.key == key).values(values))


def remove(connection: Connection, key: str) -> None:
    connection.execute(delete(outputs).where(outputs.c.key == key))


def leave(connection: Connection, repository_id: int) -> None:
    """Keeps only the ids of what stays on GitHub, to take it back by if the repository returns.

    Its gists have yet to be deleted.
    """
    there = (outputs.c.repository_id == repository_id) & outputs.c.kind.not_in(GISTS)
    is_posted = outputs.c.state.not_in((State.UNPOSTED, State.DELETED))
    names_people = outputs.c.kind.in_((Kind.PROFILE, Kind.GIST_LINK, Kind.SUMMARY, Kind.MONTHLY))
    connection.execute(delete(outputs).where(there, ~(is_posted & names_people)))
    words = dict.fromkeys(("text", "about", "url", "digest", "problem"))
    connection.execute(update(outputs).where(there).values(installation_id=LEFT, **words))
    for key in connection.scalars(select(outputs.c.key).where(there)).all():
        unnamed = {
            structs.replace(
                disclosure,
                name="",
                slug=f"#{disclosure.account_id}" if disclosure.account_id else disclosure.slug,
            )
            for disclosure in disclosures.of_output(connection, key)
        }
        disclosures.clear(connection, key)
        disclosures.add(connection, key, unnamed)


def take_over(connection: Connection, repository_id: int, installation_id: int) -> None:
    left = (outputs.c.repository_id == repository_id) & (outputs.c.installation_id == LEFT)
    connection.execute(update(outputs).where(left).values(installation_id=installation_id))


def current_profiles(
    connection: Connection, installation_id: int, since: int, account_ids: Collection[int] | None
) -> list[Output]:
    """The gists, and in each repository each person's newest comment if it is that recent.

    Given accounts, it keeps to theirs and to those of people known by a slug.
    """
    whose = outputs.c.account_id
    theirs = (
        []
        if account_ids is None
        else [outputs.c.slug.is_not(None) | among(connection, whose, account_ids)]
    )
    recent = (outputs.c.kind == Kind.PROFILE) & (outputs.c.asked_at >= since)
    found = _where(
        connection,
        outputs.c.installation_id == installation_id,
        or_(recent, outputs.c.kind == Kind.PROFILE_GIST),
        or_(outputs.c.state == State.POSTED, outputs.c.asks > outputs.c.settled_asks),
        *theirs,
    )
    found.sort(key=lambda each: (each.asked_order, each.asked_at))
    return list(
        {(each.repository_id, each.account_id or each.slug): each for each in found}.values()
    )


def unfinished(connection: Connection, installation_id: int) -> list[Output]:
    stale = outputs.c.revision > outputs.c.settled_revision
    return _where(connection, outputs.c.installation_id == installation_id, stale)


def posted_summaries(connection: Connection, repository_id: int) -> dict[str, str]:
    """By month: where its summary can be read, a comment rather than a gist."""
    return {
        output.month: output.url
        for kind in (Kind.MONTHLY_GIST, Kind.MONTHLY)
        for output in find(connection, kind, repository_id=repository_id, state=State.POSTED)
        if output.month and output.url
    }


def refresh_gists_of(connection: Connection, account_id: int) -> None:
    """Lets a `/profile gist` go on that was waiting for its sender to authorize the App."""
    touch(connection, find(connection, Kind.PROFILE_GIST, account_id=account_id), Queue.COMMANDS)


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Output]:
    query = select(outputs).where(*conditions).order_by(outputs.c.month, outputs.c.key)
    return [convert(row, Output, from_attributes=True) for row in connection.execute(query)]
