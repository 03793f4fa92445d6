"""Gists, which no installation can write: they take the operator's token or the person's own."""

from collections.abc import Sequence

from sqlalchemy import Connection

from bot.auth.credentials import oauth_client, public_url
from bot.auth.user_tokens import user_client
from bot.github.errors import NotFoundError, Refusal, RefusedError
from bot.github.users import UserClient
from bot.privacy import preferences
from bot.store import outputs, pacing, repositories
from bot.store.commands import Command
from bot.store.outputs import Kind, Output, State
from bot.store.repositories import Installation
from workers.checkouts import history_of, served
from workers.commands import replies
from workers.commands.answers import Outcome, answer
from workers.context import Context
from workers.publishing import drafts
from workers.publishing.places import Draft, Gists
from workers.publishing.reconcile import Publication

PRIVATE = "Summaries of a private repository are never put in a gist."
NO_TOKEN = "Summaries can go to a gist only once BYLINE_GIST_TOKEN is set."

_HELD = (State.POSTING, State.POSTED, State.WITHDRAWING)


def publish_gist(ctx: Context, publication: Publication, waiting: Sequence[Command]) -> None:
    output = publication.output
    with ctx.db.read() as connection:
        installation = repositories.installation(connection, output.installation_id)
        repository = repositories.get(connection, output.repository_id or 0)
    is_orphan = installation is None or (
        output.kind is Kind.MONTHLY_GIST
        and (repository is None or repository.installation_id != installation.id)
    )
    if is_orphan or publication.must_withdraw():
        _withdraw(ctx, publication)
    if installation is None or is_orphan:
        with ctx.db.write() as connection:
            if ctx.settings.dry_run and (output.state in _HELD or output.moving):
                outputs.record(connection, output.key, rehearsed=True)
            else:
                outputs.remove(connection, output.key)
    elif installation.suspended:
        return
    elif output.kind is Kind.MONTHLY_GIST:
        _publish_summary(ctx, publication)
    else:
        _publish_profile(ctx, publication, installation, waiting)


def _publish_summary(ctx: Context, publication: Publication) -> None:
    output, problem = publication.output, None
    repository = served(ctx, output.repository_id)
    if repository is None or repository.enriched_at is None:
        return
    history = history_of(ctx, repository)
    summary = drafts.summary_of(ctx, repository, history, output.month or "")
    if drafts.has_work(summary) or output.state is State.POSTED:
        if repository.private:
            problem = PRIVATE
        elif place := _place(ctx, publication):
            publication.write(place, drafts.summary_for_gist(ctx, history, summary))
        else:
            problem = NO_TOKEN
    with ctx.db.write() as connection:
        publication.settle(connection, problem)


def _publish_profile(
    ctx: Context, publication: Publication, installation: Installation, waiting: Sequence[Command]
) -> None:
    key = publication.output.key
    draft = drafts.profile_for_gist(ctx, installation, publication.output.account_id or 0)
    if draft is None and not all(command.looked for command in waiting):
        return
    refusal = None
    try:
        outcome = _write_profile(ctx, publication, installation, draft)
    except (NotFoundError, RefusedError) as error:
        # A token without the right to write gists is answered with a 404.
        refusal = RefusedError(f"BYLINE_GIST_TOKEN failed: {error}", Refusal.NOT_ACCESSIBLE)
        is_revoked = publication.output.holder_id and not _place(ctx, publication)
        outcome = Outcome(False, _how_to(ctx) if is_revoked else replies.GIST_WAS_REFUSED)
    answer(ctx, waiting, outcome, about=key)
    with ctx.db.write() as connection:
        _tell_comments(connection, publication.output, outcome)
        problem = None if outcome.succeeded else outcome.reply
        # It stays asked for, so that authorizing the App is all that is left to do.
        publication.settle(connection, problem, waits=bool(draft) and not outcome.succeeded)
    if refusal and publication.output.holder_id is None:
        raise refusal  # The operator's token is the operator's to mend.
    if publication.output.state in (State.POSTED, State.DELETED):
        _end_move(ctx, publication, kept=publication.output.remote_id)


def _tell_comments(connection: Connection, gist: Output, outcome: Outcome) -> None:
    """Replies say how it went, and other comments link to it."""
    for output in outputs.find(connection, about=gist.key):
        text = outcome.reply if output.kind is Kind.REPLY else gist.url
        if output.text != text or (output.kind is Kind.GIST_LINK and output.is_stale):
            outputs.record(connection, output.key, text=text)
            outputs.touch(connection, [output])


def _write_profile(
    ctx: Context, publication: Publication, installation: Installation, draft: Draft | None
) -> Outcome:
    if draft is None:
        if publication.output.state in _HELD or publication.output.moving:
            _withdraw(ctx, publication)
        return Outcome(False, replies.GIST_HAS_NOTHING_PUBLIC)
    if publication.output.is_asked:
        _choose_holder(ctx, publication, installation)
    place = _place(ctx, publication)
    if place is None:
        return Outcome(False, _how_to(ctx))
    try:
        publication.write(place, draft)
    except (NotFoundError, RefusedError):
        # Some accounts cannot have gists.
        output = publication.output
        if not (output.holder_id and ctx.settings.gist_token) or output.remote_id:
            raise
        _hand_to_operator(publication)
        publication.write(_place(ctx, publication) or place, draft)
    drafts.schedule_measuring(ctx, draft)
    output = publication.output
    if output.state is State.POSTED or ctx.settings.dry_run:
        return Outcome(True, replies.GIST_IS_READY.format(output.url or ""))
    return Outcome(False, replies.GIST_WAS_DELETED)


def _choose_holder(ctx: Context, publication: Publication, installation: Installation) -> None:
    """Their own account if they asked for a gist and have authorized us; else the operator's."""
    output = publication.output
    with ctx.db.read() as connection:
        asked_for_one = preferences.of(
            connection, installation.owner_id, output.account_id or 0
        ).gist
    holder_id = output.account_id if asked_for_one else None
    if holder_id is None or not _client(ctx, holder_id) or _lacks_permission(ctx):
        if not ctx.settings.gist_token:
            return
        holder_id = None
    if holder_id == output.holder_id or ctx.settings.dry_run:
        return
    if holder_id is not None:
        # The operator's gist stays until theirs exists, as GitHub may yet refuse them one.
        publication.forget(State.UNPOSTED, holder_id=holder_id, moving=output.state in _HELD)
        return
    if output.state in _HELD and (place := _place(ctx, publication)):
        publication.withdraw(place)
    _hand_to_operator(publication)


def _hand_to_operator(publication: Publication) -> None:
    if publication.output.moving:
        # The one that it was to replace is found again as one of a lost POST is.
        unknown = dict.fromkeys(("holder_id", "remote_id", "url", "digest"))
        publication.record(state=State.POSTING, moving=False, **unknown)
    else:
        publication.forget(State.UNPOSTED, holder_id=None)


def _withdraw(ctx: Context, publication: Publication) -> None:
    if place := _place(ctx, publication):
        try:
            publication.withdraw(place)
        except RefusedError:
            if _place(ctx, publication):  # Otherwise its holder has revoked the App.
                raise
    _end_move(ctx, publication)


def _end_move(ctx: Context, publication: Publication, kept: str | None = None) -> None:
    """Deletes the operator's gist that this one replaces."""
    if not publication.output.moving or ctx.settings.dry_run:
        return
    if place := _place_with(ctx, publication, holder_id=None):
        for replaced in place.find():
            if replaced.id != kept:  # The operator's account may be the person's own.
                place.delete(replaced.id)
    if publication.output.state in _HELD:
        publication.record(moving=False)
    else:
        publication.forget(publication.output.state, moving=False)


def _lacks_permission(ctx: Context) -> bool:
    return ctx.github.describe().permissions.get("gists") != "write"


def _place(ctx: Context, publication: Publication) -> Gists | None:
    return _place_with(ctx, publication, publication.output.holder_id)


def _place_with(ctx: Context, publication: Publication, holder_id: int | None) -> Gists | None:
    key = publication.output.key
    if client := _client(ctx, holder_id):
        client.pace(ctx.meter, pacing.budget_of_holder(holder_id))
        return Gists(key, client, ctx.github.host, lambda: publication.output.intent_at)
    return None


def _client(ctx: Context, holder_id: int | None) -> UserClient | None:
    if holder_id is not None:
        return user_client(ctx.db, ctx.settings, holder_id)
    token = ctx.settings.gist_token
    return UserClient(ctx.github.host, token) if token else None


def _how_to(ctx: Context) -> str:
    site = public_url(ctx.db, ctx.settings)
    if site and oauth_client(ctx.db, ctx.settings):
        return replies.GIST_NEEDS_AUTHORIZATION.format(f"{site}/sign-in")
    return replies.GIST_NEEDS_SETUP
