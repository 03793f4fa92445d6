"""Posts a repository's monthly summaries on its standing issue, oldest first."""

from collections.abc import Iterator
from contextlib import suppress

from bot.github.errors import NotFoundError, Refusal, RefusedError, TransientError
from bot.indexing.history import RepositoryHistory
from bot.jobs.jobs import Job, Later
from bot.privacy import preferences
from bot.profile.model import Summary
from bot.store import outputs
from bot.store.disclosures import Disclosure
from bot.store.outputs import Kind, State
from bot.store.repositories import InstalledRepository
from workers.checkouts import history_of, served
from workers.context import Context
from workers.publishing import drafts, notices, wanted
from workers.publishing.places import Draft, issues_of, thread_of
from workers.publishing.publish import CLOSED_TO_US
from workers.publishing.reconcile import Publication

ISSUES_ARE_OFF = (
    "Monthly summaries cannot be posted because issues are turned off. "
    "Turn them on, or set `summary: false` in .github/byline.yml."
)
NAMED_ISSUE_IS_UNUSABLE = (
    "Issue {}, which `summary_issue` names, is missing or locked, "
    "so the summary went to Byline's own issue."
)
MAX_MENTIONS = 50  # GitHub notifies no more than this from one comment
_NOBODY = " "


def post_summaries(ctx: Context, job: Job) -> None:
    repository = served(ctx, job.key)
    # The first summary waits for the first pull requests, so that its e-mail has the reviewers.
    if repository is None or repository.archived or repository.enriched_at is None:
        return
    with ctx.db.read() as connection:
        found = outputs.find(connection, Kind.MONTHLY, repository_id=repository.id)
        issue = outputs.get(connection, wanted.standing_issue(repository).key)
    if issue and issue.doubt_until and issue.state is State.POSTED:
        _standing_issue(ctx, repository, look=True)
    for output in found:
        if output.is_stale or output.doubt_until:
            publication = Publication(ctx, output)
            problem = _publish(ctx, publication, repository)
            with ctx.db.write() as connection:
                publication.settle(connection, problem)
            if ctx.should_stop():
                raise Later(0)


def _publish(ctx: Context, publication: Publication, repository: InstalledRepository) -> str | None:
    """Returns what a maintainer should know, if it could not be posted as the settings ask."""
    try:
        if publication.must_withdraw():
            # Its subscribers have been told once already.
            publication.record(text=_NOBODY)
            publication.withdraw(thread_of(ctx, publication.output, repository))
        output = publication.output
        history = history_of(ctx, repository)
        summary = drafts.summary_of(ctx, repository, history, output.month or "")
        if output.state is State.POSTED or (output.is_asked and drafts.has_work(summary)):
            mentioned = _mentioned(ctx, publication, repository, history, summary)
            draft = drafts.summary_for_thread(ctx, history, summary, mentioned)
            if output.state is not State.POSTED:
                return _post(ctx, publication, repository, history, draft)
            publication.write(thread_of(ctx, output, repository), draft)
            return output.problem
    except NotFoundError as error:
        return str(error)
    except RefusedError as error:
        if error.reason not in CLOSED_TO_US:
            raise
        is_off = error.reason is Refusal.ISSUES_OFF and not publication.output.remote_id
        return _without_issues(ctx, publication, repository) if is_off else str(error)
    return None


def _post(
    ctx: Context,
    publication: Publication,
    repository: InstalledRepository,
    history: RepositoryHistory,
    draft: Draft,
) -> str | None:
    named = history.config.summary_issue
    # Summaries that were turned off are posted anew where they were, or not at all.
    are_off = history.config.summary is False
    for number in _threads(ctx, publication, repository, named, may_open=not are_off):
        publication.record(thread=number)
        try:
            publication.write(thread_of(ctx, publication.output, repository), draft)
        except (NotFoundError, RefusedError) as error:
            if isinstance(error, RefusedError) and error.reason not in CLOSED_TO_US:
                raise
            if isinstance(error, RefusedError) or _is_gone(ctx, repository, number):
                _give_up_issue(ctx, repository, number)
        else:
            return NAMED_ISSUE_IS_UNUSABLE.format(named) if named not in (None, number) else None
    if are_off:
        return None
    if not repository.has_issues:
        return _without_issues(ctx, publication, repository)
    if ctx.settings.dry_run:
        ctx.log.info("dry run: would post", output=publication.output.key, text=draft.body)
        return None
    raise TransientError("The standing issue takes no comments, and nor does a new one.")


def _threads(
    ctx: Context,
    publication: Publication,
    repository: InstalledRepository,
    named: int | None,
    *,
    may_open: bool,
) -> Iterator[int]:
    """Where to try: where it may be already, the named issue, our own, and a new one of ours."""
    yield from dict.fromkeys(filter(None, (publication.output.thread, named)))
    for _ in range(2 if repository.has_issues and may_open else 0):
        if number := _standing_issue(ctx, repository):
            yield number
        else:
            return


def _standing_issue(
    ctx: Context, repository: InstalledRepository, *, look: bool = False
) -> int | None:
    issue = wanted.standing_issue(repository)
    with ctx.db.write() as connection:
        known = outputs.get(connection, issue.key)
        if known is None or known.state is not State.POSTED:
            outputs.ask(connection, issue, queue=None)
            known = outputs.get(connection, issue.key) or issue
    publication = Publication(ctx, known)
    if look or known.state is not State.POSTED:
        publication.write(issues_of(ctx, known, repository), notices.STANDING_ISSUE)
        with ctx.db.write() as connection:
            publication.settle(connection, None)
    remote_id = publication.output.remote_id
    return int(remote_id) if remote_id else None


def _is_gone(ctx: Context, repository: InstalledRepository, number: int) -> bool:
    try:
        ctx.installation(repository.installation_id).repository(repository.id).issue(number)
    except NotFoundError:
        return True
    return False


def _give_up_issue(ctx: Context, repository: InstalledRepository, number: int) -> None:
    with ctx.db.read() as connection:
        issue = outputs.get(connection, wanted.standing_issue(repository).key)
    if issue and issue.remote_id == str(number):
        Publication(ctx, issue).forget(State.UNPOSTED, thread=number)


def _without_issues(
    ctx: Context, publication: Publication, repository: InstalledRepository
) -> str | None:
    if repository.private or not ctx.settings.gist_token:
        return ISSUES_ARE_OFF
    gist = wanted.monthly_gist(repository, publication.output.month or "")
    with ctx.db.write() as connection:
        if outputs.get(connection, gist.key) is None:
            outputs.ask(connection, gist)
    return None


def _mentioned(
    ctx: Context,
    publication: Publication,
    repository: InstalledRepository,
    history: RepositoryHistory,
    summary: Summary,
) -> list[Disclosure]:
    """Settled before the first post, since an edit that adds a mention notifies again."""
    if publication.output.state is State.UNPOSTED and publication.output.text != _NOBODY:
        with ctx.db.read() as connection:
            subscribers = preferences.subscribers(connection, repository.owner_id)
        hidden = {person.account_id for person in history.people.everyone if person.is_hidden}
        named = {each.person.account_id for each in summary.contributors}
        chosen = [
            account_id
            for account_id, subscribed_in in sorted(subscribers.items())
            if account_id in named or (repository.id in subscribed_in and account_id not in hidden)
        ]
        entries = []
        for account_id in chosen[:MAX_MENTIONS]:
            # The login that they had may be a stranger's by now.
            with suppress(NotFoundError):
                account = ctx.installation(repository.installation_id).user_by_id(account_id)
                entries.append(f"{account.id}:{account.login}")
        publication.record(text=" ".join(entries))
    pairs = (entry.split(":") for entry in (publication.output.text or "").split())
    return [Disclosure(repository.id, login, int(account_id)) for account_id, login in pairs]
