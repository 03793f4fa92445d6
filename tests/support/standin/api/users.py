"""Accounts, and what a person who signed in can reach."""

from tests.support.standin import auth, shapes
from tests.support.standin.messages import ApiError, not_found, paged, route


def get_me(github, request):
    return shapes.profile(auth.require_user(request))


def get_by_login(github, request, login):
    return _profile(github.find_user(login))


def get_by_id(github, request, id):
    return _profile(next((each for each in github.users if each.id == id), None))


def list_installations(github, request):
    return paged(github, request, _reachable(github, request), shapes.installation, "installations")


def list_repositories(github, request, id):
    installation = next((each for each in _reachable(github, request) if each.id == id), None)
    if not installation:
        raise not_found()
    if installation.suspended_at:
        raise ApiError(403, "This installation has been suspended")
    found = _readable(installation, request.token.user)
    return paged(github, request, found, shapes.repository, "repositories")


def _profile(user):
    if not user:
        raise not_found()
    return shapes.profile(user)


def _reachable(github, request):
    user = auth.require_user(request)
    if request.token.kind != "ghu":
        raise ApiError(403, "You must authenticate with an access token authorized to a GitHub App")
    return [each for each in github.installations if not each.deleted and _readable(each, user)]


def _readable(installation, user):
    return [each for each in installation.repositories if each.access(user) != "none"]


ROUTES = [
    route("GET", "/user", get_me),
    route("GET", "/users/<login>", get_by_login),
    route("GET", "/user/<#id>", get_by_id),
    route("GET", "/user/installations", list_installations),
    route("GET", "/user/installations/<#id>/repositories", list_repositories),
]
