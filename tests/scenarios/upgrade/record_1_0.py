"""Writes `release_1_0.json`: a database that release 1.0 left behind, and GitHub's side of it.

It runs on the release's code and test support, not on today's:

    git worktree add ../byline-1.0 3cb977f524997621d0cee85dcf65627d6a7d0efd
    cd ../byline-1.0 && make install
    PYTHONPATH=. .venv/bin/python ../byline/tests/scenarios/upgrade/record_1_0.py
"""

import base64
import json
import tempfile
from pathlib import Path
from types import SimpleNamespace

from bot.store.jobs import Queue, owe
from sqlalchemy import MetaData, select

from bot import clock
from bot.settings import load_settings
from bot.store import commands, leases, timers, work
from bot.store.database import Database
from bot.store.migrate import migrate
from tests.harness import InProcess
from tests.publishing.scenes import Scene
from tests.repos import JO, lines
from tests.standin.github import StandIn

SAM = "Sam Reyes <sam@laptop.example>"


def live(scene):
    """Ordinary use, in which every job gets done."""
    github = scene.github
    scene.give_gist_token()
    engine, site = scene.engine(), scene.side_project("lumen/site")
    old = scene.side_project("lumen/old")
    engine.repo.commit("Apply Reyes's review notes", date="2025-03-21")
    engine.repo.commit("Add a lexer", author="Vera Ek <vera@home.example>", date="2025-03-22")
    scene.install(engine, site, old)
    # Sam's address has no account, and Jo has a second one that has none.
    his = engine.merge(scene.newcomer, "Add a spell checker", author=SAM)
    engine.push("Add a thesaurus", author="Jo Doe <jo@laptop.example>")
    engine.merge(scene.mira, "Add themes").review(scene.jo)
    scene.say(his, scene.newcomer, "/profile hide")
    engine.ask(scene.jo, "/profile hide")
    # Only Mira's trailer says that Kim Park is this account.
    kim = github.user("kp")
    site.push("Add a sitemap", author="Kim Park <kim@laptop.example>")
    site.push(f"Add a footer\n\nCo-authored-by: Kim Park <{kim.noreply}>")
    site.ask(kim, "/profile hide")
    engine.ask(scene.mira, "/profile subscribe\n/profile quality\n/profile gist")
    # A trailer hands Vera's work to Mallory, who publishes its quality figures.
    mallory = github.user("mallory")
    author, trailer = f"Mallory Mint <{mallory.noreply}>", f"Vera Ek <{mallory.noreply}>"
    engine.push(f"Fix a typo\n\nCo-authored-by: {trailer}", author=author)
    engine.ask(mallory, "/profile quality\n/profile")
    engine.configure("timezone: UTC\n")
    return engine, site, old


def stop_midway(scene, engine, site, old):
    """Leaves a job of every kind queued or failed, and a comment posted but not recorded."""

    byline, github, db = scene.byline, scene.github, scene.byline.db

    def run(queue):
        return byline.runner.run_next(queue)

    github.faults.next("500", path="/permission$", times=1000)
    engine.hub.open_issue(scene.ann, "Failed").comment(scene.ann, "/profile summary 2025-02")
    while not byline.parked():
        byline.advance(600)
        scene.run(allow_failures=True)
    github.faults.clear()

    doubtful = engine.hub.open_issue(scene.mira, "Posted but not recorded")
    doubtful.comment(scene.mira, "/profile")
    github.faults.next("lost_reply", method="POST", path=f"/{doubtful.number}/comments$")
    while not doubtful.bot_comments:
        assert run(Queue.EVENTS) or run(Queue.COMMANDS)

    engine.hub.open_issue(scene.mira, "Command queued").comment(scene.mira, "/profile")
    while "command" not in {job.kind for job in byline.owed()}:
        assert run(Queue.EVENTS) or run(Queue.COMMANDS)
    engine.commit("Add a formatter", {"format.py": lines(9, "#")}, author=JO)
    engine.hub.push()
    while run(Queue.EVENTS):
        pass
    old.hub.installation.remove(old.hub)
    while "forget" not in {job.kind for job in byline.owed()}:
        assert run(Queue.EVENTS)
    pull = site.hub.open_pull(scene.ann, "Event queued")
    site.commit(f"Add a search box (#{pull.number})", author="Ann Lee <ann@harbor.example>")
    pull.merge()

    with db.write() as connection:
        queued = commands.find(connection, repository_id=engine.hub.id)[-1]
        owe(
            connection,
            work.reaction_job(queued, "eyes"),
            work.installation_job(engine.hub.installation.id),
            work.enrich_job(engine.hub.id),
            work.backfill_job(engine.hub.id),
            work.summaries_job(engine.hub.id),
            work.withdraw_job(site.hub.id),
            work.quality_job(engine.hub.id, "mira"),
            work.page_job(engine.hub.id, "page all", {"period": {}, "form": "page"}),
        )
    byline.advance(3_600)
    timers.owe_due(db, byline.timers)
    assert leases.claim(db, Queue.BACKFILL), "one job's worker dies"
    missing = byline.handlers.keys() - {job.kind for job in byline.owed()}
    assert not missing, missing


def tables_of(db):
    def plain(value):
        return base64.b64encode(value).decode() if isinstance(value, bytes) else value

    found = MetaData()
    with db.read() as connection:
        found.reflect(connection)
        return {
            table.name: [list(map(plain, row)) for row in connection.execute(select(table))]
            for table in found.sorted_tables
        }


def fields(value, names):
    return {name: getattr(value, name) for name in names.split() if hasattr(value, name)}


def thread_of(thread):
    comments = [
        fields(each, "id body created_at updated_at edits") | {"user": each.user.login}
        for each in thread.comments
    ]
    names = "id number title body created_at updated_at closed_at merged_at merge_sha"
    return fields(thread, names) | {"user": thread.user.login, "comments": comments}


def github_of(github, projects):
    return {
        "now": github.now,
        "last_id": github.next_id(),
        "installation": fields(github.installations[0], "id created_at"),
        "users": [fields(user, "id login type emails") for user in github.users],
        "gists": [
            fields(gist, "id description public created_at updated_at files revisions")
            for gist in github.gists.values()
        ],
        "repositories": [
            fields(project.hub, "id full_name")
            | {"git": project.repo.git("fast-export", "main") + "\n"}
            | {"threads": list(map(thread_of, project.hub.threads.values()))}
            for project in projects
        ],
    }


def main():
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        clock.time = SimpleNamespace(time=lambda: github.now)
        own = {"BYLINE_DATA_DIR": folder, "BYLINE_SECRET_KEY": "an invented key " * 4}
        settings = load_settings(github.env | own, Path(folder, "no.env"))
        db = Database.open(settings.database_url, durable=False)
        migrate(db)
        scene = Scene(InProcess(settings, db, github), github, Path(folder, "projects"))
        engine, site, old = live(scene)
        stop_midway(scene, engine, site, old)
        recorded = {"tables": tables_of(db), "github": github_of(github, [engine, site])}
    # One line for each row, comment thread or user.
    text = json.dumps(recorded).replace("], [", "],\n[").replace("}, {", "},\n{")
    assert json.loads(text) == json.loads(json.dumps(recorded))
    Path(__file__).with_name("release_1_0.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
