"""Enters a run that is believed in the record."""

from declarative.runs.health import addresses, verdict
from declarative.runs.health.baseline import Baseline
from declarative.runs.health.survey import Survey
from declarative.runs.storage.folder import reading
from declarative.runs.summary import Summary
from declarative.spider.files import CONTENT
from declarative.watch.comparison import Comparison, Uncompared
from declarative.watch.file_contents import enter_contents


def believe(survey: Survey, summary: Summary, *, is_accepted: bool) -> Uncompared:
    """Inside the store's transaction. Gives what `watch` could not compare."""
    record = survey.record
    earlier = survey.baseline
    # A run that was reopened, or killed before its verdict was stored, has been entered before.
    is_again = earlier.started_at == summary.started_at
    recent = {
        name: trend.recent(starts_anew=is_accepted, replaces_last=is_again)
        for name, trend in verdict.trends(summary, survey).items()
    }
    is_watched = survey.plan.is_watched
    types = survey.sightings.types
    moved = {name for name, sighted in types.items() if is_watched and addresses.have_moved(record, sighted)}
    record.begin(survey.renamed)
    if is_watched:
        with reading(survey.run.path) as reader:
            enter_contents(record, (outcome.facts[CONTENT] for outcome in reader.outcomes.having(CONTENT)))
    comparison = Comparison(record, summary.run, summary.started_at, survey.rules)
    left = comparison.make(types.values(), moved, is_watched=is_watched, was_watched=earlier.is_watched)
    if survey.is_partial:
        left.missing = 0
    if is_accepted:
        # Its pages are right as they are, unless they failed.
        record.store.execute("UPDATE run_pages SET is_lost = false WHERE is_lost AND failure IS NULL")
    record.enter_pages(keeps_ends=survey.is_partial)
    baseline = Baseline(
        run=summary.run,
        started_at=summary.started_at,
        is_watched=is_watched,
        ways=survey.edits.now,
        tables=summary.tables,
        blank_pages={
            name: {"count": len(blanks.outcomes), "of": blanks.pages} for name, blanks in survey.blanks.items()
        },
        nameless={name: losses.nameless for name, losses in survey.missing.losses.items()},
        recent=recent,
    )
    record.enter_baseline(baseline.to_json())
    return left
