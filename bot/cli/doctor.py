"""`byline doctor`: checks an installation from git to the webhook, and says how to fix it."""

from typing import Annotated

import typer

from bot.errors import BylineError


def doctor(
    operator_link: Annotated[
        bool,
        typer.Option(
            "--operator-link", help="Only print the link that signs a browser in as the operator."
        ),
    ] = False,
) -> None:
    """Check git, the database, the broker, the workers and the GitHub App."""
    from bot.cli.checks import server
    from bot.cli.checks.finding import Verdict
    from bot.settings import load_settings

    settings = load_settings()
    if operator_link:
        typer.echo(server.link_for_operator(settings))
        return
    colours = {Verdict.OK: "green", Verdict.WARNING: "yellow", Verdict.FAILED: "red"}
    failures = 0
    for finding in server.examine(settings):
        verdict = typer.style(f"{finding.verdict:<8}", fg=colours.get(finding.verdict))
        typer.echo(f"{verdict}{finding.subject:<14}{finding.detail}")
        if finding.cure:
            typer.echo(f"{'':<22}{finding.cure}")
        failures += finding.verdict == Verdict.FAILED
    if failures:
        raise BylineError(f"{failures} {'check' if failures == 1 else 'checks'} failed.")
