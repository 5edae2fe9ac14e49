"""Whatever stops, every item comes out once."""

import signal
import threading
import time

import pytest

from rubberneck import Item
from rubberneck.cluster import values
from rubberneck.cluster.messages import Batch, Heartbeat, Result, pack
from tests.cluster.harness import HEADINGS, PRODUCTS, SHOP, exit_status, said, shop
from tests.support.server import Reply, links, wait_until


@pytest.fixture
def held(cluster, web):
    """The shop, for visitors with the first page's cookie. From its 60th request on, it waits for this event."""
    go_on = threading.Event()

    def answer(hit):
        if hit.path == "/list/0":
            return Reply(shop(hit), headers={"Set-Cookie": "seen=1; Path=/"})
        if len(web.hits) >= 60:
            go_on.wait(100)
        return shop(hit) if hit.headers["Cookie"] == "seen=1" else Reply(status=403)

    web["*"] = answer
    cluster.write(SHOP + "    settings: {timeout: 100}")
    yield go_on
    go_on.set()


def test_workers_are_killed_leave_and_join(cluster, cli, held):
    killed, leaving = cluster.waiting_workers(2)
    coordinator = cluster.coordinator()
    cluster.after_hits(60)
    wait_until(lambda: "Working" in said(killed) and "Working" in said(leaving))
    killed.kill()
    wait_until(lambda: "is gone" in said(coordinator))
    wait_until(lambda: cli("status", "site.yaml") == 0 and ", gone" in cli.said)
    assert cli.said.count("Worker ") == 2 and cli.said.count(", gone") == 1
    leaving.terminate()
    held.set()
    assert exit_status(leaving) == 143
    late = cluster.worker()
    assert cluster.items(coordinator) == PRODUCTS and exit_status(late) == 0
    assert len(cluster.web.hits) <= 251 + 4 and said(coordinator).count("is gone") == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_workers_wait_for_a_coordinator_that_was_stopped(cluster, held, how):
    cluster.redis().flushall()
    worker, first = cluster.worker(), cluster.coordinator()
    cluster.after_hits(60)
    first.send_signal(how)
    held.set()
    assert exit_status(first) in (-signal.SIGKILL, 130)
    assert cluster.items(cluster.coordinator()) == PRODUCTS and exit_status(worker) == 0
    assert cluster.web.targets().count("/list/0") == 1, "its cookie came from the store"
    assert cluster.redis().keys() == []


def test_a_frozen_worker_is_given_up_and_still_hears_of_the_end(cluster, cli, held):
    cli.write("import rubberneck.cluster.messages\nrubberneck.cluster.messages.HEARTBEAT_TIMEOUT = 3", "hooks.py")
    cluster.write(SHOP + "    settings: {timeout: 100}\n    python: hooks.py")
    frozen, coordinator = cluster.worker(), cluster.coordinator()
    cluster.after_hits(60)
    frozen.send_signal(signal.SIGSTOP)
    held.set()
    cluster.worker()
    assert cluster.items(coordinator) == PRODUCTS and "has been silent" in said(coordinator)
    frozen.send_signal(signal.SIGCONT)
    assert exit_status(frozen) == 0


def test_the_broker_restarts(cluster, held):
    workers, coordinator = cluster.waiting_workers(2), cluster.coordinator()
    cluster.after_hits(60)
    cluster.brokers.rabbitmq.stop(signal.SIGTERM)
    held.set()
    wait_until(lambda: "cannot use RabbitMQ" in said(coordinator))
    cluster.brokers.rabbitmq.start()
    assert cluster.items(coordinator) == PRODUCTS and [exit_status(worker) for worker in workers] == [0, 0]
    assert len(cluster.web.hits) <= 251 + 4 and "only-for-tests" not in said(coordinator)
    assert not [queue for queue in cluster.brokers.queues() if cluster.name in queue]


def test_redis_is_emptied_again_and_again_and_restarts(cluster, web, held):
    first, coordinator = cluster.worker(), cluster.coordinator()
    cluster.after_hits(60)
    cluster.brokers.redis.stop()
    wait_until(lambda: "cannot use Redis" in said(coordinator))
    cluster.brokers.redis.start()
    first.kill()
    # This one has nothing but what the coordinator puts back.
    second = cluster.worker()
    wait_until(lambda: "Working" in said(second))
    held.set()
    with cluster.redis() as client:
        while coordinator.poll() is None:
            client.flushall()
            time.sleep(0.3)
    assert cluster.items(coordinator) == PRODUCTS and exit_status(second) == 0
    assert [hit.path for hit in web.hits].count("/robots.txt") == 1


def test_a_request_that_kills_workers_fails_alone(cluster, cli, web):
    names = [f"/{n}" for n in range(7)]
    web["/"] = links("/poison", *names)
    web["*"] = lambda hit: time.sleep(0.05 if hit.path == "/poison" else 0.3) or f"<h1>{hit.path}</h1>"
    hooks = """
        import os

        def check(item, response):
            return os._exit(9) if item["title"] == "/poison" else item
    """
    cli.write(hooks, "hooks.py")
    cluster.write(HEADINGS.replace("[a]", "[a], process: check") + "python: hooks.py\nsettings: {per_host: 8}")
    coordinator = cluster.coordinator("--accept", "--stats", "stats.json")
    # One at a time, so that the others are in flight with it whenever they can be.
    assert [exit_status(cluster.worker()) for _ in range(3)] == [9, 9, 9]
    wait_until(lambda: "keeps killing workers" in said(coordinator))
    cluster.worker()
    assert [item["title"] for item in cluster.items(coordinator)] == names
    (failure,) = cluster.stats()["failures"]
    assert failure["count"] == 1 and failure["examples"][0]["url"] == f"{web.url}/poison"


def test_unreadable_results_fail_their_requests(cluster, web):
    cluster.write("start_urls: [SITE/garbled, SITE/misshapen, SITE/twice]\npages: {main: {fields: {title: h1}}}")
    coordinator = cluster.coordinator("--accept", "--stats", "stats.json")
    with cluster.peer() as peer:
        run, heard, answered = peer.run_info(), 0, []
        while True:
            beat = Heartbeat(run.process_id, peer.broker.address, "peer", time.monotonic(), 4, heard, [], [], [], False)
            peer.broker.send(run.address, pack(beat))
            if len(answered) == 5:
                break
            heard = (batch := peer.receive(Batch)).number
            for ticket, request in batch.jobs:
                answered.append(path := request["url"].rpartition("/")[2])
                good, stale = (
                    pack(Result(process_id, ticket, True, [], [[200, [values.encode(Item({"title": title}))]]], []))
                    for process_id, title in ((run.process_id, "once"), ("earlier", "stale"))
                )
                misshapen = pack(Result(run.process_id, ticket, True, [["Item", 7]], [], []))
                for body in {"garbled": [good[:-9]], "misshapen": [misshapen], "twice": [stale, good, good]}[path]:
                    peer.broker.send(run.address, body)
        assert cluster.items(coordinator) == [{"title": "once"}]
    (failure,), (note,) = cluster.stats()["failures"], cluster.stats()["notes"]
    assert (failure["reason"], failure["count"], answered.count("garbled")) == ("unreadable message", 2, 3)
    assert (note["reason"], note["count"]) == ("an unreadable message was dropped", 3)


def test_junk_in_the_queues_is_listed_and_does_no_harm(cluster, held):
    worker, coordinator = cluster.worker(), cluster.coordinator("--stats", "stats.json")
    cluster.after_hits(60)
    with cluster.peer() as peer:
        for role in ("results", "downloads"):
            for junk in (b"\xff\x00", b"[1]", b'{"format": 99}'):
                peer.broker.broadcast(role, junk)
    wait_until(lambda: said(worker).count("unreadable") == 3)
    held.set()
    assert cluster.items(coordinator) == PRODUCTS and exit_status(worker) == 0
    assert [(note["reason"], note["count"]) for note in cluster.stats()["notes"]] == [
        ("an unreadable message was dropped", 6)
    ]


def test_ctrl_c_does_not_wait_for_workers_that_are_gone(cluster, held):
    worker, coordinator = cluster.worker(), cluster.coordinator()
    cluster.after_hits(60)
    worker.kill()
    coordinator.send_signal(signal.SIGINT)
    assert exit_status(coordinator) == 130
