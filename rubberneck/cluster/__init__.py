"""One crawl on many machines, over RabbitMQ and Redis. See docs/cluster.md."""

from rubberneck.errors import import_extra

import_extra("pika", "cluster")
import_extra("redis", "cluster")
