"""What `byline serve` says when it has started."""

from collections.abc import Sequence

from bot.auth.credentials import app_credentials, incomplete_app_variables, public_url
from bot.settings import Settings
from bot.store.database import Database
from bot.web.local_clones import LocalClone
from bot.web.operator_token import operator_link


def welcome(
    settings: Settings, db: Database, host: str, port: int, clones: Sequence[LocalClone]
) -> str:
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown}:{port}"
    lines = [
        f"Byline is running at {address}, with its data in {settings.data_dir}",
        "",
        "Open this link. It signs you in as the operator, so keep it to yourself:",
        "",
        f"    {operator_link(settings, address)}",
        "",
    ]
    if clones:
        lines.append(f"It shows the profiles of {', '.join(clone.name for clone in clones)}.")
    if credentials := app_credentials(db, settings):
        webhook = f"{public_url(db, settings) or address}/webhook"
        lines.append(f"GitHub App {credentials.app_id} is set up; its events arrive at {webhook}")
    else:
        lines.append(
            "No GitHub App is set up yet. To make one, choose Connect to GitHub there.\n"
            "If you have one, set GITHUB_APP_ID, GITHUB_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET."
        )
    if incomplete := incomplete_app_variables(settings):
        lines.append(incomplete)
    if settings.dry_run:
        lines.append("This is a dry run: what would be posted is only logged.")
    return "\n".join([*lines, "Stop with Ctrl-C."])
