import pytest

from tests.support.standin.webhooks import Event


@pytest.fixture
def handled(byline):
    """The events that reached a handler."""
    numbers = []
    byline.handlers["event"] = lambda ctx, job: numbers.append(job.payload["payload"]["number"])
    byline.drain()
    return numbers


def push(number):
    return Event("push", {"number": number, "installation": {"id": 7}})


def asked_again(github):
    return sum(delivery.redelivery for delivery in github.deliveries)


def next_round(byline, **options):
    byline.advance(byline.timers["redeliver"])
    return byline.drain(**options)


def test_what_failed_during_downtime_arrives_once_and_is_not_asked_for_again(byline, handled):
    github = byline.github
    github.largest_page = 2
    github.send(push(0))
    github.deliver_to(None)
    for number in range(1, 6):
        github.send(push(number))
    github.deliver_to(byline.receive)
    endings = next_round(byline)
    assert sorted(handled) == [0, 1, 2, 3, 4, 5]
    assert "check_installations" in [ending.lease.job.kind for ending in endings]
    next_round(byline)
    assert asked_again(github) == 5


def test_a_receiver_that_stays_out_of_reach_is_probed_and_not_flooded(byline, handled):
    github = byline.github
    github.deliver_to(None)
    for number in range(20):
        github.send(push(number))
    for _ in range(3):
        next_round(byline)
    assert asked_again(github) == 3
    github.deliver_to(byline.receive)
    next_round(byline)
    assert sorted(handled) == list(range(20))


def test_neither_a_stored_delivery_nor_a_refused_body_is_asked_for(byline, handled):
    github = byline.github
    github.deliver_to(lambda headers, body: byline.receive(headers, body) and None)
    github.send(push(1))  # Stored, but the answer was lost.
    github.deliver_to(lambda headers, body: 413)
    github.send(push(2))
    next_round(byline)
    assert (handled, asked_again(github)) == ([1], 0)


def test_one_request_that_fails_holds_up_no_other_and_is_made_again(byline, handled):
    github = byline.github
    for number in range(4):
        github.send(push(number), lose=number < 3)
    github.faults.next("502", method="POST", path="/attempts")
    next_round(byline, allow_failures=True)
    assert handled == [3, 1, 2, 0]


def test_a_dry_run_asks_for_nothing(byline, handled):
    byline.configure(dry_run=True)
    byline.github.send(push(1), lose=True)
    next_round(byline)
    assert asked_again(byline.github) == 0


@pytest.mark.parametrize("later_one_arrives", [False, True])
def test_a_log_that_lags_causes_no_second_redelivery(byline, handled, later_one_arrives):
    github = byline.github
    github.delivery_log_lag = 180
    github.send(push(1), lose=True)
    github.send(push(2), lose=not later_one_arrives)
    for _ in range(6):
        next_round(byline)
    assert (sorted(handled), asked_again(github)) == ([1, 2], 1 if later_one_arrives else 2)


def test_a_failure_that_is_logged_behind_newer_deliveries_is_found(byline, handled):
    github = byline.github
    late = github.send(push(1), lose=True)
    github.deliveries.remove(late)
    byline.advance(300)
    github.send(push(2))
    next_round(byline)
    github.deliveries.append(late)
    next_round(byline)
    assert handled == [2, 1]
