"""Reactions and replies: how a command's sender learns what became of it."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from bot.github.errors import NotFoundError, RefusedError
from bot.jobs import work
from bot.jobs.jobs import Job, Queue, enqueue
from bot.store import commands, outputs
from bot.store.commands import Command, CommandState
from bot.store.outputs import Output, OutputKind
from workers.app import task
from workers.checkouts import served
from workers.context import Context
from workers.publishing import outbox

SEEN = "eyes"
SUCCEEDED = "rocket"
FAILED = "confused"


class Answer(Struct, frozen=True):
    """What a command's sender is told: a reaction for success or failure, and perhaps a reply."""

    succeeded: bool
    reply: str | None = None


@task("reaction")
def react(ctx: Context, job: Job) -> None:
    """Adds a reaction to a comment. It is a job of its own, so that nothing waits for it."""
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
    ctx: Context, answered: Sequence[Command], result: Answer, *, gist_key: str | None = None
) -> None:
    """Marks commands as done, and queues the reaction and any reply to each."""
    for command in answered:
        with ctx.db.write() as connection:
            if result.reply:
                reply(connection, command, result.reply, gist_key=gist_key)
            commands.record(connection, command, state=CommandState.DONE)
            enqueue(
                connection, work.reaction_job(command, SUCCEEDED if result.succeeded else FAILED)
            )


def reply(
    connection: Connection, command: Command, text: str, *, gist_key: str | None = None
) -> None:
    """Queues a reply. Each person has one in a thread, which is edited to say the latest."""
    output = Output(
        outputs.key_of(OutputKind.REPLY, command.repository_id, command.thread, command.sender_id),
        OutputKind.REPLY,
        command.installation_id,
        command.repository_id,
        command.thread,
        reply=text,
        gist_key=gist_key,
    )
    outbox.enqueue_post(connection, output, "reply", "gist_key", queue=Queue.COMMANDS)
