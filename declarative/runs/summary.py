"""What there is to say of a run, as data. `--stats` writes it as it is."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from declarative.runs.storage.folder import Run
from rubberneck.store import RequestState, StoreReader

VERSION = 1
# The endings of a run that has all that it was allowed.
LIMITS = ("max_items", "max_pages")
# What a run's verdict keeps of its summary, besides `healthy` and `tables`.
_OF_WATCH = ("changes", "watch_notes", "undelivered")
OF_THE_VERDICT = ("problems", "ending", "gaps", "list_pages", "gap_pages", "blank_pages", "duplicates", *_OF_WATCH)
_MOST_REASONS, MOST_EXAMPLES = 200, 100


class Replaced(NamedTuple):
    """An output that held a much larger run."""

    path: str
    run: int
    items: int


@dataclass(kw_only=True)
class Summary:
    """`tables` and `baseline` (the last healthy run's) are as `items.measure` gives them."""

    version: int = VERSION
    name: str
    run: int
    started_at: str
    state: Literal["healthy", "unhealthy", "unfinished", "running"]
    problems: list[str] = field(default_factory=list)
    ending: str | None = None  # why it ended early, if it did
    seconds: float
    pages: int
    pages_by_type: dict[str, int]
    items: int
    waiting: int  # items whose detail page or file has not come
    done: int
    failed: int
    pending: int
    gaps: int = 0
    list_pages: int = 0
    gap_pages: list[dict[str, str]] = field(default_factory=list)  # `url`, `reason`
    blank_pages: dict[str, dict[str, Any]] = field(default_factory=dict)  # by page type, as `Blanks.to_json` has it
    duplicates: int = 0
    cached: int = 0
    cache_age: float = 0  # of the oldest page, in seconds
    tables: dict[str, Any]
    baseline: dict[str, Any] = field(default_factory=dict)
    failures: list[dict[str, Any]]
    notes: list[dict[str, Any]]
    dead_links: list[dict[str, str]]
    workers: list[dict[str, Any]] = field(default_factory=list)  # of a cluster: `name`, `done`, `active`
    outputs: list[str] = field(default_factory=list)
    output_notes: list[str] = field(default_factory=list)
    changes: dict[str, int] | None = None  # by kind; None without `watch`
    watch_notes: list[str] = field(default_factory=list)
    undelivered: list[str] = field(default_factory=list)  # a sentence for each address
    # For the advice that follows a run, and not in the stats.
    doubts_selectors: bool = False
    replaced: list[Replaced] = field(default_factory=list)

    @property
    def healthy(self) -> bool:
        return self.state == "healthy"

    @property
    def failed_blanks(self) -> int:
        return sum(blanks["failed"] for blanks in self.blank_pages.values())

    @property
    def complete(self) -> bool:
        is_finished = self.state in ("healthy", "unhealthy")
        return is_finished and not (self.gaps or self.failed or self.failed_blanks or self.ending)

    def to_json(self) -> dict[str, Any]:
        stats = asdict(self) | {"healthy": self.healthy, "complete": self.complete}
        left_out = ("doubts_selectors", "replaced", *(() if self.changes else _OF_WATCH))
        return {name: value for name, value in stats.items() if name not in left_out}


def summarise(run: Run, reader: StoreReader, tables: dict[str, Any]) -> Summary:
    facts, counts = reader.facts(), reader.request_counts()
    verdict, pages = facts.get("verdict") or {}, facts.get("pages", {})
    cached, oldest = reader.outcomes.count_and_least("cached_at")
    return Summary(
        name=facts["name"],
        run=run.number,
        started_at=facts["started_at"],
        state="unfinished" if not verdict else "healthy" if verdict["healthy"] else "unhealthy",
        **{name: verdict[name] for name in OF_THE_VERDICT if name in verdict},
        cached=cached,
        cache_age=round(max(0, facts["active_at"] - oldest)) if cached else 0,
        seconds=round(facts.get("seconds", 0), 3),
        pages=sum(pages.values()),
        pages_by_type=pages,
        items=sum(table["items"] for table in tables.values()),
        waiting=reader.waiting_items(),
        done=counts[RequestState.DONE],
        failed=counts[RequestState.FAILED],
        pending=counts[RequestState.PENDING] + counts[RequestState.STORED],
        tables=tables,
        workers=facts.get("workers") or [],
        failures=[_failures(reader, reason, count) for reason, count in reader.failure_counts()[:_MOST_REASONS]],
        notes=[
            {name: getattr(note, name) for name in ("kind", "reason", "count", "url", "example", "hint")}
            for note in reader.notes()
        ],
        dead_links=[
            {"url": url, "reason": reason, "found_on": page} for url, reason, page in reader.dead_links(MOST_EXAMPLES)
        ],
    )


def _failures(reader: StoreReader, reason: str, count: int) -> dict[str, Any]:
    found = reader.failures(reason, MOST_EXAMPLES)
    examples = [{"url": failure.url, "detail": failure.detail} for failure in found]
    return {"reason": reason, "count": count, "hint": found[0].hint, "examples": examples}
