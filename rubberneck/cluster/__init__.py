"""One crawl on many machines, over RabbitMQ and Redis. See docs/cluster.md."""

from rubberneck.errors import import_extra

import_extra("pika", "cluster")
import_extra("redis", "cluster")

from rubberneck.cluster.coordinator import Coordinator  # noqa: E402
from rubberneck.cluster.jobs import WorkerEngine  # noqa: E402
from rubberneck.cluster.run_choice import Prepare  # noqa: E402
from rubberneck.cluster.servers import Servers  # noqa: E402
from rubberneck.cluster.worker import Worker  # noqa: E402

__all__ = ["Coordinator", "Prepare", "Servers", "Worker", "WorkerEngine"]
