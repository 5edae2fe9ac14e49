import pytest

from tests.cluster.harness import Cluster
from tests.support.brokers import missing, private_brokers


@pytest.fixture(scope="module")
def brokers():
    if absent := missing():
        pytest.skip(f"needs real servers: install the package {' and '.join(absent)}")
    with private_brokers() as servers:
        yield servers


@pytest.fixture
def cluster(brokers, cli, monkeypatch):
    monkeypatch.setenv("AMQP_URL", brokers.amqp_url)
    monkeypatch.setenv("REDIS_URL", brokers.redis_url)
    return Cluster(brokers, cli)
