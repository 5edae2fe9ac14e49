"""The record's table `sitemap_pages`: the `lastmod` with which each of a sitemap's pages was read."""

from collections.abc import Iterator
from typing import Any

from declarative.runs.health.survey import Survey
from declarative.runs.incremental.rules import Rules
from declarative.runs.incremental.sieve import SPARED
from declarative.spider.listed import LASTMOD
from declarative.spider.tally import TALLY, Tally
from declarative.watch.pages import page_id
from rubberneck.store import Outcome, Outcomes, codec

_ENTER = "REPLACE INTO sitemap_pages VALUES (?, ?, ?, ?, ?, (SELECT count(*) FROM listed WHERE page = ?2), ?)"


def enter(survey: Survey, rules: Rules, outcomes: Outcomes) -> None:
    """A page that was not read well has no row, and so is fetched again."""
    if not any(start.sitemap for start in rules.definition.start_urls):
        return
    store = survey.record.store
    series = survey.record.series
    store.execute("CREATE INDEX temp.listed_by_page ON listed (page) WHERE page NOT NULL")
    store.execute("DELETE FROM sitemap_pages WHERE series = ? AND id IN (SELECT id FROM run_pages)", (series,))
    store.execute(
        "DELETE FROM sitemap_pages WHERE series = ?1 AND id NOT IN (SELECT id FROM pages WHERE series = ?1)", (series,)
    )
    store.execute_many(_ENTER, _rows(survey, rules, outcomes))


def _rows(survey: Survey, rules: Rules, outcomes: Outcomes) -> Iterator[tuple[Any, ...]]:
    sql = "SELECT request FROM run_pages WHERE role = 'page' AND was_read AND NOT is_lost AND alias IS NULL"
    for (request,) in survey.record.store.execute(sql):
        outcome = outcomes.get(request)
        if not (outcome and outcome.request.meta.get(LASTMOD) and _was_read_well(survey, outcome)):
            continue
        meta = outcome.request.meta
        fetched_at = outcome.facts.get(SPARED) or survey.run.started_at.timestamp()
        tally = codec.dumps(outcome.facts[TALLY]) if TALLY in outcome.facts else None
        page = page_id(outcome.request)
        yield survey.record.series, page, meta[LASTMOD], rules.of_page[meta["page"]], fetched_at, tally


def _was_read_well(survey: Survey, outcome: Outcome) -> bool:
    """A page that gives nothing may be a block page. It is believed if it never gave an item, and such are usual."""
    tally = Tally.of(outcome.facts)
    if SPARED in outcome.facts or tally is None or not (tally.dead or tally.is_blank or tally.dropped):
        return True
    blanks = survey.blanks.get(outcome.request.meta["page"])
    is_usual = bool(survey.baseline.progress) and not (tally.dead or (blanks and blanks.failed))
    return is_usual and not survey.record.store.value("SELECT 1 FROM listings WHERE page = ?", page_id(outcome.request))
