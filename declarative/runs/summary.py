"""All that is known of a run, as data."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

from declarative.runs.findings import Ending, Finding
from declarative.runs.storage.folder import Run
from rubberneck.downloader import errors
from rubberneck.model import Secrets
from rubberneck.store import RequestState, StoreReader

MOST_EXAMPLES = 100
_MOST_REASONS = 200
# What a run's verdict keeps of its summary: plain values, and lists of findings.
_PLAIN = ("tables", "baseline", "gaps", "list_pages", "blank_pages", "duplicates", "changes", "incremental")
_FINDINGS = ("findings", "gap_pages", "watch_notes", "undelivered")
_NOTE_KEYS = ("id", "kind", "reason", "count", "field", "url", "example", "hint")


@dataclass(kw_only=True)
class Summary:
    """`tables` and `baseline` (the last healthy run's) are as `storage.items.measure` gives them."""

    name: str
    run: int
    started_at: str
    state: Literal["healthy", "unhealthy", "unfinished", "running"]
    findings: list[Finding] = field(default_factory=list)  # its problems
    ending: Ending | None = None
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
    gap_pages: list[Finding] = field(default_factory=list)  # each with its `url`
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
    incremental: dict[str, int] | None = None  # `new`, `changed`, `unchanged`, `not_fetched` and `known`
    outputs: list[str] = field(default_factory=list)
    output_notes: list[Finding] = field(default_factory=list)
    changes: dict[str, int] | None = None  # by kind; None without `watch`
    watch_notes: list[Finding] = field(default_factory=list)
    undelivered: list[Finding] = field(default_factory=list)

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

    @property
    def is_at_limit(self) -> bool:
        return self.ending is not None and self.ending.is_limit

    @property
    def is_unreachable(self) -> bool:
        """Whether no page came, and only for want of a connection."""
        causes = {failure["id"] for failure in self.failures}
        if self.ending and not causes:
            # A login that gets no answer ends the run, and is no request of its own.
            causes = {self.ending.cause}
        return not self.pages and bool(causes) and causes.issubset(errors.NO_NETWORK)

    def ended_by(self, ending_id: str) -> bool:
        return self.ending is not None and self.ending.id == ending_id

    def masked(self, secrets: Secrets, *, in_file_names: bool = True) -> Self:
        """A copy that may be shown. The store has masked the failures, notes and dead links."""

        def masked_path(path: str) -> str:
            return secrets.mask(path) if in_file_names or "://" in path else path

        def masked_note(note: Finding) -> Finding:
            facts = dict(note.masked(secrets).facts)
            if "path" in facts:
                facts["path"] = masked_path(note.facts["path"])
            return Finding(note.id, **facts)

        findings: dict[str, Any] = {
            name: [finding.masked(secrets) for finding in getattr(self, name)] for name in _FINDINGS
        }
        return replace(
            self,
            ending=self.ending.masked(secrets) if self.ending else None,
            blank_pages=secrets.mask_all(self.blank_pages),
            outputs=[masked_path(path) for path in self.outputs],
            output_notes=[masked_note(note) for note in self.output_notes],
            **findings,
        )

    def verdict(self) -> dict[str, Any]:
        """What the store keeps once the run has finished."""
        return {
            "healthy": self.healthy,
            "ending": asdict(self.ending) if self.ending else None,
            "outputs": self.outputs,
            "output_notes": [note.to_json() for note in self.output_notes],
            **{name: getattr(self, name) for name in _PLAIN},
            **{name: [finding.to_json() for finding in getattr(self, name)] for name in _FINDINGS},
        }


def summarise(run: Run, reader: StoreReader, tables: dict[str, Any]) -> Summary:
    facts = reader.facts()
    counts = reader.request_counts()
    pages = facts.get("pages", {})
    cached, oldest = reader.outcomes.count_and_least("cached_at")
    summary = Summary(
        name=facts["name"],
        run=run.number,
        started_at=facts["started_at"],
        state="unfinished",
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
        notes=[{name: getattr(note, name) for name in _NOTE_KEYS} for note in reader.notes()],
        dead_links=[
            {"url": url, "reason": reason, "found_on": page} for url, reason, page in reader.dead_links(MOST_EXAMPLES)
        ],
    )
    if not (verdict := run.verdict):
        return summary
    kept: dict[str, Any] = {name: verdict[name] for name in _PLAIN if name in verdict}
    kept |= {name: [Finding(**stored) for stored in verdict[name]] for name in _FINDINGS}
    # They are None for a run that did not count them.
    kept["blank_pages"] = kept["blank_pages"] or {}
    return replace(summary, state="healthy" if run.is_healthy else "unhealthy", ending=run.ending, **kept)


def recall(run: Run, summary: Summary) -> None:
    """Add what the run's own process told at its end: what it wrote, or why it could not go on."""
    if run.verdict:
        summary.outputs = run.verdict.get("outputs", [])
        summary.output_notes = [Finding(**stored) for stored in run.verdict.get("output_notes", [])]
    elif failure := run.facts.get("failure"):
        summary.ending = Ending(**failure)


def _failures(reader: StoreReader, reason: str, count: int) -> dict[str, Any]:
    found = reader.failures(reason, MOST_EXAMPLES)
    examples = [{"url": failure.url, "detail": failure.detail} for failure in found]
    return {"id": found[0].id, "reason": reason, "count": count, "hint": found[0].hint, "examples": examples}
