"""A small project on the stand-in, and short ways to say what happens to it."""

import re
from dataclasses import dataclass

from bot.store import repositories
from tests.support import visits
from tests.support.repos import ANN, JO, MIRA, Repo, lines

TODAY = "2025-04-10"


@dataclass
class Project:
    """A repository on the stand-in, with the work tree behind it."""

    scene: "Scene"
    repo: Repo
    hub: object

    def commit(self, message, files=None, *, author=MIRA, date=None):
        """Committed now, whenever it was written."""
        now = f"@{int(self.scene.github.now)} +0000"
        return self.repo.commit(message, files, author=author, date=date or now, committed=now)

    def push(self, message, files=None, **details):
        sha = self.commit(message, files, **details)
        self.hub.push()
        self.scene.run()
        return sha

    def merge(self, user, title, *, author=MIRA, trailer="", pull=None):
        pull = pull or self.hub.open_pull(user, title)
        self.commit(f"{title} (#{pull.number})\n\n{trailer}", author=author)
        pull.merge()
        self.scene.run()
        return pull

    def configure(self, settings):
        self.push("Tune the bot", {".github/byline.yml": settings}, author=ANN)

    def ask(self, user, command="/profile"):
        """Opens a pull request as that user, and comments on it."""
        pull = self.hub.open_pull(user, "Work in progress")
        self.scene.say(pull, user, command)
        return pull

    @property
    def summaries(self):
        return [comment for issue in self.hub.bot_issues for comment in issue.bot_comments]

    @property
    def stored(self):
        with self.scene.byline.db.read() as connection:
            return repositories.get(connection, self.hub.id)


class Scene:
    def __init__(self, byline, github, folder):
        self.byline, self.github, self._folder = byline, github, folder
        byline.set_time(TODAY)
        self.mira = github.user("mira", emails=["mira@lumen.example"])
        self.jo = github.user("jo", emails=["jo@lumen.example"])
        self.ann = github.user("ann", emails=["ann@harbor.example"])  # has write access
        self.newcomer = github.user("newcomer")

    def project(self, name, **details):
        repo = Repo(self._folder / name)
        hub = self.github.repository(name, repo, **details)
        hub.grant(self.ann, "write")
        return Project(self, repo, hub)

    def engine(self, name="lumen/engine", **details):
        """Mira worked in February and March, and Jo in March, once together with her."""
        project = self.project(name, **details)
        commit = project.repo.commit
        commit("Add the parser", {"parser.py": lines(30, "x =")}, date="2025-02-10")
        commit("Add a query cache", {"cache.py": lines(20, "x =")}, date="2025-03-05")
        commit(
            f"Fix a crash on empty input\n\nCo-authored-by: {MIRA}",
            {"parser.py": lines(32, "x =")},
            author=JO,
            date="2025-03-20",
        )
        return project

    def side_project(self, name, message="Add the theme", path="theme.css", **details):
        project = self.project(name, **details)
        project.repo.commit(message, {path: lines(10)}, date="2025-01-15")
        return project

    def install(self, *projects):
        installation = self.github.install(*(project.hub for project in projects))
        self.run()
        return installation

    def run(self, **options):
        """Also waits for a job's first few retries."""
        return self.byline.drain(**{"within": 12, **options})

    def wait(self, seconds, **options):
        self.byline.advance(seconds)
        return self.run(**options)

    def go_to(self, moment, **options):
        self.byline.set_time(moment)
        return self.run(**options)

    def say(self, thread, user, text):
        comment = thread.comment(user, text)
        self.run()
        return comment

    def give_gist_token(self):
        operator = self.github.user("operator")
        self.byline.configure(gist_token=self.github.personal_token(operator))
        return operator

    def sign_in(self, user):
        assert visits.sign_in(self.byline.app.test_client(), self.github, user).status_code < 400
        self.run()

    @property
    def gists(self):
        return list(self.github.gists.values())


def only(found):
    assert len(found) == 1, found
    return found[0]


def ever_said(comment):
    """Its text with its edit history, which GitHub shows to every reader."""
    return "\n".join([*comment.edits, comment.body])


def ever_held(gist):
    return repr([gist.description, gist.files, gist.revisions])


def commits_in(comment):
    """The count in its headline."""
    return int(re.search(r"([\d,]+)\** commits?\b", comment.body)[1].replace(",", ""))
