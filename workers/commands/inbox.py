"""Takes one person's commands in the order written, coalescing and limiting a flood."""

from collections.abc import Sequence
from contextlib import suppress

from bot.github.errors import RateLimitedError, TransientError
from bot.store import commands, repositories
from bot.store.commands import Command, Stage
from bot.store.jobs import Job
from workers.commands import replies
from workers.commands.actions import act
from workers.commands.answers import SEEN, react, reply
from workers.commands.parser import Verb
from workers.context import Context

COMMANDS_AN_HOUR = 20
_UNTAKEN = (Stage.NEW, Stage.ACKNOWLEDGED)
_TAKEN = (Stage.ACKNOWLEDGED, Stage.WAITING, Stage.DONE)
_UNDOES = {
    Verb.HIDE: Verb.SHOW,
    Verb.SUBSCRIBE: Verb.UNSUBSCRIBE,
    Verb.QUALITY_OFF: Verb.QUALITY,
}
_OPPOSITE: dict[str, Verb] = {**_UNDOES, **{second: first for first, second in _UNDOES.items()}}
_NEVER_LIMITED = (Verb.HIDE, Verb.QUALITY_OFF, Verb.UNSUBSCRIBE)


def run_commands(ctx: Context, job: Job) -> None:
    installation_id, sender_id = map(int, job.key.split(":"))
    with ctx.db.read() as connection:
        sent = commands.find(connection, installation_id=installation_id, sender_id=sender_id)
    hour_ago = ctx.now() - 3600
    recent = [each for each in sent if each.state in _TAKEN and each.received_at > hour_ago]
    warned = any(each.state is Stage.LIMITED and each.received_at > hour_ago for each in sent)

    for index, command in enumerate(sent):
        if command.state not in _UNTAKEN:
            continue
        with ctx.db.read() as connection:
            repository = repositories.get(connection, command.repository_id)
        if not repository or repository.suspended or repository.installation_id != installation_id:
            continue  # The installation's job calls again when it knows the repository.
        if _is_superseded(command, sent[index + 1 :]):
            _advance(ctx, command, Stage.COALESCED)
            continue
        if command.state is Stage.NEW:
            is_over_limit = len(recent) >= COMMANDS_AN_HOUR
            if is_over_limit and command.verb not in _NEVER_LIMITED:
                with ctx.db.write() as connection:
                    if not warned:
                        reply(connection, command, replies.TOO_MANY.format(COMMANDS_AN_HOUR))
                    commands.record(connection, command, state=Stage.LIMITED)
                warned = True
                continue
            if is_over_limit:
                act(ctx, repository, command, quietly=True)
                continue
            recent.append(command)
            # A wish to be hidden must not wait for GitHub to take a reaction.
            with suppress(RateLimitedError, TransientError):
                react(ctx, command, SEEN)
            _advance(ctx, command, Stage.ACKNOWLEDGED)
        act(ctx, repository, command)


def _is_superseded(command: Command, later: Sequence[Command]) -> bool:
    """By the same request in the same thread, or by the opposite wish delivered out of order."""
    request = (command.repository_id, command.thread, command.verb, command.argument)
    return any(
        (each.repository_id, each.thread, each.verb, each.argument) == request
        if each.state is Stage.NEW
        else each.state is Stage.DONE and each.verb == _OPPOSITE.get(command.verb)
        for each in later
    )


def _advance(ctx: Context, command: Command, state: Stage) -> None:
    with ctx.db.write() as connection:
        commands.record(connection, command, state=state)
