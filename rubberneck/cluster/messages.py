"""What a coordinator and its workers say to each other, as JSON.

A `session` is one process of a coordinator. A `place` stands for where its run is kept, and so outlives it.
An `address` is a queue, which lasts as long as one connection.
"""

import gzip
import zlib
from dataclasses import dataclass
from typing import Any, TypeAlias, get_args, get_origin

from rubberneck.store import codec

FORMAT = 2
UNREADABLE = "unreadable message"
# Seconds between beats, and without any before the other side is given up.
BEAT, SILENCE = 0.5, 20
# What reading JSON of the wrong shape raises.
MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
GZIP = b"\x1f\x8b"
_COMPRESS_FROM = 2**20
_LARGEST = 16 * 2**20  # RabbitMQ 4's default limit


class Unreadable(Exception):
    pass


class Unsendable(Exception):
    pass


@dataclass
class Hello:
    """From a worker without a run, to every coordinator of its site."""

    address: str


@dataclass
class Offer:
    """The answer to a hello. A worker that is set up by `briefing` must come to the same `marks`."""

    session: str
    address: str
    place: str
    workers: int
    briefing: dict[str, Any]
    marks: dict[str, str]


@dataclass
class Complaint:
    """Something that a worker wants listed in the run's summary."""

    reason: str
    example: str


@dataclass
class Beat:
    """A worker is alive, and takes `room` jobs at once. The first one joins the run, and one that is `gone` leaves it.

    Of the jobs in batches up to `heard`, it has answered all but those `held` and `declined`.
    """

    session: str
    address: str
    name: str
    clock: float
    room: int
    heard: int
    held: list[int]
    declined: list[int]
    writes: list[Any]
    gone: bool


@dataclass
class Batch:
    """Tickets and requests for one worker; without any, it is the coordinator's beat.

    `clock` is that of the worker's last beat. Redis has `version` of the shared state, in which these sections have
    `changed` since the `previous` batch.
    """

    session: str
    serial: int
    previous: int
    clock: float
    version: int
    changed: list[str]
    jobs: list[Any]


@dataclass
class Result:
    """All that came of one job: the download's values, each response's status and values, and changes to the state."""

    session: str
    ticket: int
    fetched: bool
    values: list[Any]
    parsed: list[Any]
    writes: list[Any]


@dataclass
class End:
    """To every worker of the site."""

    session: str
    place: str


Message: TypeAlias = Hello | Offer | Complaint | Beat | Batch | Result | End
_KINDS = {kind.__name__: kind for kind in get_args(Message)}
_SHAPES = {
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
    try:
        fields = codec.loads((gzip.decompress(body) if body.startswith(GZIP) else body).decode())
        if (found := fields.pop("format")) != FORMAT:
            raise Unreadable(f"its format is {found!r:.20}, and this release reads {FORMAT}")
        kind = _KINDS[fields.pop("kind")]
        if {name: type(value) for name, value in fields.items()} != _SHAPES[kind]:
            raise Unreadable(f"a {kind.__name__} with the wrong fields")
    except (*MISSHAPEN, OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"{len(body):,} bytes that are not one of Rubberneck's messages") from error
    message: Message = kind(**fields)
    return message
