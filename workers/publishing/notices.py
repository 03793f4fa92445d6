"""The two issues that Byline may open in a repository."""

from sqlalchemy import Connection

from bot.render.markdown.escape import code_block
from bot.store import outputs
from bot.store.repositories import InstalledRepository
from workers.publishing import wanted
from workers.publishing.places import Draft

STANDING_ISSUE = Draft(
    title="Monthly summaries",
    body=(
        "When a month ends, Byline sums up its work in a comment here: what shipped, what was "
        "fixed, and who did it.\n\n"
        "Subscribe to this issue to get each one, or comment `/profile help` to see what else "
        "Byline does. Closing the issue does not stop the summaries; `summary: false` in "
        "`.github/byline.yml` does.\n"
    ),
)
_BROKEN = (
    "Byline cannot use this repository's settings:\n\n{}\n\n"
    "This issue closes by itself once the file on the default branch is mended.\n"
)
_MENDED = "Byline's settings could not be read for a while, and are in order again.\n"


def settings_issue(error: str | None) -> Draft:
    body = _BROKEN.format(code_block(error)) if error else _MENDED
    return Draft(body, title="Byline cannot read its settings file", open=error is not None)


def report_settings(
    connection: Connection, repository: InstalledRepository, error: str | None
) -> None:
    """Says each thing once: nothing happens while the same error stands."""
    issue = wanted.settings_issue(repository, error)
    known = outputs.get(connection, issue.key)
    if error == (known.text if known else None):
        return
    if error:
        outputs.ask(connection, issue, "text")
    else:
        outputs.record(connection, issue.key, text=None)
        outputs.touch(connection, [issue])
