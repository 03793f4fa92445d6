"""Real git repositories with invented histories."""

import os
import subprocess
from pathlib import Path

MIRA = "Mira Okafor <mira@lumen.example>"
JO = "Jo Doe <jo@lumen.example>"
ANN = "Ann Talbot <ann@harbor.example>"

CLEAN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def lines(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(count))


class Repo:
    """A work tree whose default branch is `main`."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self._commits = 0
        if not (self.path / ".git").exists():
            self.git("init", "-q", "-b", "main")

    def git(self, *args, input=None, **env):
        identity = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in (("NAME", "Kit Marlow"), ("EMAIL", "kit@lumen.example"))
        }
        done = subprocess.run(
            ["git", *args],
            cwd=self.path,
            env={**os.environ, **CLEAN_GIT, **identity, **env},
            input=input,
            capture_output=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="replace").strip()

    def write(self, files):
        """Text or bytes writes a file, and None deletes it."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, message, files=None, *, author=MIRA, date=None, committed=None):
        """Returns the sha. A date is YYYY-MM-DD (noon, UTC) or anything that git reads."""
        self._commits += 1
        self.write({f"src/part_{self._commits}.py": lines(3, "#")} if files is None else files)
        name, _, email = author.removesuffix(">").partition(" <")
        authored = _git_date(date or f"@{1_741_600_000 + self._commits * 60} +0000")
        self.git("add", "-A", "-f")
        self.git(
            *("commit", "-q", "--allow-empty", "--allow-empty-message"),
            *("--cleanup=verbatim", "-F", "-"),
            input=message.encode() if isinstance(message, str) else message,
            GIT_AUTHOR_NAME=name,
            GIT_AUTHOR_EMAIL=email,
            GIT_AUTHOR_DATE=authored,
            GIT_COMMITTER_DATE=_git_date(committed) if committed else authored,
        )
        return self.head

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")


def _git_date(date):
    return f"{date}T12:00:00+00:00" if len(date) == len("YYYY-MM-DD") else date
