"""Finds the repository that a path names, and answers for it, its commits and pull requests."""

from tests.support.standin import auth, shapes
from tests.support.standin.api import issues
from tests.support.standin.messages import dispatch, not_found, paged, redirect, route

LEGACY_LEVELS = {"maintain": "write", "triage": "read"}


def by_id(github, request, id, rest):
    repository = next((each for each in github.repositories if each.id == id), None)
    auth.require_read(request, repository)
    return dispatch(INNER_ROUTES, github, request, rest, repository)


def by_name(github, request, owner, name, rest):
    repository = github.find_repository(f"{owner}/{name}")
    auth.require_read(request, repository)
    if repository.full_name.lower() != f"{owner}/{name}".lower():
        url = f"{github.api_url}/repositories/{repository.id}{rest}"
        return redirect(url, 301 if request.method == "GET" else 307, **request.query)
    return dispatch(INNER_ROUTES, github, request, rest, repository)


def get_repository(github, request, repository):
    return shapes.repository(repository)


def get_permission(github, request, repository, login):
    user = github.find_user(login)
    if not user:
        raise not_found()
    role = repository.access(user)
    return {
        "permission": LEGACY_LEVELS.get(role, role),
        "role_name": role,
        "user": {**shapes.user(user), "role_name": role},
    }


def list_commits(github, request, repository):
    auth.require_read(request, repository, "contents")
    start = request.query.get("sha", repository.default_branch)
    most = int(request.query.get("per_page", 30)) * int(request.query.get("page", 1)) + 1
    fields = "--format=%H%x00%an%x00%ae%x00%aI%x00%s"
    log = repository.git("log", f"-{most}", fields, "--end-of-options", start, "--")
    if not log:
        raise not_found()
    rows = [line.split("\0") for line in log.split("\n")]
    return paged(github, request, rows, lambda row: _commit(repository, *row))


def list_pulls(github, request, repository):
    auth.require_read(request, repository, "pull_requests")
    state = request.query.get("state", "open")
    order = f"{request.query.get('sort', 'created')}_at"
    found = sorted(
        (each for each in repository.pulls if state in ("all", each.state)),
        key=lambda each: (int(getattr(each, order)), each.id),
        reverse=request.query.get("direction", "desc") == "desc",
    )
    return paged(github, request, found, lambda it: _as_of(request, shapes.listed_pull(it)))


def get_pull(github, request, repository, number):
    return _as_of(request, shapes.pull(_pull(request, repository, number)))


def _as_of(request, pull):
    if request.version >= "2026-03-10":
        del pull["merge_commit_sha"]
    return pull


def list_reviews(github, request, repository, number):
    pull = _pull(request, repository, number)
    return paged(github, request, pull.reviews, lambda each: shapes.review(pull, each))


def _pull(request, repository, number):
    auth.require_read(request, repository, "pull_requests")
    pull = repository.threads.get(number)
    if not hasattr(pull, "reviews"):
        raise not_found()
    return pull


def _commit(repository, sha, name, email, date, subject):
    url = f"{shapes.repository_url(repository)}/commits/{sha}"
    signature = {"name": name, "email": email, "date": date}
    linked = repository.github.user_with_address(email)
    return {
        **shapes.links(url, "comments html"),
        **dict.fromkeys(("author", "committer"), shapes.user(linked) if linked else None),
        "sha": sha,
        "node_id": f"C_{sha}",
        "parents": [],
        "commit": {
            **dict.fromkeys(("author", "committer"), signature),
            "message": subject,
            "comment_count": 0,
            "tree": {"sha": sha, "url": url},
            "url": url,
        },
    }


INNER_ROUTES = [
    route("GET", "", get_repository),
    route("GET", "/collaborators/<login>/permission", get_permission),
    route("GET", "/commits", list_commits),
    route("GET", "/pulls", list_pulls),
    route("GET", "/pulls/<#number>", get_pull),
    route("GET", "/pulls/<#number>/reviews", list_reviews),
    *issues.ROUTES,
]
ROUTES = [
    route(method, template + "(?P<rest>|/.*)", handler)
    for method in ("GET", "POST", "PATCH", "DELETE")
    for template, handler in (("/repositories/<#id>", by_id), ("/repos/<owner>/<name>", by_name))
]
