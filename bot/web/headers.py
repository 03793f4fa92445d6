"""What a browser or a cache may do with a response."""

from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, Response, request

from bot.settings import Settings
from bot.web.sessions import is_operator, viewer

# An SVG opened by itself is a document, and the card carries its own styles.
CARD_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
REFRESH_SECONDS = 3


def install(app: Flask, settings: Settings) -> None:
    github = urlsplit(settings.github_web_url)
    defaults = {
        # The form that registers the App is posted to GitHub.
        "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:; "
        f"form-action 'self' {github.scheme}://{github.netloc}; "
        "base-uri 'none'; frame-ancestors 'none'",
        "X-Content-Type-Options": "nosniff",
        # A private repository's name is in the address of its page.
        "Referrer-Policy": "same-origin",
        "Cache-Control": "private, no-store",
    }

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in defaults.items():
            response.headers.setdefault(name, value)
        return response


def this_address() -> str:
    query = urlencode(request.args)
    return quote(request.script_root + request.path) + (query and f"?{query}")


def reloading(response: Response) -> Response:
    """It names the address, since a browser that is at a #fragment would only scroll to it."""
    response.headers["Refresh"] = f"{REFRESH_SECONDS}; url={this_address()}"
    return response


def revalidated(response: Response, *, is_public: bool) -> Response:
    """A cache may keep it, but must ask before each use, so that hiding takes effect at once.

    A shared cache may keep only what an anonymous visitor was shown of a public repository.
    """
    is_shareable = is_public and viewer() is None and not is_operator()
    response.headers["Cache-Control"] = f"{'public' if is_shareable else 'private'}, no-cache"
    response.vary.add("Cookie")
    response.add_etag()
    response.make_conditional(request)
    return response
