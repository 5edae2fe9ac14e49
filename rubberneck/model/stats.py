"""What a crawl came to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(slots=True)
class EngineStats:
    """Counts for one call of `Engine.run`."""

    enqueued: int = 0
    filtered: int = 0  # duplicates
    done: int = 0
    failed: int = 0
    pending: int = 0  # left in the scheduler
    pages: int = 0  # 2xx responses parsed
    items: int = 0  # whole ones
    processed: int = 0  # items that the pipeline took
    skipped: Counter[str] = field(default_factory=Counter)  # requests, by reason
    dropped: Counter[str] = field(default_factory=Counter)  # items, by reason
    collected: dict[str, Any] = field(default_factory=dict)  # totals of COLLECT payloads
    seconds: float = 0
    # `limit`: max_pages or max_items. `stopped`, `aborted`: STOP_GRACEFULLY, STOP_NOW. `interrupted`: `Engine.stop`.
    ending: Literal["complete", "limit", "stopped", "aborted", "interrupted"] = "complete"
    # Why it ended early. `cause` is a stable id: max_items, max_pages, reader_left, interrupted, stopped, or the id of
    # the error behind an abort. `reason` is free text.
    cause: str | None = None
    reason: str | None = None
