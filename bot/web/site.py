"""The pages: their templates and their routes."""

from flask import Flask, Response
from jinja2 import FileSystemLoader

from bot.render.pages.environment import TEMPLATES, configure
from bot.settings import Settings
from bot.web import (
    error_pages,
    headers,
    index_page,
    layout,
    operator_page,
    profile_pages,
    summary_pages,
)

_PLACES = {"installed": "/r/<owner>/<name>", "local": "/local/<name>"}
# A profile links to hundreds of narrowed views, and each costs work that no reader asked for.
_ROBOTS = "User-agent: *\nAllow: /byline.css\nDisallow: /*?\n"


def install(app: Flask, settings: Settings) -> None:
    app.jinja_loader = FileSystemLoader(TEMPLATES)
    configure(app.jinja_env)
    layout.install(app)
    headers.install(app, settings)
    error_pages.install(app)
    app.add_url_rule("/robots.txt", "robots", lambda: Response(_ROBOTS, mimetype="text/plain"))
    app.register_blueprint(index_page.blueprint)
    app.register_blueprint(operator_page.blueprint)
    for place, prefix in _PLACES.items():
        for blueprint in (summary_pages.blueprint, profile_pages.blueprint):
            app.register_blueprint(blueprint, url_prefix=prefix, name=f"{place}_{blueprint.name}")
