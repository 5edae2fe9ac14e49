"""The record of what is known of one site with one set of vars, which health and `watch` share.

It has the items by key, the page that gave each, and what each page gave. Only a run that is believed changes it.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from declarative.watch.pages import COLUMNS, Pages
from declarative.watch.store import WatchStore
from rubberneck.store import codec

# The states of the items that a run is expected to find.
EXPECTED = "state IN ('present', 'unseen')"

_ENTER_PAGES = f"""
    INSERT INTO pages SELECT :series, {COLUMNS} FROM run_pages WHERE true
    ON CONFLICT (series, id) DO UPDATE SET
        url = excluded.url, parent = excluded.parent, list = excluded.list, number = excluded.number,
        is_paged = excluded.is_paged, is_lost = excluded.is_lost,
        alias = iif(excluded.is_lost, alias, excluded.alias),
        next = iif(excluded.is_lost, next, excluded.next),
        tally = iif(excluded.is_lost, tally, excluded.tally)
    WHERE (parent, alias, next, list, number, tally, is_lost) IS NOT (
        excluded.parent, excluded.alias, excluded.next, excluded.list, excluded.number, excluded.tally, excluded.is_lost
    )
"""
_UNREAD = "series = :series AND id NOT IN (SELECT id FROM run_pages)"
_FORGET_PAGES = f"""
    WITH RECURSIVE needed (id) AS (
        SELECT page FROM known WHERE type IN (SELECT id FROM types WHERE series = :series) AND {EXPECTED}
        AND page NOT IN (SELECT id FROM run_pages)
        UNION SELECT parent FROM needed CROSS JOIN pages ON series = :series AND pages.id = needed.id
    )
    DELETE FROM pages WHERE {_UNREAD} AND id NOT IN (SELECT id FROM needed WHERE id IS NOT NULL)
    AND NOT (:keeps_ends AND is_paged)
"""


@dataclass(frozen=True)
class KnownType:
    """An item type as it was last entered. `rules` has the rule of each column, and `key_rule` those of its key."""

    id: int
    since: str
    key_rule: str
    rules: Mapping[str, str]

    @property
    def key_rules(self) -> Mapping[str, str]:
        rules: Mapping[str, str] = json.loads(self.key_rule)[1]
        return rules


class Record:
    """`series` is 0 while nothing is known. `baseline` is health's own account of the runs that it believed."""

    def __init__(self, store: WatchStore, vars: Mapping[str, str]) -> None:
        self.store = store
        self._vars = vars
        self._load(next(iter(store.series_ids(vars)), 0))

    def _load(self, series: int) -> None:
        self.series = series
        self.pages = Pages(self.store, "pages", series)
        stored = self.store.value("SELECT baseline FROM series WHERE id = ?", series)
        self.baseline: dict[str, Any] | None = json.loads(stored) if stored else None
        rows = self.store.execute("SELECT name, id, since, key_rule, rules FROM types WHERE series = ?", (series,))
        self.types = {
            name: KnownType(type_id, since, key_rule, json.loads(rules))
            for name, type_id, since, key_rule, rules in rows
        }

    def items(self, item_type: str, limit: int = -1) -> Iterator[dict[str, Any]]:
        """The items of a type that a run is expected to find, oldest first."""
        if known := self.types.get(item_type):
            sql = f"SELECT item FROM known NOT INDEXED WHERE type = ? AND {EXPECTED} LIMIT ?"
            yield from (codec.loads(text) for (text,) in self.store.execute(sql, (known.id, limit)))

    # These write, inside the store's transaction.

    def begin(self, renamed: Mapping[str, str]) -> None:
        """Make its series, if it has none, and give these item types their new names."""
        series = self.store.series(self._vars).id
        for name, new_name in renamed.items():
            self.store.execute("UPDATE types SET name = ? WHERE series = ? AND name = ?", (new_name, series, name))
        self._load(series)

    def enter_pages(self, *, keeps_ends: bool = False) -> None:
        """Take over the table `run_pages`. A page that was lost stays as it was, for the next run to be held to.

        With `keeps_ends`, so do the later pages of lists, which the run did not mean to read.
        """
        series = {"series": self.series, "keeps_ends": keeps_ends}
        self.store.execute(_ENTER_PAGES, series)
        if self.store.execute(f"SELECT 1 FROM pages WHERE {_UNREAD} LIMIT 1", series).fetchall():
            self.store.execute(_FORGET_PAGES, series)

    def enter_baseline(self, baseline: Mapping[str, Any]) -> None:
        self.store.execute("UPDATE series SET baseline = ? WHERE id = ?", (json.dumps(baseline), self.series))
        self._load(self.series)
