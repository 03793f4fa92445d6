"""The stand-in is strict where GitHub is, or the tests that lean on it would prove little."""

import base64
import hashlib
import hmac
import json
import os
import subprocess
import time

import jwt
import pytest
import requests

from bot.github.errors import GitHubError, RateLimitedError, Refusal, RefusedError
from bot.github.users import UserClient
from tests.support.repos import CLEAN_GIT, Repo


def call(github, method, path, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    url = github.api_url + path
    return requests.request(method, url, headers=headers, allow_redirects=False, **options)


def git(*args, token=None):
    basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    header = ["-c", f"http.extraHeader=Authorization: Basic {basic}"] if token else []
    env = {**os.environ, **CLEAN_GIT, "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": ""}
    return subprocess.run(["git", *header, *args], env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("issued", "expires", "issuer", "status"),
    [
        (-60, 540, "4242", 200),
        (-60, 3600, "4242", 401),
        (-900, -300, "4242", 401),
        (0, 60, "7", 404),
    ],
)
def test_a_jwt_is_checked(github, issued, expires, issuer, status):
    now = int(time.time())
    claims = {"iat": now + issued, "exp": now + expires, "iss": issuer}
    token = jwt.encode(claims, github.app.pem, "RS256")
    assert call(github, "GET", "/app", token).status_code == status


def test_a_private_repository_looks_missing_to_another_installation(github, lumen):
    lumen.hub.set_private()
    stranger = lumen.app.installation(github.install(account="harbor").id).git_token()
    statuses = [
        call(github, "GET", "/repos/lumen/engine", token).status_code
        for token in (lumen.api.git_token(), stranger, None, "ghs_made_up")
    ]
    assert statuses == [200, 404, 404, 401]


def test_a_former_name_redirects(github, lumen):
    lumen.hub.rename("motor")
    token, path = lumen.api.git_token(), "/repos/lumen/engine/issues/1/comments"
    assert call(github, "GET", path, token).status_code == 301
    posted = call(github, "POST", path, token, json={"body": "Hello"})
    assert (posted.status_code, lumen.pull.comments) == (307, [])
    assert f"/repositories/{lumen.hub.id}/" in posted.headers["Location"]


def test_an_installation_cannot_write_a_gist(github, lumen):
    with pytest.raises(RefusedError) as refused:
        UserClient(github.host, lumen.api.git_token()).create_gist("Profile", {"a.md": "A"})
    assert (refused.value.reason, github.gists) == (Refusal.NOT_ACCESSIBLE, {})


def test_git_needs_a_live_token_for_a_private_repository(github, lumen, tmp_path):
    url, token = github.host.git_url("lumen/engine"), lumen.api.git_token()
    assert lumen.hub.tip() in git("ls-remote", url).stdout
    lumen.hub.set_private()
    assert git("ls-remote", url).returncode != 0
    clone = tmp_path / "clone"
    assert git("clone", url, str(clone), token=token).returncode == 0
    assert Repo(clone).head == lumen.hub.tip()
    assert git("-C", str(clone), "push", "origin", "HEAD:new", token=token).returncode != 0
    github.advance(3601)
    assert git("ls-remote", url, token=token).returncode != 0


def test_events_are_signed_and_say_how_a_branch_moved(github, tmp_path):
    received = []

    def receive(headers, body):
        digest = hmac.new(github.app.webhook_secret.encode(), body, hashlib.sha256).hexdigest()
        assert headers["X-Hub-Signature-256"] == f"sha256={digest}"
        received.append(json.loads(body))
        return 202

    repo = Repo(tmp_path)
    hub = github.repository("lumen/engine", repo)
    github.install(hub)
    github.deliver_to(receive)
    for rewrite in (False, False, True):
        if rewrite:
            repo.git("reset", "--hard", "HEAD~")
        repo.commit("Work")
        hub.push()
    flags = [(each["created"], each["forced"], len(each["commits"])) for each in received]
    assert flags == [(True, False, 1), (False, False, 1), (False, True, 1)]


def test_no_event_comes_while_held_suspended_or_for_a_deletion(github, lumen):
    before = len(github.deliveries)
    github.hold()
    lumen.installation.suspend()
    lumen.hub.push()
    lumen.installation.unsuspend()
    lumen.hub.delete()
    assert [event.payload["action"] for event in github.release()] == ["suspend", "unsuspend"]
    assert len(github.deliveries) == before


def test_both_rate_limits_bind_and_lift_with_the_clock(github, lumen):
    github.limits.hourly, github.limits.creations = 3, ((2, 60),)
    for _ in range(2):
        lumen.repository.create_comment(1, "Hello")
    with pytest.raises(RateLimitedError, match="secondary"):
        lumen.repository.create_comment(1, "Hello")
    github.advance(61)
    lumen.repository.create_comment(1, "Hello")
    with pytest.raises(RateLimitedError, match="API rate limit") as raised:
        lumen.repository.info()
    github.advance(raised.value.retry_after)
    assert len(lumen.repository.comments(1)) == 3


def test_random_faults_repeat_with_their_seed(github, lumen):
    lumen.repository.info()
    github.faults.hang_seconds = 0

    def failures(seed):
        github.faults.random(seed, 0.3)
        found = []
        for turn in range(30):
            try:
                lumen.repository.info()
            except GitHubError:
                found.append((turn, github.requests[-1].fault))
        return found

    first = failures(1)
    assert 3 < len(first) < 20
    assert first == failures(1) != failures(2)
