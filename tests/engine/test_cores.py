"""Choosing between one core and all, on a clock and a count that the test makes up."""

import os
import threading
from queue import SimpleQueue

import pytest

from rubberneck.engine.cores import Cores
from rubberneck.engine.pool import Pool

EVERYWHERE = (os.SCHED_OTHER, frozenset({0, 1})) if hasattr(os, "SCHED_OTHER") else None
pytestmark = pytest.mark.skipif(not os.path.exists("/proc/thread-self"), reason="needs Linux")  # noqa: PTH110


@pytest.fixture
def placed(monkeypatch):
    """Stands in for the kernel, as the machine may have one core. Gives this thread's policy and cores."""
    policies, cores, me = {}, {}, threading.get_native_id()
    monkeypatch.setattr(os, "sched_getscheduler", lambda thread: policies.get(thread or me, os.SCHED_OTHER))
    monkeypatch.setattr(os, "sched_getaffinity", lambda thread: cores.get(thread or me, {0, 1}))
    monkeypatch.setattr(os, "sched_setscheduler", lambda thread, policy, _: policies.update({thread: policy}))
    monkeypatch.setattr(os, "sched_setaffinity", cores.__setitem__)
    return lambda: (os.sched_getscheduler(0), os.sched_getaffinity(0))


def share_on_one_core(placed, on_one, on_all):
    cores, ended, ticks = Cores(0, Pool("idle", 0, print)), 0, 0
    for tick in range(1, 1201):
        is_on_one = len(placed()[1]) == 1
        ticks += is_on_one
        ended += (on_one if is_on_one else on_all) / 20
        cores.review(tick / 20, ended)
    cores.spread()
    assert placed() == EVERYWHERE
    return ticks / 1200


def test_the_faster_way_is_kept_and_the_other_is_only_tried(placed):
    assert share_on_one_core(placed, on_one=1500, on_all=1000) > 0.9
    assert 0 < share_on_one_core(placed, on_one=600, on_all=1000) < 0.1


def test_a_slow_crawl_is_left_alone(placed):
    assert share_on_one_core(placed, on_one=200, on_all=100) == 0


def test_a_narrowed_pool_works_on_one_thread_until_it_is_widened():
    names, together = SimpleQueue(), threading.Barrier(2, timeout=30)
    pool = Pool("spider", 2, names.put)

    def run(tasks, first=lambda: None):
        for _ in range(tasks):
            pool.submit(lambda: (first(), names.put(threading.current_thread().name)))
        return {names.get(timeout=60) for _ in range(tasks)}

    pool.narrow(True)
    run(2, together.wait)  # each takes the task that it was waiting for
    assert run(50) == {"spider-0"}
    pool.narrow(False)
    assert run(2, together.wait) == {"spider-0", "spider-1"}
    pool.stop(30)
