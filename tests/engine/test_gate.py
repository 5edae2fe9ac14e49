"""The host gate, on a clock that the test moves."""

import math

import pytest

from rubberneck import Request
from rubberneck.engine.gate import Gate
from rubberneck.engine.work_order import Job, WorkOrder


class Holds(set):
    hold, release = set.add, set.discard


def gate_with(urls, per_host=4, rate=None):
    gate = Gate(held := Holds(), per_host, rate)
    for url in urls:
        gate.add(job_for(url))
    return gate, held


def job_for(url, order_id=1):
    return Job(WorkOrder(order_id, Request(url)), Request(url))


def take_next(gate):
    while (job := gate.take()) is None:
        gate.advance(gate.next_alarm)
    return job


def starts(gate, count, **outcome):
    times = []
    for _ in range(count):
        job = take_next(gate)
        times.append(gate.now)
        gate.finish(job, **{"fetched": True, "succeeded": True} | outcome)
    return times


@pytest.mark.parametrize(
    "host, rate, gap",
    [("a.test", None, 0.25), ("a.test", 10, 0.1), ("a.test", math.inf, 0), ("127.0.0.1:80", 2, 0.5)]
    + [(host, None, 0) for host in ("127.0.0.9:8000", "localhost", "[::1]:81")],
)
def test_requests_are_evenly_spaced(host, rate, gap):
    gate, _ = gate_with([f"http://{host}/"] * 4, rate=rate)
    assert starts(gate, 4) == pytest.approx([n * gap for n in range(4)])


def test_what_was_not_fetched_takes_no_turn():
    gate, _ = gate_with(["http://a.test/"] * 4)
    assert starts(gate, 4, fetched=False) == [0] * 4


def test_a_full_host_is_held_and_the_others_go_on():
    gate, held = gate_with(["http://a.test/"] * 3 + ["http://b.test/"], per_host=2, rate=math.inf)
    assert [job.host for job in iter(gate.take, None)] == ["a.test", "b.test", "a.test"]
    assert held == {"a.test"}


def test_an_overloaded_host_is_slowed_once_for_a_burst_and_then_sped_up():
    gate, _ = gate_with(["http://a.test/"] * 40, rate=math.inf)
    for job in list(iter(gate.take, None)):
        gate.slow_down(job, 2, 10)
        gate.finish(job, fetched=True)
    times = starts(gate, 36)
    assert times[0] == 2 and 0.05 < times[1] - times[0] <= 0.1 and times[-1] == times[-10]


def test_idle_hosts_are_forgotten_but_not_their_crawl_delay():
    gate, held = gate_with(f"http://{n}.test/" for n in range(100))
    gate.pace("7.test", 5)
    starts(gate, 100)
    gate.advance(60)
    assert (list(gate._hosts), held, gate.held) == (["7.test"], set(), 0)


def test_an_exclusive_prerequisite_goes_alone():
    gate, _ = gate_with(["http://a.test/", "http://b.test/"])
    running = gate.take()
    gate.exclusive += 1
    gate.add(prerequisite := job_for("http://c.test/", None))
    assert gate.take() is None
    gate.finish(running, fetched=True)
    assert list(iter(gate.take, None)) == [prerequisite]
