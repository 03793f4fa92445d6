from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor

from bot.store import pacing
from bot.store.database import Database


def spend(db, installation_id=7, for_command=True):
    with db.write() as connection:
        return pacing.spend_write(connection, installation_id, for_command=for_command)


def busiest(times, seconds):
    return max(bisect_left(times, at + seconds) - index for index, at in enumerate(times))


def test_endless_demand_stays_under_80_a_minute_and_500_an_hour(db, moved_clock):
    times = []
    while len(times) < 700:
        if wait := spend(db):
            moved_clock.now += wait
        else:
            times.append(moved_clock.now)
    assert (busiest(times, 60), busiest(times, 3_600)) == (75, 490)


def test_workers_share_one_budget_for_each_installation(any_db, moved_clock):
    workers = [Database.open(any_db.engine.url.render_as_string(), durable=False) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        waits = list(pool.map(lambda db: spend(db, for_command=False), workers * 20))
    assert sorted(waits) == [0] * 50 + [65] * 30
    assert spend(any_db, installation_id=8, for_command=False) == 0
    for worker in workers:
        worker.close()


def test_late_news_from_a_slower_worker_does_not_undo_a_pause(any_db, moved_clock):
    with any_db.write() as connection:
        pacing.note_quota(connection, 7, "graphql", 0, moved_clock.now + 600)
        pacing.note_quota(connection, 7, "graphql", 0, moved_clock.now + 5)
        pacing.note_quota(connection, 7, "graphql", 4_000, moved_clock.now + 900)
        assert pacing.seconds_to_wait(connection, 7, "graphql", 0) == 600
        assert pacing.seconds_to_wait(connection, 7, "core", 0) == 0
        moved_clock.now += 600
        pacing.note_quota(connection, 7, "graphql", 4_999, moved_clock.now + 3_600)
        assert pacing.seconds_to_wait(connection, 7, "graphql", 100) == 0
