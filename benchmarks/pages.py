"""Times the pages of a clone's busiest person, as an anonymous visitor gets them over HTTP.

    python -m benchmarks.pages CLONE [--requests N] [--data-dir FOLDER]

The clone is stored as a public, installed repository on SQLite, with that person's quality metrics
measured and shown. After a change to the history a worker builds each page once, which is the
column "built". The row "redrawn" is the profile in a process that has not drawn it lately.
FOLDER keeps the database.
"""

import argparse
import statistics
import tempfile
import threading
import time
from pathlib import Path

import requests
from sqlalchemy import event
from waitress import create_server

from bot.analysis.changes import Person
from bot.analysis.facts import Account
from bot.git.sources import open_source
from bot.indexing.enrichment import record_accounts
from bot.indexing.stages import fill
from bot.indexing.sync import sync_history
from bot.jobs.jobs import cancel
from bot.jobs.work import page_job
from bot.privacy import preferences
from bot.privacy.access import open_history
from bot.quality.measure import measure
from bot.reports import stored_pages
from bot.reports.build import load_summary
from bot.reports.scope import Scope
from bot.settings import Settings
from bot.store import caches, histories, repositories
from bot.store.database import Database
from bot.store.migrate import migrate
from bot.store.repositories import Installation, InstalledRepository
from bot.web import page_loading
from bot.web.app import create_app
from bot.web.profile_pages import draw
from tests.support.harness import claim_next
from workers.run import run_job
from workers.tasks.pages import build_page

REPOSITORY = InstalledRepository(1, 1, 1, "bench/clone", private=False, synced_at=1, complete=True)
TARGET_MS = 100


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("clone")
    parser.add_argument("--requests", type=int, default=200, help="for each page")
    parser.add_argument("--data-dir", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(data_dir=options.data_dir or Path(scratch), secret_key="benchmark" * 4)
        settings.data_dir.mkdir(parents=True, exist_ok=True)
        db = Database.open(settings.database_url)
        person = store(db, settings, options.clone)
        time_pages(db, settings, person, max(options.requests, 2))


def store(db: Database, settings: Settings, clone: str) -> Person:
    migrate(db)
    checkout = open_source(clone, settings.data_dir).checkout
    with db.write() as connection:
        repositories.save_installation(connection, Installation(1, 1, "bench"))
        repositories.save(connection, REPOSITORY)
    sync_history(db, REPOSITORY.id, checkout)
    history = open_history(db, REPOSITORY, settings.github_web_url)
    fill(history, checkout.git, imports=True)
    contributors = load_summary(Scope((history,))).contributors
    if not contributors:
        raise SystemExit(f"Nobody has a profile in {clone}.")
    busiest = max(contributors, key=lambda each: each.totals.commits + each.totals.coauthored)
    person, totals = busiest.person, busiest.totals
    account = Account(person.account_id or 2**40, person.login or "busiest-person")
    own = (change.commit for change in history.changes(person) if not change.landed_by)
    record_accounts(db, REPOSITORY.id, {commit.author.email.lower(): account for commit in own})
    with db.write() as connection:
        preferences.record(connection, REPOSITORY.owner_id, account.id, quality=True)
    history = open_history(db, REPOSITORY, settings.github_web_url)
    person = history.people.by_account(account.id) or person
    measure(history, checkout.git, person)
    measure(history, checkout.git, None)
    print(f"{person.name}: {totals.commits:,} commits and {totals.coauthored:,} co-authored")
    return person


def time_pages(db: Database, settings: Settings, person: Person, count: int) -> None:
    with db.write() as connection:
        caches.drop_drawing_on(connection, REPOSITORY.id)
        cancel(connection, repository_id=REPOSITORY.id)
    server = create_server(create_app(settings, db), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    base = f"http://127.0.0.1:{server.effective_port}"
    repository = f"{base}/r/{REPOSITORY.full_name}"
    profile = f"{repository}/people/{person.slug}"
    queries = []
    event.listen(db.engine, "before_cursor_execute", lambda *call: queries.append(call[2]))
    visitor = requests.Session()
    visitor.trust_env = False

    def view(url: str, *, redrawn: bool = False) -> tuple[float, str]:
        queries.clear()
        if redrawn:
            draw.cache_clear()
        started = time.perf_counter()
        response = visitor.get(url, timeout=600)
        elapsed = 1000 * (time.perf_counter() - started)
        if response.status_code != 200:
            raise SystemExit(f"{url} answered {response.status_code}.")
        return elapsed, response.text

    month = open_history(db, REPOSITORY, settings.github_web_url).months()[-2:][0]
    page_loading.WAIT_SECONDS = page_loading.WAIT_FOR_NEWER_SECONDS = 0
    stored_pages.REBUILD_SECONDS = 0

    def build(url: str) -> float:
        with db.write() as connection:
            histories.revise(connection, REPOSITORY.id)
        visitor.get(url, timeout=600)
        started = time.perf_counter()
        run_job(settings, db, claim_next(db, [page_job(REPOSITORY.id, "", {}).queue]), build_page)
        return 1000 * (time.perf_counter() - started)

    build(profile)
    print(f"Quality metrics are {'shown' if 'Correctness' in view(profile)[1] else 'not shown'}.")
    print(f"Milliseconds over {count} requests. Profile and card aim at a p95 of {TARGET_MS}.")
    header = ("built", "median", "p95", "CPU", "queries", "KiB")
    print(f"{'':12}", *(f"{title:>8}" for title in header))
    for name, url in {
        "repository": repository,
        "its JSON": f"{repository}?format=json",
        "its commits": f"{repository}/commits",
        "a month": f"{repository}?month={month}",
        "profile": profile,
        "redrawn": profile,
        "card": f"{profile}/card.svg",
        "commits": f"{profile}/commits",
        "health check": f"{base}/healthz",
    }.items():
        built, (_, text) = build(url), view(url)
        cpu_before = time.process_time()
        times = [view(url, redrawn=name == "redrawn")[0] for _ in range(count)]
        cpu = 1000 * (time.process_time() - cpu_before) / count
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        row = (built, statistics.median(times), p95, cpu, len(queries), len(text.encode()) / 1024)
        print(f"{name:12}", *(f"{value:8,.0f}" for value in row))


if __name__ == "__main__":
    main()
