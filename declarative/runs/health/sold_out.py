"""Tells a list page that has rightly become empty from one that has gone wrong, by what a second look shows."""

from collections.abc import Sequence
from typing import Any

from declarative.runs.findings import Finding
from declarative.runs.health.edits import Edits
from declarative.runs.health.gaps import Gap
from declarative.runs.health.run_pages import RunPages
from declarative.spider import looks
from declarative.watch.pages import Page
from declarative.watch.record import EXPECTED, Record
from rubberneck.store import codec

# The largest share of the known items that one such page may have held, and that all of them may.
_SMALL = 0.05
_ALL_TOGETHER = 0.2
_OF_SERIES = f"type IN (SELECT id FROM types WHERE series = :series) AND {EXPECTED}"
# The known items on or behind each empty page, by that page's id in this run.
_BEHIND = f"""
    WITH RECURSIVE reached (empty, page) AS (
        SELECT * FROM emptied
        UNION SELECT empty, pages.id FROM reached JOIN pages ON series = :series AND parent = reached.page
    )
    INSERT INTO behind SELECT empty, item, copies, known.page IN (SELECT id FROM pages WHERE is_paged)
        AND known.page NOT IN (SELECT page FROM emptied)
    FROM known JOIN reached USING (page) WHERE {_OF_SERIES}
"""
_EMPTY_TWICE = "json_extract(second, '$.words') NOT NULL AND json_extract(tally, '$.content') IS NULL"
_MOST_COMPARED = 200


def reconsidered(gaps: Sequence[Gap], now: RunPages, record: Record, edits: Edits) -> list[Gap]:
    """Without the gaps that are small lists sold out, and with the ends of lists that still show their old items."""
    emptied = {}
    for page in now.where(_EMPTY_TWICE):
        earlier = record.pages.resolved(record.pages.counterpart(page))
        if earlier and earlier.tally.gave and not (page.tally.is_rightly_empty or page.tally.is_repeat):
            emptied[page.id] = (page, earlier)
    if not emptied:
        return list(gaps)
    store = record.store
    series = {"series": record.series}
    store.renew("emptied", "empty TEXT, page TEXT")
    store.renew("behind", "empty TEXT, item TEXT, copies INTEGER, is_later INTEGER")
    store.execute_many(
        "INSERT INTO emptied VALUES (?, ?)", [(page.id, earlier.id) for page, earlier in emptied.values()]
    )
    store.execute(_BEHIND, series)
    store.execute("CREATE INDEX temp.behind_by_page ON behind (empty)")
    ((known,),) = store.execute(f"SELECT total(copies) FROM known WHERE {_OF_SERIES}", series)
    held = dict(store.execute("SELECT empty, total(copies) FROM behind GROUP BY empty"))
    by_page = {gap.page.id: gap for gap in gaps}
    sold_out = []
    for page, earlier in emptied.values():
        gap = by_page.get(page.id)
        if _still_shows_its_items(page, now, record):
            types = (earlier.page_type, page.page_type)
            is_edited = edits.of_page("each", *types) or edits.of_page("follow", *types)
            # A lone item's text may be the page's own too, as its category's name is.
            if gap is None and not is_edited and held.get(page.id, 0) > 1:
                by_page[page.id] = Gap(page, _loss(page, earlier))
        elif gap and gap.reason.id in ("items-lost", "links-lost") and held.get(page.id, 0) < known * _SMALL:
            second = now.asked(page).second
            if second and looks.has_same_frame(second.frame, earlier.tally.frame):
                sold_out.append(page.id)
    if sum(held.get(page_id, 0) for page_id in sold_out) <= known * _ALL_TOGETHER:
        for page_id in sold_out:
            del by_page[page_id]
    return list(by_page.values())


def _loss(page: Page, earlier: Page) -> Finding:
    was = earlier.tally
    return Finding("items-lost" if was.items else "links-lost", before=was.items or was.links, title=page.tally.title)


def _still_shows_its_items(page: Page, now: RunPages, record: Record) -> bool:
    """Whether it has all the words of half of its old items, in a field whose texts tell them apart."""
    second = now.asked(page).second
    shown = {*second.words} if second else set()
    sql = "SELECT item FROM behind WHERE empty = ? AND NOT is_later LIMIT ?"
    items: list[dict[str, Any]] = [
        codec.loads(text) for (text,) in record.store.execute(sql, (page.id, _MOST_COMPARED))
    ]
    for name in {name for item in items for name in item}:
        texts = {item[name] for item in items if isinstance(item.get(name), str)}
        on_page = sum(bool(words) and words <= shown for words in map(looks.words, texts))
        if 2 * len(texts) > len(items) and 2 * on_page >= len(texts):
            return True
    return False
