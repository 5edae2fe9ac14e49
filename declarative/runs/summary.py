"""What there is to say of a run, as data. `--stats` writes it as it is."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from declarative.runs.folder import Run
from rubberneck.store import RequestState, StoreReader

VERSION = 1
# The endings of a run that has all that it was allowed.
LIMITS = ("max_items", "max_pages")
_MOST_REASONS, _MOST_EXAMPLES = 200, 100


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
    tables: dict[str, Any]
    baseline: dict[str, Any] = field(default_factory=dict)
    failures: list[dict[str, Any]]
    notes: list[dict[str, Any]]
    dead_links: list[dict[str, str]]
    workers: list[dict[str, Any]] = field(default_factory=list)  # of a cluster: `name`, `done`, `active`
    outputs: list[str] = field(default_factory=list)
    output_notes: list[str] = field(default_factory=list)

    @property
    def healthy(self) -> bool:
        return self.state == "healthy"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"healthy": self.healthy}


def summarise(run: Run, reader: StoreReader, tables: dict[str, Any]) -> Summary:
    facts, counts = reader.facts(), reader.request_counts()
    verdict, pages = facts.get("verdict") or {}, facts.get("pages", {})
    return Summary(
        name=facts["name"],
        run=run.number,
        started_at=facts["started_at"],
        state="unfinished" if not verdict else "healthy" if verdict["healthy"] else "unhealthy",
        problems=verdict.get("problems", []),
        ending=verdict.get("ending"),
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
            {"url": url, "reason": reason, "found_on": page} for url, reason, page in reader.dead_links(_MOST_EXAMPLES)
        ],
    )


def _failures(reader: StoreReader, reason: str, count: int) -> dict[str, Any]:
    found = reader.failures(reason, _MOST_EXAMPLES)
    examples = [{"url": failure.url, "detail": failure.detail} for failure in found]
    return {"reason": reason, "count": count, "hint": found[0].hint, "examples": examples}
