"""The shared state between a real store and a real Redis."""

import pytest

from rubberneck.cluster.servers import Servers
from rubberneck.cluster.state import CoordinatorState, StateUnavailable, WorkerState
from rubberneck.store.store import Store
from tests.support.brokers import Brokers, missing


@pytest.fixture
def states(tmp_path):
    if "redis-server" in missing():
        pytest.skip("needs a Redis server: install the package redis-server")
    brokers, store = Brokers(tmp_path), Store(tmp_path / "run.db")
    store.state.write("earlier", {"cookie": 1}, durable=True)
    store.commit()
    brokers.redis.start()
    try:
        servers = Servers(brokers.amqp_url, brokers.redis_url)
        coordinator = CoordinatorState(store.state, tmp_path / "run.db", servers, "process_id")
        coordinator.push()
        with servers.connect_redis() as client:
            yield coordinator, WorkerState(client, "process_id"), client
        coordinator.close()
    finally:
        brokers.redis.stop()
        store.close()


def test_a_worker_asks_redis_again_only_after_a_change(states):
    coordinator, worker, client = states
    for _ in range(50):
        assert worker.read("earlier") == {"cookie": 1} and worker.read("absent") == {}
    assert client.info("commandstats")["cmdstat_hmget"]["calls"] == 2
    coordinator.write("earlier", {"cookie": None, "other": 2})
    worker.invalidate(coordinator.push(), coordinator.version)
    assert worker.read("earlier") == {"other": 2}


def test_a_job_sees_its_own_writes_and_leaves_them_to_the_coordinator(states):
    _, worker, _ = states
    with worker.recording() as writes:
        worker.write("earlier", {"cookie": None, "new": (1, 2)}, durable=True)
        assert worker.read("earlier") == {"new": [1, 2]}
    assert writes == [("earlier", {"cookie": None, "new": [1, 2]}, True)] and worker.read("earlier") == {"cookie": 1}
    worker.write("outside", {"a": 1})
    assert worker.read("outside") == {"a": 1} and worker.take_unowned_writes() == [("outside", {"a": 1}, False)]


@pytest.mark.parametrize("mishap", ["emptied", "rolled back"])
def test_a_lost_copy_is_never_taken_for_an_empty_one(states, mishap):
    coordinator, worker, client = states
    (key,) = client.keys()
    snapshot = client.dump(key)
    for n in range(450):
        coordinator.write(f"robots {n}", {"rules": n})
    worker.invalidate(coordinator.push(), coordinator.version)
    client.flushall()
    if mishap == "rolled back":
        client.restore(key, 0, snapshot)
    with pytest.raises(StateUnavailable):
        worker.read("robots 7")
    coordinator.push()
    assert [worker.read(f"robots {n}")["rules"] for n in range(450)] == list(range(450))
    assert worker.read("earlier") == {"cookie": 1} and client.ttl(key) > 0
