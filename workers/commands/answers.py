"""Reactions and replies: how a command's sender learns what became of it."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from bot.github.errors import NotFoundError, RefusedError
from bot.jobs import work
from bot.jobs.jobs import Job, Queue, enqueue
from bot.store import commands, outputs
from bot.store.commands import Command, Stage
from bot.store.outputs import Kind, Output
from workers.checkouts import served
from workers.context import Context

SEEN = "eyes"
SUCCEEDED = "rocket"
FAILED = "confused"


class Outcome(Struct, frozen=True):
    succeeded: bool
    reply: str | None = None


def react(ctx: Context, job: Job) -> None:
    """A job of its own, so that nothing waits for GitHub to take a reaction."""
    comment_id, content = job.key.split(":")
    repository = served(ctx, job.repository_id)
    if repository is None:
        return
    if ctx.settings.dry_run:
        ctx.log.info("dry run: would react", comment=comment_id, reaction=content)
        return
    client = ctx.installation(repository.installation_id).repository(repository.id)
    try:
        client.react(int(comment_id), content)
    except (NotFoundError, RefusedError) as error:
        # The comment is gone or its thread is locked. What it asked for still stands.
        ctx.log.info("could not react", cause=str(error))


def answer(
    ctx: Context, answered: Sequence[Command], outcome: Outcome, *, about: str | None = None
) -> None:
    for command in answered:
        with ctx.db.write() as connection:
            if outcome.reply:
                reply(connection, command, outcome.reply, about=about)
            commands.record(connection, command, state=Stage.DONE)
            enqueue(
                connection, work.reaction_job(command, SUCCEEDED if outcome.succeeded else FAILED)
            )


def reply(connection: Connection, command: Command, text: str, *, about: str | None = None) -> None:
    """Each person has one reply in a thread, which says whatever there last was to say."""
    wanted = Output(
        outputs.key_of(Kind.REPLY, command.repository_id, command.thread, command.sender_id),
        Kind.REPLY,
        command.installation_id,
        command.repository_id,
        command.thread,
        text=text,
        about=about,
    )
    outputs.ask(connection, wanted, "text", "about", queue=Queue.COMMANDS)
