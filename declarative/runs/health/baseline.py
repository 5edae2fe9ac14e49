"""The earlier run that a run is compared with, and how far the two can be compared."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from declarative.definition import Definition
from declarative.runs.storage.digests import CARRIED
from declarative.runs.storage.folder import OnUnreadable, Run, RunFolder, ignore

# `max_drop` counts from the largest of so many healthy runs.
RECENT = 7


@dataclass(frozen=True)
class Baseline:
    """`recent` has the item counts of the last healthy runs of the same crawl, newest first. Another crawl has none."""

    run: Run
    judged: Run
    recent: list[int]

    @property
    def verdict(self) -> Mapping[str, Any]:
        assert self.run.verdict
        return self.run.verdict

    @property
    def is_same_crawl(self) -> bool:
        return bool(self.recent)

    def has_counted(self, number: int) -> bool:
        """Whether the items were counted against those of this run."""
        return self.is_same_crawl and self.run.number == number

    def has_same_rule(self, definition: Definition | None, table: str, field: str) -> bool:
        """A column that has no rule of its own, as from a hook or an HTML table, goes by the crawl's rules."""
        if not (definition and self.run.digests and self.judged.digests):
            return self.is_same_crawl
        pages = [CARRIED, *_page_types_of(table, definition)]
        was, now = (
            [one["fields"].get(page, {}).get(field) for page in pages]
            for one in (self.run.digests, self.judged.digests)
        )
        return was == now and (any(now) or self.is_same_crawl)

    def has_kept_its_fields(self, page_type: str) -> bool:
        """Whether a page that gave a value by the earlier rules would give one by these."""
        if not (self.is_same_crawl and self.run.digests and self.judged.digests):
            return False
        was, now = (one["fields"].get(page_type, {}) for one in (self.run.digests, self.judged.digests))
        return was.items() <= now.items()


def find_baseline(folder: RunFolder, run: Run, on_unreadable: OnUnreadable = ignore) -> Baseline | None:
    """The last healthy run of the same crawl. After an edit to the crawl, the last with the same vars and limits."""
    latest = None
    healthy = (one for one in folder.runs(on_unreadable) if one.number < run.number and one.is_healthy)
    alike = (one for one in healthy if _is_same_job(one, run))
    for earlier in alike:
        if _is_same_crawl(earlier, run):
            return Baseline(earlier, run, _recent(chain([earlier], (one for one in alike if _is_same_crawl(one, run)))))
        latest = latest or earlier
    return Baseline(latest, run, []) if latest else None


def _is_same_job(one: Run, other: Run) -> bool:
    if one.marks["limits"] != other.marks["limits"]:
        return False
    if not (one.digests and other.digests):
        return one.marks["vars"] == other.marks["vars"]
    # A var that only one of them has is an edit, and shows in the rules that use it.
    return all(other.digests["vars"].get(name, value) == value for name, value in one.digests["vars"].items())


def _is_same_crawl(one: Run, other: Run) -> bool:
    if one.digests and other.digests:
        return one.digests["crawl"] == other.digests["crawl"]
    return one.marks["rules"] == other.marks["rules"]


def _recent(runs: Iterable[Run]) -> list[int]:
    """A verdict has the counts before it, so that the older runs may be removed. One of version 1 has only its own."""
    counts: list[int] = []
    for run in runs:
        assert run.verdict
        counts += run.verdict.get("recent", [run.items])
        if "recent" in run.verdict or run.facts.get("accepted") or len(counts) >= RECENT:
            break
    return counts[:RECENT]


def _page_types_of(table: str, definition: Definition) -> Iterator[str]:
    for page in definition.pages.values():
        if page.item_type == table:
            yield page.name
            while page.detail:
                yield (page := definition.pages[page.detail.to]).name
