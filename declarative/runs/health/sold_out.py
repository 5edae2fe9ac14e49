"""Tells a small list that has become empty from a page that has gone wrong."""

from collections.abc import Sequence
from typing import Any

from declarative.runs.health.gaps import Gap
from declarative.runs.health.run_pages import RunPages
from declarative.spider import looks
from declarative.watch.record import EXPECTED, Record
from rubberneck.store import codec

# The largest share of the known items that one such page may have held, and that all of them may.
_SMALL = 0.05
_ALL_TOGETHER = 0.2
_OF_SERIES = f"type IN (SELECT id FROM types WHERE series = :series) AND {EXPECTED}"
# Each known page behind an empty one, with the id of that one in this run.
_BEHIND = """
    WITH RECURSIVE reached (empty, page) AS (
        SELECT * FROM emptied
        UNION SELECT empty, pages.id FROM reached JOIN pages ON series = :series AND parent = reached.page
    )
    INSERT INTO behind SELECT empty, item, copies FROM known JOIN reached USING (page) WHERE
"""
_MOST_COMPARED = 200


def rightly_empty(gaps: Sequence[Gap], now: RunPages, record: Record) -> set[str]:
    """The ids of the pages that were empty twice, in the frame that they had, and held few items that are not shown."""
    shown = {}
    pairs = []
    for gap in gaps:
        if gap.reason.id in ("items-lost", "links-lost") and not gap.page.tally.gave:
            second = now.asked(gap.page).second
            earlier = record.pages.resolved(record.pages.counterpart(gap.page))
            is_empty = second and not (second.gave or second.dead)
            if second and is_empty and earlier and looks.has_same_frame(second.frame, earlier.tally.frame):
                shown[gap.page.id] = {*second.words}
                pairs.append((gap.page.id, earlier.id))
    if not pairs:
        return set()
    store = record.store
    series = {"series": record.series}
    store.renew("emptied", "empty TEXT, page TEXT")
    store.renew("behind", "empty TEXT, item TEXT, copies INTEGER")
    store.execute_many("INSERT INTO emptied VALUES (?, ?)", pairs)
    store.execute(_BEHIND + _OF_SERIES, series)
    ((known,),) = store.execute(f"SELECT total(copies) FROM known WHERE {_OF_SERIES}", series)
    held = dict(store.execute("SELECT empty, total(copies) FROM behind GROUP BY empty"))
    empty = set()
    for page, words in shown.items():
        rows = store.execute("SELECT item FROM behind WHERE empty = ? LIMIT ?", (page, _MOST_COMPARED))
        if held.get(page, 0) < known * _SMALL and not _are_shown([codec.loads(text) for (text,) in rows], words):
            empty.add(page)
    return empty if sum(held.get(page, 0) for page in empty) <= known * _ALL_TOGETHER else set()


def _are_shown(items: Sequence[dict[str, Any]], shown: set[int]) -> bool:
    """Whether the page has all the words of half of the items, in a field whose texts tell them apart."""
    for name in {name for item in items for name in item}:
        texts = {item[name] for item in items if isinstance(item.get(name), str)}
        on_page = sum(bool(words) and words <= shown for words in map(looks.words, texts))
        if 2 * len(texts) > len(items) and 2 * on_page >= len(texts):
            return True
    return False
