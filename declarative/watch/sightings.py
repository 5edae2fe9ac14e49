"""A run's items in the temporary table `found`: each with its key, its page, and the fields that could not be read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from declarative.definition import Definition
from declarative.watch.keys import Key
from declarative.watch.record import Record
from declarative.watch.rules import WatchedType, fields_of, with_details
from rubberneck.store import Assembled, StoreReader, codec

# Rows with one key have the first's count of `copies`, and the others 0. They are `unlike` if their values differ.
# An item `is_doubtful` if what is `unsure` might have kept it from being told, and `is_cut_off` if its detail page is
# dead, forbidden or out of scope. Of its `unsure` fields, those are `unread` whose page or file did not come.
_FOUND = """
    type INTEGER, key TEXT, item TEXT, page TEXT, row INTEGER, unsure TEXT DEFAULT '{}', is_doubtful INTEGER DEFAULT 0,
    is_cut_off INTEGER DEFAULT 0, copies INTEGER DEFAULT 1, is_unlike INTEGER DEFAULT 0, unread TEXT
"""
_ADD = "INSERT INTO found (type, key, item, page, row) VALUES (?, ?, ?, ?, ?)"
_DOUBT = "UPDATE found SET unsure = ?, is_doubtful = ?, is_cut_off = ?, unread = ? WHERE rowid = ?"
_SHARING = """
    SELECT type, key, found.rowid, item, found.page, list, row
    FROM (SELECT type, key FROM found WHERE key IS NOT NULL GROUP BY type, key HAVING count(*) > 1)
    CROSS JOIN found USING (type, key) LEFT JOIN run_pages ON run_pages.id = found.page ORDER BY type, key, found.rowid
"""
_BATCH = 1000


class SightedType:
    """One item type of the run. In `found`, it goes by its `number`."""

    def __init__(self, number: int, watched: WatchedType, key: Key) -> None:
        self.number = number
        self.watched = watched
        self.key = key
        self.hollow_values = _hollow_values(watched)
        # By field, how many items have only its default or a false `exists`, and how many lack its page or file.
        self.hollow: Counter[str] = Counter()
        self.unread: Counter[str] = Counter()


class _Doubt(NamedTuple):
    unsure: set[str]
    is_doubtful: bool
    is_cut_off: bool
    unread: str | None


class Sightings:
    """`tables` has the columns that are known before the crawl, and `page_of` gives the id of a request's page."""

    def __init__(
        self,
        definition: Definition | None,
        record: Record,
        tables: Mapping[str, Sequence[str]],
        page_of: Callable[[int], str | None],
    ) -> None:
        self.types: dict[str, SightedType] = {}
        self._definition = definition
        self._record = record
        self._store = record.store
        self._tables = tables
        self._page_of = page_of
        self._rows = 0

    def read(self, reader: StoreReader, default_type: str, blank: Container[int]) -> None:
        """`blank` has the requests for detail pages that came, but are as good as lost."""
        self._reader = reader
        self._blank = blank
        self._store.renew("found", _FOUND)
        batches: defaultdict[str, list[Assembled]] = defaultdict(list, {name: [] for name in self._expected_types()})
        for item_type, whole in reader.assembled_items():
            batch = batches[item_type or default_type]
            batch.append(whole)
            if len(batch) == _BATCH:
                self._add(item_type or default_type, batch)
                batch.clear()
        for name, batch in (batches or {default_type: []}).items():
            self._add(name, batch)
        self._store.execute("CREATE INDEX temp.found_by_key ON found (type, key)")
        self._count_copies()

    def read_twice(self) -> list[int]:
        """The store's ids of the items that have a named key, and were on an earlier page of their list too."""
        return [row for (row,) in self._store.execute("SELECT row FROM copies WHERE is_read_twice")]

    def unread_rows(self) -> Callable[[int], tuple[list[str], bool]]:
        """A function that gives, for an item's id in the store, its `unread` fields and whether it `is_cut_off`."""
        self._store.execute("CREATE INDEX IF NOT EXISTS temp.found_by_row ON found (row) WHERE unread NOT NULL")

        def of_row(row: int) -> tuple[list[str], bool]:
            sql = "SELECT unread, is_cut_off FROM found WHERE row = ? AND unread NOT NULL"
            found = self._store.execute(sql, (row,)).fetchall()
            return (list(codec.loads(found[0][0])), bool(found[0][1])) if found else ([], False)

        return of_row

    def _expected_types(self) -> list[str]:
        """Python code may give items of any type, so with that the known types are expected too."""
        pages = self._definition.pages.values() if self._definition else None
        has_python = pages is None or any(page.parse for page in pages)
        return [*self._tables, *self._record.types] if has_python else [*self._tables]

    def _new_type(self, name: str, batch: Sequence[Assembled]) -> SightedType:
        sample = [whole.data for whole in batch]
        columns = dict.fromkeys([*self._tables.get(name, ()), *(column for item in sample for column in item)])
        watched = WatchedType(self._definition, name, list(columns))
        known_type = self._record.types.get(name)
        known = list(self._record.items(name, _BATCH)) if watched.key is None else []
        key = Key(watched, sample, known, list(known_type.key_rules) if known_type else [])
        return self.types.setdefault(name, SightedType(len(self.types), watched, key))

    def _add(self, name: str, batch: Sequence[Assembled]) -> None:
        sighted = self.types.get(name) or self._new_type(name, batch)
        blanks = dict.fromkeys(self._tables.get(name, ()))
        rows = []
        doubts = []
        for request, on_page in groupby(batch, key=lambda whole: whole.request):
            page = self._page_of(request)
            for whole in on_page:
                item = blanks | whole.data
                key = sighted.key.of(item, whole.identity)
                self._rows += 1
                if (whole.parts or whole.unreadable) and (doubt := self._doubt(sighted, whole, item)):
                    if not doubt.unsure.isdisjoint(sighted.key.fields):
                        key = None
                    doubts.append((names(doubt.unsure & item.keys()), *doubt[1:], self._rows))
                rows.append((sighted.number, key, codec.dumps(item), page, whole.row))
        self._store.execute_many(_ADD, rows)
        self._store.execute_many(_DOUBT, doubts)
        for column, hollow in sighted.hollow_values.items():
            sighted.hollow[column] += sum(_is(whole.data.get(column), hollow) for whole in batch)

    def _doubt(self, sighted: SightedType, whole: Assembled, item: Mapping[str, Any]) -> _Doubt | None:
        watched = sighted.watched
        unsure: set[str] = set()
        may_be_dropped = is_cut_off = False
        for request_id, place, has_come in whole.parts:
            if place and not has_come:
                unsure.add(str(place[0]))
            elif not place and (not has_come or request_id in self._blank) and self._definition:
                outcome = self._reader.outcomes.get(request_id)
                page = outcome and self._definition.pages.get(outcome.request.meta.get("page", ""))
                lost = with_details(self._definition, page) if page else []
                ruled = {field.name for field in watched.fields}
                # A detail page overrides the list's value, so even one that is there may not be the right one.
                unsure |= {field.name for field in fields_of(lost)}
                unsure |= {name for name in watched.columns if item.get(name) is None and not (lost and name in ruled)}
                may_be_dropped |= any(other.where for other in lost) or any(rule.required for rule in fields_of(lost))
                is_cut_off |= not has_come and outcome is not None and not outcome.failure
        sighted.unread.update(unsure)
        lacking = names(unsure) if unsure else None
        if whole.unreadable:
            defaults = sighted.hollow_values
            unread = [name for name in whole.unreadable if _lacks_a_value(item.get(name), defaults.get(name))]
            unsure |= watched.made_from_any(unread)
        if not (unsure or may_be_dropped):
            return None
        is_doubtful = may_be_dropped or any(condition.field in unsure for condition in watched.watch.where)
        return _Doubt(unsure, is_doubtful, is_cut_off, lacking)

    def _count_copies(self) -> None:
        store = self._store
        store.renew("copies", "id INTEGER PRIMARY KEY, count INTEGER, is_unlike INTEGER, row INTEGER, is_read_twice")
        store.execute_many("INSERT INTO copies VALUES (?, ?, ?, ?, ?)", self._copies(store.execute(_SHARING)))
        store.execute(
            "UPDATE found SET (copies, is_unlike) = (SELECT count, is_unlike FROM copies WHERE id = found.rowid) "
            "WHERE rowid IN (SELECT id FROM copies)"
        )

    def _copies(self, sharing: Iterable[Any]) -> Iterator[tuple[int, int, bool, int, bool]]:
        types = {sighted.number: (sighted.key.is_named, sighted.watched.own) for sighted in self.types.values()}
        for (number, _), group in groupby(sharing, key=lambda row: row[:2]):
            is_named, own = types[number]
            rows = (row[2:] for row in group)
            first_id, text, first_page, first_list, first_row = next(rows)
            first = codec.loads(text)
            count = 1
            is_unlike = False
            for found_id, text, page, its_list, row in rows:
                item = codec.loads(text)
                is_alike = all(item.get(name) == first.get(name) for name in own)
                is_in_same_list = first_list is not None and its_list == first_list and page != first_page
                count += 1
                is_unlike |= not is_alike
                yield found_id, 0, False, row, is_named and is_alike and is_in_same_list
            yield first_id, count, is_unlike, first_row, False


def names(fields: Iterable[str]) -> str:
    """The names as the columns `unsure` hold them."""
    return codec.dumps(dict.fromkeys(sorted(fields), True))


def _hollow_values(watched: WatchedType) -> dict[str, Any]:
    """By field, the value that it has where nothing was found, if that is not null."""
    hollow = {field.name: field.default for field in watched.fields if field.default not in (None, "", [], {})}
    return hollow | {field.name: False for field in watched.fields if field.type == "exists"}


def _is(value: Any, other: Any) -> bool:
    return bool(value == other) and isinstance(value, bool) == isinstance(other, bool)


def _lacks_a_value(value: Any, default: Any) -> bool:
    """A list or an object may lack one inside."""
    return value is None or isinstance(value, list | dict) or _is(value, default)
