"""Receives GitHub's deliveries: verify, store, answer. It calls neither git nor GitHub."""

import hmac
import re
from urllib.parse import parse_qs

import structlog
from flask import Blueprint, Response, request
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import RequestEntityTooLarge

from bot.auth.credentials import app_credentials
from bot.errors import BylineError, InputError
from bot.jobs import deliveries
from bot.jobs.intake import MAX_BODY_BYTES, job_for, parse_payload
from bot.web.state import state

blueprint = Blueprint("webhook", __name__)
log = structlog.get_logger()

_SIGNATURE = re.compile(r"sha256=[0-9a-f]{64}")
_NAME = re.compile(r"[\w.:-]{1,100}", re.ASCII)
_BAD_SIGNATURE = "X-Hub-Signature-256 is missing, or was not made with this App's webhook secret."


@blueprint.post("/webhook")
def receive() -> Response:
    event = request.headers.get("X-GitHub-Event", "")
    guid = request.headers.get("X-GitHub-Delivery", "")
    try:
        status, answer = _take(event, guid)
    except RequestEntityTooLarge:
        status, answer = 413, f"The body is over {MAX_BODY_BYTES // 2**20} MiB."
    except InputError as error:
        status, answer = 400, str(error)
    except (BylineError, SQLAlchemyError, OSError) as error:
        log.error("cannot store a delivery", delivery=guid[:100], error=error)
        status, answer = 503, "The delivery could not be stored. Byline will ask for it again."
    log.info("webhook", delivery=guid[:100], name=event[:100], status=status, answer=answer)
    return Response(answer + "\n", status, mimetype="text/plain")


def _take(event: str, guid: str) -> tuple[int, str]:
    # One more than the limit, since a chunked body is cut off there rather than refused.
    request.max_content_length = MAX_BODY_BYTES + 1
    body = request.get_data(cache=False)
    if len(body) > MAX_BODY_BYTES:
        raise RequestEntityTooLarge
    signature = request.headers.get("X-Hub-Signature-256", "")
    if not _SIGNATURE.fullmatch(signature):
        return 401, _BAD_SIGNATURE
    current = state()
    credentials = app_credentials(current.db, current.settings)
    if credentials is None or not credentials.webhook_secret:
        return 503, "No GitHub App is set up here yet."
    digest = hmac.digest(credentials.webhook_secret.encode(), body, "sha256")
    if not hmac.compare_digest(f"sha256={digest.hex()}", signature):
        return 401, _BAD_SIGNATURE

    if not (_NAME.fullmatch(event) and _NAME.fullmatch(guid)):
        raise InputError("X-GitHub-Event or X-GitHub-Delivery is missing or malformed.")
    if body.startswith(b"payload="):  # The hook's content type is set to "form".
        body = parse_qs(body.decode(errors="replace")).get("payload", [""])[0].encode()
    job = job_for(guid, event, parse_payload(body))
    if job is None:
        return 200, "Nothing to do for this event."
    if not deliveries.accept(current.db, job):
        return 200, "Received before."
    current.wake()
    return 202, "Accepted."
