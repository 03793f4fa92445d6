"""Git's smart HTTP protocol, for reading only, through `git http-backend`."""

import base64
import os
import subprocess
import tempfile
from urllib.parse import urlencode

from tests.support.repos import CLEAN_GIT
from tests.support.standin import auth
from tests.support.standin.messages import Response, redirect

SERVER_CONFIG = {
    "http.receivepack": "false",
    "http.getanyfile": "false",
    "uploadpack.allowFilter": "true",
    "uploadpack.allowAnySHA1InWant": "true",
    # Serves a copy that lacks some blobs as it is, where git would give up.
    "uploadpack.packObjectsHook": 'pack() { "$@" --missing=allow-any; }; pack',
}


def serve(github, request):
    full_name, _, rest = request.path.removeprefix("/").partition(".git/")
    repository = github.find_repository(full_name)
    if refusal := _refusal(github, request, repository):
        return refusal
    if repository.full_name.lower() != full_name.lower():
        return redirect(f"{github.web_url}/{repository.full_name}.git/{rest}", 301, **request.query)
    return _run_backend(request, repository.git_dir, rest)


def _refusal(github, request, repository):
    challenge = Response(401, "Invalid username or token.", {"WWW-Authenticate": 'Basic realm=""'})
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    token = None
    if scheme:
        basic = base64.b64decode(encoded).decode() if scheme.lower() == "basic" else ""
        token = auth.live_token(github, basic.partition(":")[2])
        if not token:
            return challenge
        request.actor = auth.actor(token)
    if not auth.can_see(token, repository):
        return Response(404, "Repository not found.") if token else challenge
    if installation := token and token.installation:
        may_not_read = repository.private and "contents" not in installation.permissions
        if installation.suspended_at or may_not_read:
            return Response(403, "Access to this repository was not granted.")
    return None


def _run_backend(request, git_dir, rest):
    env = {
        "PATH": os.environ["PATH"],
        **CLEAN_GIT,
        "GIT_CONFIG_COUNT": str(len(SERVER_CONFIG)),
        **{f"GIT_CONFIG_KEY_{n}": key for n, key in enumerate(SERVER_CONFIG)},
        **{f"GIT_CONFIG_VALUE_{n}": value for n, value in enumerate(SERVER_CONFIG.values())},
        "GIT_PROJECT_ROOT": str(git_dir),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "none",
        "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        "PATH_INFO": f"/{rest}",
        "QUERY_STRING": urlencode(request.query),
        "REQUEST_METHOD": request.method,
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "CONTENT_LENGTH": str(len(request.body)),
        "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
    }
    with tempfile.TemporaryFile() as body:
        body.write(request.body)
        body.seek(0)
        pipes = {"stdin": body, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        backend = subprocess.Popen(["git", "http-backend"], env=env, **pipes)
    headers = {}
    while line := backend.stdout.readline().decode().strip():
        name, _, value = line.partition(": ")
        headers[name] = value
    return Response(int(headers.pop("Status", "200")[:3]), _output(backend), headers)


def _output(backend):
    with backend:
        yield from iter(lambda: backend.stdout.read1(1 << 16), b"")
