"""/setup: registers the App through GitHub's manifest flow, then leads on to installing it."""

import json
from dataclasses import replace
from secrets import token_hex, token_urlsafe

from flask import Blueprint, abort, make_response, redirect, render_template, request, session
from werkzeug import Response

from bot.auth import credentials
from bot.errors import BylineError
from bot.github.app import GitHubApp
from bot.github.errors import GitHubError, NotFoundError
from bot.github.manifest import build_manifest, convert_manifest
from bot.jobs.status import load_status
from bot.jobs.work import CHECK_INSTALLATIONS
from bot.store import commits, repositories
from bot.web import sessions
from bot.web.headers import reloading
from bot.web.setup_form import SetupForm, address_problem, problems, read_form
from bot.web.sign_in import can_sign_in
from bot.web.state import state

MOST_ROWS = 100

blueprint = Blueprint("setup", __name__, url_prefix="/setup")


@blueprint.get("")
def show() -> Response:
    sessions.require_operator()
    if app := _app():
        return _progress(app)
    settings = state().settings
    here = "" if address_problem(sessions.origin(), settings) else sessions.origin()
    return _form(SetupForm(settings.public_url or here), {})


@blueprint.post("")
def review() -> Response:
    _require_open()
    settings = state().settings
    form = read_form(request.form, settings)
    if wrong := problems(form, settings):
        return _form(form, wrong)
    registration = session["registration"] = {"state": token_urlsafe(24), "url": form.public_url}
    manifest = build_manifest(form.app_name, form.public_url, sessions.origin(), gists=form.gists)
    target = credentials.github_host(settings).app_settings_url(
        "new", form.organization, state=registration["state"]
    )
    page = render_template(
        "setup/review.html", form=form, manifest=json.dumps(manifest), target=target
    )
    return make_response(page)


@blueprint.get("/registered")
def registered() -> Response:
    _require_open()
    db, settings, registration = state().db, state().settings, session.get("registration", {})
    code = request.args.get("code")
    if not code or not sessions.matches(request.args.get("state"), registration.get("state")):
        abort(400, "This registration was not started in this browser. Start again at /setup.")
    host = credentials.github_host(settings)
    try:
        given = convert_manifest(host, code)
    except NotFoundError:
        abort(
            400,
            "GitHub no longer knows this registration: it lasts an hour, and works once. "
            "Delete the unused App on GitHub, and start again at /setup.",
        )
    except BylineError as error:
        abort(502, f"{str(error).rstrip('.')}. Reload this page to try again.")
    secret = given.webhook_secret or token_hex(32)
    new = replace(given, webhook_secret=secret, public_url=registration["url"])
    if not credentials.store_credentials(db, settings, new):
        abort(409, "Another App was registered first. Delete the second one on GitHub.")
    del session["registration"]
    if not given.webhook_secret:
        _give_webhook_secret(GitHubApp(host, new.app_id, new.private_key), secret)
    return redirect("/setup", 303)


@blueprint.get("/installed")
def installed() -> Response:
    """GitHub sends whoever installs the App here. The id that it adds can be forged: unused."""
    if not sessions.is_operator():
        return redirect("/", 303)
    # Finds the installation even if the tunnel is not up yet and its event was lost.
    state().enqueue(CHECK_INSTALLATIONS)
    return redirect("/setup?installed=1", 303)


def _app() -> GitHubApp | None:
    try:
        return credentials.current_app(state().db, state().settings)
    except BylineError as error:
        abort(503, str(error))


def _require_open() -> None:
    sessions.require_operator()
    if _app():
        abort(409, "A GitHub App is set up already, so another cannot be registered.")


def _give_webhook_secret(app: GitHubApp, secret: str) -> None:
    try:
        app.set_webhook_secret(secret)
    except GitHubError as error:
        abort(502, f"The App is stored, but has no webhook secret: {error}. Run `byline doctor`.")


def _form(form: SetupForm, wrong: dict[str, str]) -> Response:
    settings = state().settings
    page = render_template(
        "setup/form.html",
        form=form,
        problems=wrong,
        address_is_fixed=bool(settings.public_url),
        local_url=f"http://127.0.0.1:{request.environ.get('SERVER_PORT', settings.port)}",
        github_url=settings.github_web_url,
        notice=credentials.incomplete_app_variables(settings),
    )
    return make_response(page, 400 if wrong else 200)


def _progress(app: GitHubApp) -> Response:
    try:
        install_url, trouble = app.host.install_url(app.identity.slug), None
    except BylineError as error:
        install_url, trouble = None, str(error)
    with state().db.read() as connection:
        served = repositories.every(connection)
        unfinished = [each for each in served if not _is_read(each)]
        shown = sorted(served, key=_is_read)[:MOST_ROWS]
        counts = commits.count_read(connection, [each.id for each in shown])
    causes = {failure.repository: failure.cause for failure in load_status(state().db).failed}
    awaited = "installed" in request.args and not served
    updating = bool(unfinished or awaited) and "paused" not in request.args
    page = render_template(
        "setup/progress.html",
        install_url=install_url,
        trouble=trouble,
        repositories=shown,
        total=len(served),
        unfinished=len(unfinished),
        counts=counts,
        causes=causes,
        signs_in_first=can_sign_in() and sessions.viewer() is None,
        awaited=awaited,
        updating=updating,
    )
    return reloading(make_response(page)) if updating else make_response(page)


def _is_read(repository: repositories.InstalledRepository) -> bool:
    return repository.complete and repository.enriched_at is not None
