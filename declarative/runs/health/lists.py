"""The gaps that show only in a list as a whole: a range that repeats itself, and a total that is not met."""

from collections.abc import Iterator

from declarative.runs.findings import Finding
from declarative.runs.health.gaps import Gap
from declarative.runs.health.run_pages import RunPages
from declarative.watch.pages import Page, Pages
from declarative.watch.store import WatchStore

_REPEATS = """
    INSERT INTO repeats SELECT range, place, page, content FROM (
        SELECT *, row_number() OVER (PARTITION BY range, content ORDER BY place) AS nth FROM places
        WHERE content NOT NULL
    ) WHERE nth > 1
"""
_MOSTLY_REPEATS = """
    SELECT range, repeated, pages FROM (SELECT range, count(*) AS repeated FROM repeats GROUP BY range)
    JOIN (SELECT range, count(*) AS pages FROM places GROUP BY range) USING (range) WHERE 2 * repeated > pages
"""
_LAST_OF_ITS_OWN = """
    SELECT place, content, count(*) OVER () FROM places
    WHERE range = :range AND content NOT NULL AND page NOT IN (SELECT page FROM repeats WHERE range = :range)
    ORDER BY place DESC LIMIT 1
"""
# A page that has no `next`, and all that it states, is a list by itself.
_COUNTED = "(list = page OR page IN (SELECT id FROM run_pages WHERE is_paged) OR json_array_length(rows) < total)"
# Like rows count as often as one page has them.
_SEEN = f"""
    SELECT list, sum(most) FROM (
        SELECT list, max(copies) AS most FROM (
            SELECT list, value, count(*) AS copies FROM totals, json_each(rows)
            WHERE coalesce({_COUNTED}, true) GROUP BY totals.rowid, value
        ) GROUP BY list, value
    ) GROUP BY list
"""
_SHORT = f"""
    WITH seen (list, items) AS ({_SEEN})
    SELECT list, coalesce(items, 0), least
    FROM (SELECT list, min(total) AS least FROM totals WHERE {_COUNTED} GROUP BY list) LEFT JOIN seen USING (list)
    WHERE coalesce(items, 0) < least
"""
_JOINS_ANOTHER = """
    SELECT page.list, other.list FROM run_pages AS page JOIN run_pages AS other ON other.id = page.next
    WHERE other.list != page.list
"""


def repeating_ranges(store: WatchStore, now: RunPages, known: Pages) -> Iterator[Gap]:
    """Also fills the temporary table `repeats`, with each page that wholly repeats an earlier one of its range."""
    store.renew("repeats", "range TEXT, place INTEGER, page TEXT, content TEXT")
    store.execute(_REPEATS)
    for key, repeated, pages in store.execute(_MOSTLY_REPEATS).fetchall():
        repeats = list(now.where("id IN (SELECT page FROM repeats WHERE range = ?) ORDER BY request", key))
        if not (_runs_past_the_end(store, key) and _did_so_before(repeats, known)):
            yield from (Gap(page, Finding("range-repeats", repeated=repeated, pages=pages)) for page in repeats)


def short_lists(store: WatchStore, now: RunPages) -> Iterator[Gap]:
    """A list that has another gap, or that its definition ends early, is not judged."""
    short = store.execute(_SHORT).fetchall()
    joined = {name for pair in store.execute(_JOINS_ANOTHER) for name in pair} if short else set()
    for name, seen, total in short:
        if name not in joined and not any(page.is_lost or page.tally.is_limited for page in now.of_list(name)):
            for first in now.where("list = ? ORDER BY number LIMIT 1", name):
                yield Gap(first, Finding("total-unmet", items=seen, total=total), is_of_list=True)


def _runs_past_the_end(store: WatchStore, key: str) -> bool:
    """Whether the repeats are all of the last of at least two different pages, and come after it."""
    ((place, content, different),) = store.execute(_LAST_OF_ITS_OWN, {"range": key})
    sql = "SELECT 1 FROM repeats WHERE range = ? AND (place < ? OR content != ?)"
    return different > 1 and not store.value(sql, key, place, content)


def _did_so_before(repeats: list[Page], known: Pages) -> bool:
    """It counts as so where the earlier run had no pages of its own there, or there was none."""
    earlier = [page for page in map(known.counterpart, repeats) if page and page.tally.content]
    if not earlier:
        return True
    last = earlier[-1]
    contents = [page.tally.content for page in (*earlier[:-1], *known.beside(last, 1))]
    return last.tally.content in contents
