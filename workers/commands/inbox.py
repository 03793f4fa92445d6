"""Runs each sender's commands in order, dropping repeats and limiting a flood."""

from collections.abc import Sequence

from bot.github.errors import Refusal, RefusedError
from bot.github.values import Comment, Issue, account_of
from bot.jobs import work
from bot.jobs.jobs import Job, enqueue
from bot.store import commands
from bot.store.commands import Command, CommandState
from bot.store.repositories import InstalledRepository
from workers.app import task
from workers.checkouts import served
from workers.commands import replies
from workers.commands.actions import act
from workers.commands.answers import SEEN, Answer, answer, reply
from workers.commands.parser import Verb, parse
from workers.context import Context

COMMANDS_AN_HOUR = 20
# Each `hide` after a `show` has every summary that names the person posted anew.
RETURNS_A_DAY = 3

_HOUR = 3600
_UNTAKEN = (CommandState.NEW, CommandState.ACKNOWLEDGED)
_TAKEN = (CommandState.ACKNOWLEDGED, CommandState.WAITING, CommandState.DONE)
_TAKING_BACK: dict[str, str] = {
    Verb.HIDE: Verb.SHOW,
    Verb.UNSUBSCRIBE: Verb.SUBSCRIBE,
    Verb.QUALITY_OFF: Verb.QUALITY,
    Verb.UNPIN: Verb.PIN,
}
_OPPOSITE = _TAKING_BACK | {second: first for first, second in _TAKING_BACK.items()}


def store_commands(
    ctx: Context, installation_id: int, repository_id: int, thread: Issue, comment: Comment
) -> None:
    """Stores a comment's commands and queues a job for each. A second call adds nothing."""
    author, sender = account_of(thread.user), account_of(comment.user)
    if sender is None:
        return
    found = [
        Command(
            comment_id=comment.id,
            position=position,
            installation_id=installation_id,
            repository_id=repository_id,
            thread=thread.number,
            sender_id=sender.id,
            sender_login=sender.login,
            author_id=author.id if author else None,
            author_login=author.login if author else None,
            author_is_bot=bool(author and author.is_bot),
            verb=request.verb,
            argument=request.argument,
            received_at=int(ctx.now()),
        )
        for position, request in enumerate(parse(comment.body))
    ]
    if found:
        with ctx.db.write() as connection:
            commands.add(connection, found)
            enqueue(connection, *map(work.command_job, found))


@task("command")
def run_command(ctx: Context, job: Job) -> None:
    """Runs the command that the job's key names, unless a later one has replaced it."""
    installation_id, sender_id, *place = map(int, job.key.split(":"))
    with ctx.db.read() as connection:
        sent = commands.find(connection, installation_id=installation_id, sender_id=sender_id)
    command = next((each for each in sent if [each.comment_id, each.position] == place), None)
    if command is None or command.state not in _UNTAKEN:
        return
    repository = served(ctx, command.repository_id)
    if repository is None or repository.installation_id != installation_id:
        return  # The installation's job calls again when it knows the repository.
    if _is_superseded(command, sent[sent.index(command) + 1 :]):
        with ctx.db.write() as connection:
            commands.record(connection, command, state=CommandState.COALESCED)
    else:
        _take(ctx, repository, command, sent)


def _take(
    ctx: Context, repository: InstalledRepository, command: Command, sent: Sequence[Command]
) -> None:
    if command.state is CommandState.NEW:
        limit = _limit_reached(command, sent, ctx.now())
        if limit and command.verb in _TAKING_BACK:
            act(ctx, repository, command, quietly=True)
            return
        with ctx.db.write() as connection:
            if limit:
                hour_ago = ctx.now() - _HOUR
                if not any(
                    c.state is CommandState.LIMITED and c.received_at > hour_ago for c in sent
                ):
                    reply(connection, command, limit)
                commands.record(connection, command, state=CommandState.LIMITED)
                return
            commands.record(connection, command, state=CommandState.ACKNOWLEDGED)
            enqueue(connection, work.reaction_job(command, SEEN))
    try:
        act(ctx, repository, command)
    except RefusedError as error:
        if error.reason is not Refusal.NOT_ACCESSIBLE:
            raise
        ctx.log.warning("a command was refused", cause=str(error))
        answer(ctx, [command], Answer(False, replies.REFUSED))


def _limit_reached(command: Command, sent: Sequence[Command], now: float) -> str | None:
    """The reply that names the rate limit this command exceeds, or None if it exceeds none."""
    taken = [each for each in sent if each.state in _TAKEN]
    if sum(each.received_at > now - _HOUR for each in taken) >= COMMANDS_AN_HOUR:
        return replies.TOO_MANY.format(COMMANDS_AN_HOUR)
    returns = sum(each.verb == Verb.SHOW and each.received_at > now - 24 * _HOUR for each in taken)
    if command.verb == Verb.SHOW and returns >= RETURNS_A_DAY:
        return replies.TOO_MANY_RETURNS.format(RETURNS_A_DAY)
    return None


def _is_superseded(command: Command, later: Sequence[Command]) -> bool:
    """Whether a later command repeats this one, or is its opposite and has already been done."""
    request = (command.repository_id, command.thread, command.verb, command.argument)
    if command.verb in (Verb.PIN, Verb.UNPIN):  # Each thread has a pin of its own.
        later = [each for each in later if (each.repository_id, each.thread) == request[:2]]
    return any(
        (each.repository_id, each.thread, each.verb, each.argument) == request
        if each.state is CommandState.NEW
        else each.state is CommandState.DONE and each.verb == _OPPOSITE.get(command.verb)
        for each in later
    )
