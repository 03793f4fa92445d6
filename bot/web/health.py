"""What a load balancer asks: is the process alive, and can it take a delivery?"""

import structlog
from flask import Blueprint, Response
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import BylineError
from bot.store.migrate import check_schema
from bot.web.state import state

blueprint = Blueprint("health", __name__)
log = structlog.get_logger()


@blueprint.get("/healthz")
def alive() -> Response:
    return _plain("ok")


@blueprint.get("/readyz")
def ready() -> Response:
    """Redis is not asked: without it a delivery is still stored, and a page still served."""
    try:
        check_schema(state().db)
    except BylineError as error:
        return _plain(str(error), 503)
    except SQLAlchemyError as error:
        log.error("the database does not answer", error=error)
        return _plain("The database does not answer.", 503)
    return _plain("ok")


def _plain(text: str, status: int = 200) -> Response:
    return Response(text + "\n", status, mimetype="text/plain")
