"""A hosted repository, and what its people can do to it."""

import itertools
import os
import subprocess
from pathlib import Path

from tests.support.repos import CLEAN_GIT
from tests.support.standin import shapes
from tests.support.standin.threads import Pull, Thread

NO_COMMIT = "0" * 40


class Repository:
    """Git is served straight from `source`, a Repo or a path, which is never written to."""

    def __init__(self, github, owner, name, source, *, private, fork, id=None):
        self.github = github
        self.id = id or github.next_id()
        self.owner, self.name, self.private, self.fork = owner, name, private, fork
        path = Path(getattr(source, "path", source)).resolve()
        self.git_dir = path / ".git" if (path / ".git").is_dir() else path
        head = (self.git_dir / "HEAD").read_text().strip()
        self.default_branch = head.removeprefix("ref: refs/heads/")
        self.archived = self.deleted = False
        self.has_issues = True
        self.created_at = self.pushed_at = github.now
        self.former_names = []
        self.threads = {}
        self.numbers = itertools.count(1)
        self._grants = {}
        self._announced = {self.default_branch: self.tip()}

    @property
    def full_name(self):
        return f"{self.owner.login}/{self.name}"

    @property
    def installation(self):
        live = (each for each in self.github.installations if not each.deleted)
        return next((each for each in live if self in each.repositories), None)

    @property
    def pulls(self):
        return [thread for thread in list(self.threads.values()) if isinstance(thread, Pull)]

    @property
    def bot_issues(self):
        threads = list(self.threads.values())
        return [each for each in threads if each.user is self.github.app.bot and not each.deleted]

    @property
    def bot_comments(self):
        return [each for thread in list(self.threads.values()) for each in thread.bot_comments]

    def git(self, *args):
        """What git prints, or nothing if it fails."""
        command = ["git", f"--git-dir={self.git_dir}", *args]
        done = subprocess.run(command, env={**os.environ, **CLEAN_GIT}, capture_output=True)
        return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else ""

    def tip(self, branch=None):
        ref = f"refs/heads/{branch or self.default_branch}"
        return self.git("rev-parse", "--verify", "-q", ref) or NO_COMMIT

    def grant(self, user, level):
        """`level` is admin, maintain, write, triage, read or none."""
        self._grants[user] = level

    def access(self, user):
        level = "admin" if user is self.owner else self._grants.get(user, "none")
        return "read" if level == "none" and not self.private else level

    def push(self, branch=None, *, sender=None):
        """Announces where the source's branch now stands."""
        branch = branch or self.default_branch
        before, after = self._announced.get(branch, NO_COMMIT), self.tip(branch)
        self._announced[branch] = after
        self.pushed_at = max(self.github.now, self.pushed_at + 1)
        return self.emit("push", sender=sender, **shapes.push(self, branch, before, after))

    def push_tag(self, tag):
        """Announces that a tag of the source was made, moved or deleted."""
        after = self.git("rev-parse", "-q", "--verify", f"refs/tags/{tag}") or NO_COMMIT
        self.pushed_at = max(self.github.now, self.pushed_at + 1)
        details = shapes.push(self, tag, after, after) | {"ref": f"refs/tags/{tag}"}
        return self.emit("push", **details)

    def open_issue(self, user, title, body="", *, number=None):
        return Thread(self, user, title, body, number)

    def open_pull(self, user, title, body=None, *, labels=(), base=None, number=None):
        pull = Pull(self, user, title, body, number, labels, base or self.default_branch)
        pull.announce("opened", user)
        return pull

    def rename(self, name):
        changes = {"repository": {"name": {"from": self.name}}}
        self.former_names.append(self.full_name.lower())
        self.name = name
        return self.emit("repository", "renamed", changes=changes)

    def transfer(self, owner):
        """Only the new owner's installation hears of it, if there is one."""
        changes = {"owner": {"from": {"user": shapes.user(self.owner)}}}
        if self.installation:
            self.installation.repositories.remove(self)
        self.former_names.append(self.full_name.lower())
        self.owner = self.github.owner(owner)
        if installation := self.github.installation_on(self.owner):
            installation.repositories.append(self)
        return self.emit("repository", "transferred", changes=changes)

    def set_private(self, private=True):
        self.private = private
        return self.emit("repository", "privatized" if private else "publicized")

    def archive(self, archived=True):
        self.archived = archived
        return self.emit("repository", "archived" if archived else "unarchived")

    def set_issues(self, enabled):
        self.has_issues = enabled

    def set_default_branch(self, branch):
        changes = {"default_branch": {"from": self.default_branch}}
        self.default_branch = branch
        return self.emit("repository", "edited", changes=changes)

    def delete(self):
        """GitHub tells an App nothing of this."""
        if self.installation:
            self.installation.repositories.remove(self)
        self.deleted = True

    def emit(self, event, action=None, *, sender=None, by_api=False, **payload):
        installation = self.installation
        if not installation or installation.suspended_at:
            return None
        common = {
            **({"action": action} if action else {}),
            "repository": shapes.repository(self),
            "sender": shapes.user(sender or self.owner),
            "installation": {"id": installation.id, "node_id": f"I_{installation.id}"},
        }
        return self.github.webhooks.emit(event, {**common, **payload}, by_api=by_api)
