"""The earlier run that a run is compared with, and how far the two can be compared."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from declarative.definition import Definition
from declarative.runs.storage.digests import CARRIED
from declarative.runs.storage.folder import OnUnreadable, Run, RunFolder, ignore
from declarative.watch.rules import with_details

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
        if definition is None:
            return self.is_same_crawl
        pages = [CARRIED, *_page_types_of(table, definition)]
        was = [self.run.digests["fields"].get(page, {}).get(field) for page in pages]
        now = [self.judged.digests["fields"].get(page, {}).get(field) for page in pages]
        return was == now and (any(now) or self.is_same_crawl)

    def has_kept_its_fields(self, page_type: str) -> bool:
        """Whether a page that gave a value by the earlier rules would give one by these."""
        was = self.run.digests["fields"].get(page_type, {})
        now = self.judged.digests["fields"].get(page_type, {})
        return self.is_same_crawl and was.items() <= now.items()


def find_baseline(folder: RunFolder, run: Run, on_unreadable: OnUnreadable = ignore) -> Baseline | None:
    """The last healthy run of the same crawl. After an edit to the crawl, the last with the same vars and limits."""
    latest = None
    for earlier in folder.runs(on_unreadable):
        if earlier.number >= run.number or not earlier.verdict or not earlier.is_healthy:
            continue
        if not _is_same_job(earlier, run):
            continue
        if earlier.digests["crawl"] == run.digests["crawl"]:
            # A verdict has the counts before it, so that the older runs may be removed.
            return Baseline(earlier, run, earlier.verdict["recent"])
        latest = latest or earlier
    return Baseline(latest, run, []) if latest else None


def _is_same_job(earlier: Run, run: Run) -> bool:
    if earlier.signature["limits"] != run.signature["limits"]:
        return False
    # A var that only one of them has is an edit, and shows in the rules that use it.
    return all(run.digests["vars"].get(name, value) == value for name, value in earlier.digests["vars"].items())


def _page_types_of(table: str, definition: Definition) -> Iterator[str]:
    for page in definition.pages.values():
        if page.item_type == table:
            yield from (part.name for part in with_details(definition, page))
