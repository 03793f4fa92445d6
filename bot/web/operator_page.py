"""How the server is doing, for its operator."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from bot import clock
from bot.auth.credentials import app_credentials
from bot.jobs.status import load_status, retry_failed
from bot.jobs.timers import ALIVE_SECONDS
from bot.web.paging import requested_page
from bot.web.sessions import require_operator
from bot.web.shown_repositories import installed_path
from bot.web.state import state

REPOSITORIES_A_PAGE = 100

blueprint = Blueprint("operator", __name__, url_prefix="/operator")
blueprint.before_request(require_operator)


@blueprint.get("")
def operator_page() -> str:
    db, settings = state().db, state().settings
    status = load_status(db)
    troubled_first = sorted(status.repositories, key=lambda entry: not entry.problem)
    return render_template(
        "operator.html",
        status=status,
        page=requested_page(troubled_first, REPOSITORIES_A_PAGE, "#repositories"),
        now=clock.now(),
        alive_seconds=ALIVE_SECONDS,
        is_connected=app_credentials(db, settings) is not None,
        is_dry_run=settings.dry_run,
        retried=request.args.get("retried", type=int),
        installed_path=installed_path,
    )


@blueprint.post("/retry")
def retry() -> Response:
    """One failed job, or without `job`, all of them."""
    job = request.form.get("job")
    if job is not None and not (job.isascii() and job.isdecimal() and len(job) < 19):
        abort(400, "A job is named by its number.")
    retried = retry_failed(state().db, None if job is None else [int(job)])
    state().wake()
    return redirect(url_for(".operator_page", retried=retried), 303)
