"""What a coordinator and its workers send to each other, as JSON.

A `process_id` names one process of a coordinator. A `run_key` stands for where its run is stored, and so outlives a
restart. An `address` is a queue's name, which lasts as long as one connection.
"""

import gzip
import zlib
from dataclasses import dataclass
from typing import Any, TypeAlias, get_args, get_origin

from rubberneck.store import codec

FORMAT = 3
UNREADABLE = "unreadable message"
# Seconds between heartbeats, and without any before the other side counts as dead.
HEARTBEAT, HEARTBEAT_TIMEOUT = 0.5, 20
# What `unpack` raises, and what using JSON of the wrong shape does.
SHAPE_ERRORS = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
GZIP = b"\x1f\x8b"
_COMPRESS_FROM = 2**20
_LARGEST = 16 * 2**20  # RabbitMQ 4's default limit


class Unsendable(Exception):
    pass


@dataclass
class Hello:
    """From a worker without a run, to every coordinator of its site."""

    address: str


@dataclass
class RunInfo:
    """The answer to a hello. A worker that is set up by `config` must come to the same `checksums`."""

    process_id: str
    address: str
    run_key: str
    workers: int
    config: dict[str, Any]
    checksums: dict[str, str]


@dataclass
class Notice:
    """Something that a worker wants listed in the run's summary."""

    reason: str
    example: str


@dataclass
class Heartbeat:
    """A worker is alive, and takes `capacity` jobs at once. The first joins the run, and one that is `gone` leaves it.

    Of the jobs in batches up to `last_batch`, it has answered all but those `held` and `declined`.
    """

    process_id: str
    address: str
    name: str
    clock: float
    capacity: int
    last_batch: int
    held: list[int]
    declined: list[int]
    writes: list[Any]
    gone: bool


@dataclass
class Batch:
    """Tickets and requests for one worker; without any, it is the coordinator's heartbeat.

    `clock` is that of the worker's last heartbeat. Redis has `version` of the shared state, in which these sections
    have `changed` since the `previous` batch.
    """

    process_id: str
    number: int
    previous: int
    clock: float
    version: int
    changed: list[str]
    jobs: list[Any]


@dataclass
class Result:
    """All that came of one job: the download's values, each response's status and values, and changes to the state."""

    process_id: str
    ticket: int
    fetched: bool
    values: list[Any]
    parsed: list[Any]
    writes: list[Any]


@dataclass
class RunEnded:
    """To every worker of the site. If it `is_approved`, they may make final what they have held back."""

    process_id: str
    run_key: str
    is_approved: bool = False


Message: TypeAlias = Hello | RunInfo | Notice | Heartbeat | Batch | Result | RunEnded
_KINDS = {kind.__name__: kind for kind in get_args(Message)}
_FIELD_TYPES = {
    kind: {name: get_origin(hint) or hint for name, hint in kind.__annotations__.items()} for kind in _KINDS.values()
}


def pack(message: Message) -> bytes:
    try:
        body = codec.dumps({"format": FORMAT, "kind": type(message).__name__, **vars(message)}).encode()
    except (TypeError, RecursionError) as error:
        raise Unsendable(str(error)) from error
    if len(body) >= _COMPRESS_FROM:
        body = gzip.compress(body, 1)
    if len(body) > _LARGEST:
        raise Unsendable(f"it takes {len(body) / 2**20:.0f} MB compressed, and the limit is {_LARGEST // 2**20} MB")
    return body


def unpack(body: bytes) -> Message:
    """Raises ValueError for anything but a message of this release."""
    try:
        fields = codec.loads((gzip.decompress(body) if body.startswith(GZIP) else body).decode())
        found = fields.pop("format")
        kind = _KINDS[fields.pop("kind")] if found == FORMAT else None
    except (*SHAPE_ERRORS, OSError, EOFError, zlib.error) as error:
        raise ValueError(f"{len(body):,} bytes that are not one of Rubberneck's messages") from error
    if kind is None:
        raise ValueError(f"its format is {found!r:.20}, and this release reads {FORMAT}")
    if {name: type(value) for name, value in fields.items()} != _FIELD_TYPES[kind]:
        raise ValueError(f"a {kind.__name__} with the wrong fields")
    message: Message = kind(**fields)
    return message
