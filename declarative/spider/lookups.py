"""The rows of `lookups`: those of a file, or the items of a small crawl that ends before the run's own begins."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, Protocol

from declarative.definition import walk
from declarative.definition.model import Definition, Lookup, Start
from declarative.extract import Table, table_name
from declarative.inputs import seeds
from declarative.spider.odd_pages import OddPages
from declarative.spider.starts import seed_files
from rubberneck.engine import Engine
from rubberneck.errors import RequestError, RubberneckError, UsageError
from rubberneck.logger import Logger
from rubberneck.model import Item, LogRecord, SharedState
from rubberneck.pipeline import Pipeline
from rubberneck.spider import SpiderMiddleware
from rubberneck.store import codec

MAX_ROWS = 2_000_000
# The section of the shared state with the rows that were fetched, so that a resume and every worker have the same.
FETCHED = "lookups"
# The notes of a page that was not read, so that its rows are missing.
_UNREAD = ("dead-link", "robots-forbidden", "off-site", "not-a-page")


class EngineFor(Protocol):
    """Makes the engine that crawls from one start URL, with these placeholders."""

    def __call__(
        self,
        start: Start,
        given: Mapping[str, Any],
        *,
        pipeline: Pipeline,
        logger: Logger,
        spider_middlewares: Sequence[SpiderMiddleware],
    ) -> Engine: ...


class LookupFailed(RubberneckError):
    """A lookup that the run needs cannot be read. `id` is that of the error behind it."""

    def __init__(self, message: str, *, id: str = "lookup-failed") -> None:
        super().__init__(message)
        self.id = id


class Lookups:
    """The lookups' `tables`, which are among a page's placeholders. Each process reads one when it first needs it."""

    def __init__(
        self, definition: Definition, state: SharedState | None, values: Mapping[str, Any], engine: EngineFor
    ) -> None:
        self._definition = definition
        self._state = state
        self._values = values
        self._engine_for = engine
        self._engine: Engine | None = None
        self.tables = {table_name(name): Table(partial(self._rows, name)) for name in definition.lookups}

    def read_all(self) -> None:
        for table in self.tables.values():
            table.rows()

    def stop(self) -> None:
        if self._engine:
            self._engine.stop(now=True)

    def _rows(self, name: str) -> Any:
        start = self._definition.lookups[name]
        try:
            rows = self._fetched(name, start) if start.to else self._of_files(name, start)
        except UsageError as error:
            raise LookupFailed(f"the lookup '{name}' failed: {error}") from error
        if len(rows) > MAX_ROWS:
            raise LookupFailed(f"the lookup '{name}' has more than the limit of {MAX_ROWS:,} rows")
        return rows

    def _of_files(self, name: str, start: Start) -> list[Any]:
        uses = [use for use in walk(self._definition, Lookup) if use.name == name and use.held is None]
        needed = {column for use in uses for column in (use.by, use.get) if column}
        rows = (row for path in seed_files(start, self._values) for row in seeds.lookup_rows(path, needed))
        return list(islice(rows, MAX_ROWS + 1))

    def _fetched(self, name: str, start: Start) -> Any:
        if self._state and name in self._state.read(FETCHED):
            return self._state.read(FETCHED)[name]
        names = list(self._definition.lookups)
        unread = {table_name(later): Table(partial(_refuse, later)) for later in names[names.index(name) :]}
        rows = _Rows()
        faults = _Faults()
        odd_pages = OddPages(self._definition)
        given = {**self._values, **self.tables, **unread}
        self._engine = self._engine_for(start, given, pipeline=rows, logger=faults, spider_middlewares=[odd_pages])
        stats = self._engine.run()
        if fault := faults.first:
            raise LookupFailed(f"the lookup '{name}' failed: {fault['url']}: {fault['reason']}", id=fault["id"])
        if stats.cause and stats.ending != "limit":
            raise LookupFailed(f"the lookup '{name}' failed: {stats.reason or stats.ending}", id=stats.cause)
        if url := odd_pages.first():
            reason = "it is cut short or unlike the lookup's other pages; if it is rightly empty, say so with empty"
            raise LookupFailed(f"the lookup '{name}' failed: {url}: {reason}", id="lookup-page-odd")
        if self._state:
            self._state.write(FETCHED, {name: rows.found}, durable=True)
        return rows.found


def _refuse(name: str) -> None:
    raise RequestError(
        f"the lookup '{name}' is not read yet, as a lookup can only use those above it", id="lookup-not-ready"
    )


class _Rows(Pipeline):
    def __init__(self) -> None:
        self.found: list[Any] = []

    def process_item(self, item: Item) -> None:
        self.found.append(codec.plain(item))


class _Faults(Logger):
    """Keeps the first record of a page that failed, is gone, or may not be fetched."""

    first: Mapping[str, Any] | None = None

    def emit(self, record: LogRecord) -> None:
        is_unread = record.action == "event" and record.payload.get("id") in _UNREAD
        if self.first is None and (record.action == "failed" or is_unread):
            self.first = record.payload
