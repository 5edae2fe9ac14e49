"""One process's connection to RabbitMQ, and the queue that it reads."""

import re
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from queue import Empty, SimpleQueue
from typing import Any, Literal

import pika
from pika.adapters.thread_safe_connection import Channel
from pika.exceptions import AMQPError

from rubberneck.cluster.messages import GZIP
from rubberneck.cluster.servers import TIMEOUT, Servers

# Every broker has this exchange, so there is none to clean up.
_EXCHANGE = "amq.direct"
# A queue goes with its reader's connection. One that a restart of the broker kept goes after this many milliseconds.
_EXPIRES = 60_000
# Enough for all the results between two commits.
_PREFETCH = 2000
_PLAIN = pika.BasicProperties(content_type="application/json")
_COMPRESSED = pika.BasicProperties(content_type="application/json", content_encoding="gzip")
_ERRORS = (AMQPError, OSError)

QueueKind = Literal["results", "downloads"]


@dataclass(slots=True)
class Delivery:
    body: bytes
    channel: Channel
    tag: int

    def acknowledge(self) -> None:
        """This one and all before it. Safe from any thread."""
        with suppress(*_ERRORS):
            self.channel.basic_ack(self.tag, multiple=True)


@dataclass(slots=True)
class Undeliverable:
    """Nobody reads that queue any more."""

    address: str


class _Confirms:
    """Counts the messages of one channel that the broker has not yet taken. `_changed` guards the counts."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._confirmed = 0
        self.sent = 0
        self.is_broken = False

    def receive(self, frame: Any) -> None:
        with self._changed:
            self._confirmed = max(self._confirmed, frame.method.delivery_tag)
            self.is_broken |= not isinstance(frame.method, pika.spec.Basic.Ack)
            self._changed.notify()

    def set_broken(self, *reason: object) -> None:
        self.is_broken = True

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._confirmed >= self.sent, TIMEOUT)


class BrokerConnection:
    """One thread uses it, and calls `open` again when it is down.

    `events` gets each `Delivery` and `Undeliverable`, and whatever other threads have for that one.
    Each connection has a queue of its own, so nothing that was sent before a break can arrive after it.
    """

    def __init__(self, servers: Servers, site: str, kind: QueueKind) -> None:
        self._servers = servers
        self._kind = kind
        self.events: SimpleQueue[object] = SimpleQueue()
        digest = blake2b(site.encode("utf-8", "replace"), digest_size=4).hexdigest()
        self._prefix = f"rubberneck.{re.sub(r'[^A-Za-z0-9_-]', '_', site)[:60]}-{digest}"
        self._connection: pika.Connection | None = None
        self._unwanted: set[str] = set()
        self.address = ""
        self.opened_at = 0.0

    @property
    def is_up(self) -> bool:
        return self._connection is not None and self._channel.is_open and not self._confirms.is_broken

    def open(self) -> None:
        """Raises Unreachable."""
        self.close()
        connection = self._servers.connect_amqp()
        self.address = f"{self._prefix}.{self._kind}.{secrets.token_hex(8)}"
        try:
            self._confirms = _Confirms()
            self._channel = self._listen(connection.channel(TIMEOUT))
        except _ERRORS as error:
            connection.abort(1)
            raise self._servers.amqp_error(error) from None
        self._connection = connection
        self.opened_at = time.monotonic()
        self._delete_unwanted()

    def close(self) -> None:
        if self._connection is None:
            return
        if self.is_up:
            self._confirms.wait()
        self.discard(self.address)
        self._delete_unwanted()
        self._connection.abort(1)
        self._connection = None

    def send(self, address: str, body: bytes) -> None:
        """While the connection is down, the message is lost."""
        self._publish("", address, body)

    def broadcast(self, kind: QueueKind, body: bytes) -> None:
        self._publish(_EXCHANGE, f"{self._prefix}.{kind}", body)

    def receive(self, until: float) -> list[object]:
        """All the events that are waiting, or else the first to come before that time."""
        try:
            first = self.events.get(timeout=max(0, until - time.monotonic()))
        except Empty:
            return []
        return [first, *(self.events.get_nowait() for _ in range(self.events.qsize()))]

    def discard(self, address: str) -> None:
        """Delete a queue at the next `open` or `close`. Until then, a reader that wakes up can still use it."""
        self._unwanted.add(address)

    def _listen(self, channel: Channel) -> Channel:
        post = self.events.put
        channel.confirm_delivery(self._confirms.receive)
        channel.add_on_cancel_callback(self._confirms.set_broken)
        channel.add_on_return_callback(lambda _, method, *rest: post(Undeliverable(method.routing_key)))
        channel.queue_declare(self.address, durable=True, auto_delete=True, arguments={"x-expires": _EXPIRES})
        channel.queue_bind(self.address, _EXCHANGE, f"{self._prefix}.{self._kind}")
        channel.basic_qos(prefetch_count=_PREFETCH)
        channel.basic_consume(
            self.address, lambda _, method, properties, body: post(Delivery(body, channel, method.delivery_tag))
        )
        return channel

    def _publish(self, exchange: str, key: str, body: bytes) -> None:
        if not self.is_up:
            return
        try:
            properties = _COMPRESSED if body.startswith(GZIP) else _PLAIN
            self._channel.basic_publish(exchange, key, body, properties, mandatory=not exchange)
            self._confirms.sent += 1
        except _ERRORS:
            self._confirms.set_broken()

    def _delete_unwanted(self) -> None:
        with suppress(*_ERRORS):
            while self._unwanted and self.is_up:
                self._channel.queue_delete(self._unwanted.pop(), timeout=TIMEOUT)
