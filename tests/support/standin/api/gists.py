"""Gists, which only a person's token can write."""

import secrets
from dataclasses import dataclass, field

from tests.support.standin import auth, shapes
from tests.support.standin.messages import Response, changed_since, invalid, not_found, paged, route

LONGEST_READ = 1_000_000


@dataclass(eq=False)
class Gist:
    id: str
    owner: object
    description: str
    public: bool
    created_at: float
    updated_at: float
    files: dict = field(default_factory=dict)
    revisions: list = field(default_factory=list)  # every state so far, as anyone can read them


def list_gists(github, request):
    user = auth.require_user(request)
    own = [gist for gist in list(github.gists.values()) if gist.owner is user]
    found = changed_since(request, own[::-1])
    return paged(github, request, found, lambda gist: _shape(github, gist, with_text=False))


def create_gist(github, request):
    user, now, asked = _writer(github, request), github.now, request.json
    public = asked.get("public") in (True, "true")
    gist = Gist(secrets.token_hex(16), user, asked.get("description", ""), public, now, now)
    _write(gist, asked.get("files") or {})
    github.gists[gist.id] = gist
    return Response(201, _shape(github, gist))


def get_gist(github, request, id):
    if request.token and request.token.installation:
        raise auth.not_accessible()
    if id not in github.gists:
        raise not_found()
    return _shape(github, github.gists[id])


def edit_gist(github, request, id):
    gist = _own_gist(github, request, id)
    _write(gist, request.json.get("files") or {})
    gist.description = request.json.get("description", gist.description)
    gist.updated_at = github.now
    return _shape(github, gist)


def delete_gist(github, request, id):
    del github.gists[_own_gist(github, request, id).id]
    return Response(204)


def _writer(github, request):
    user = auth.require_user(request)
    if request.token.kind == "ghu" and github.app.permissions.get("gists") != "write":
        raise auth.not_accessible("gists=write")
    return user


def _own_gist(github, request, id):
    user, gist = _writer(github, request), github.gists.get(id)
    if not gist or gist.owner is not user:
        raise not_found()
    return gist


def _write(gist, changes):
    files = dict(gist.files)
    for name, file in changes.items():
        if file is None and name in files:
            del files[name]
        elif not file or not file.get("content", "").strip() or "/" in name:
            raise invalid("Gist", "files", "files is missing or invalid")
        else:
            files[name] = file["content"]
    if not files:
        raise invalid("Gist", "files", "files is missing or invalid")
    gist.files = files
    gist.revisions.append(dict(files))


def _shape(github, gist, *, with_text=True):
    files = {name: {"filename": name, "size": len(text)} for name, text in gist.files.items()}
    for name, text in gist.files.items() if with_text else ():
        files[name] |= {"content": text[:LONGEST_READ], "truncated": len(text) > LONGEST_READ}
    return {
        **shapes.identity(gist),
        **shapes.times(gist),
        **shapes.links(
            f"{github.api_url}/gists/{gist.id}", "comments commits forks git_pull git_push"
        ),
        "html_url": f"{github.web_url}/gist/{gist.id}",
        "description": gist.description,
        "public": gist.public,
        "files": files,
        "comments": 0,
        "user": None,
        "owner": shapes.user(gist.owner),
    }


ROUTES = [
    route("GET", "/gists", list_gists),
    route("POST", "/gists", create_gist),
    route("GET", "/gists/<id>", get_gist),
    route("PATCH", "/gists/<id>", edit_gist),
    route("DELETE", "/gists/<id>", delete_gist),
]
