"""Values that tell the engine something."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, TypeAlias


class EngineAction(Enum):
    NONE = "none"
    COLLECT = "collect"
    STOP_GRACEFULLY = "stop_gracefully"
    STOP_NOW = "stop_now"


@dataclass(frozen=True, slots=True)
class Failure:
    """Fails the work order. `value` is what was being handled, and `stage` where."""

    value: object
    exception: BaseException
    stage: str = ""


@dataclass(slots=True)
class LogRecord:
    """`action` is start, done, failed, summary, stopped, finish or event; `level` is one of Python logging's."""

    source: str
    action: str
    payload: Mapping[str, Any] = field(default_factory=dict)
    level: int | str = 20


@dataclass(frozen=True)
class EngineEvent:
    action: EngineAction = EngineAction.NONE
    payload: Mapping[str, Any] = field(default_factory=dict)
    log: LogRecord | None = None


# skipped: a request that was not made or not read. dead: a link to a 404 or 410. dropped: an item that was not kept.
# unreadable: a value that became null. unmatched: a selector that found nothing. notice: anything else worth knowing.
NoteKind: TypeAlias = Literal["skipped", "dead", "dropped", "unreadable", "unmatched", "notice"]


@dataclass(frozen=True, kw_only=True)
class Note(EngineEvent):
    """Counts something under a reason, for the summary, which keeps one `url`, `example` and `hint` per reason.

    A reason holds no URL or scraped text, so that there are few of them. `id` is the stable name that code compares,
    and is listed in docs/ids.md. `field` names the item's field that the note is about, if there is one, and
    `selector` the one that found nothing.
    """

    kind: NoteKind
    id: str = "other"
    reason: str
    field: str = ""
    selector: str = ""
    url: str = ""
    example: str = ""
    hint: str = ""
    count: int = 1
