"""Fills the record from what an earlier release kept: its last healthy run, and the items that `watch` knew."""

from collections import Counter
from dataclasses import replace
from typing import Any

from declarative.runs.health.baseline import Baseline, Measure
from declarative.runs.health.belief import believe
from declarative.runs.health.edits import rule_digests, ways_of
from declarative.runs.health.survey import Survey
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import OnUnreadable, Run, RunFolder, reading
from declarative.runs.summary import summarise
from declarative.watch.record import Record
from declarative.watch.rules import RuleDigests
from rubberneck.errors import StoreError

_PLACE_KNOWN = """
    UPDATE known SET (page, copies, state) = (
        SELECT page, copies, iif(is_cut_off, 'unseen', 'present') FROM found
        WHERE found.type = :found AND found.key = known.key AND found.copies
    ) WHERE type = :known AND state = 'present' AND key IN (SELECT key FROM found WHERE type = :found)
"""


def take_over(plan: Plan, folder: RunFolder, run: Run, record: Record, on_unreadable: OnUnreadable) -> None:
    """For a record that has no baseline. The caller holds its lock."""
    earlier = _last_healthy(plan, folder, run, on_unreadable)
    if not (earlier or record.types):
        return
    store = record.store
    if record.types:
        with store.transaction():
            _respell_rules(plan, record)
    survey = None
    if earlier:
        try:
            survey = _surveyed(plan, earlier, record)
        except StoreError as error:
            on_unreadable(earlier.number, error)
    with store.transaction():
        if record.types:
            _beside_watch(plan, run, record, survey)
        elif survey:
            _from_run(survey)


def _last_healthy(plan: Plan, folder: RunFolder, run: Run, on_unreadable: OnUnreadable) -> Run | None:
    """None if a run of this release has been in the record, which `clean --watch` has then emptied."""
    for earlier in folder.runs(on_unreadable):
        has_same_vars = all(
            run.digests["vars"].get(name, value) == value for name, value in earlier.digests["vars"].items()
        )
        if earlier.number == run.number or not (earlier.is_healthy and has_same_vars):
            continue
        if "limit" in earlier.facts:
            if earlier.facts["limit"] is None:
                return None
        elif not earlier.ending or earlier.signature["limits"] == run.signature["limits"]:
            return earlier
    return None


def _respell_rules(plan: Plan, record: Record) -> None:
    """The rule of a column that a page names held a digest of all the crawl's rules, so that any edit changed it."""
    old = plan.digests["crawl"]
    new = rule_digests(plan)["crawl"]
    for column in ("key_rule", "rules"):
        sql = f"UPDATE types SET {column} = replace({column}, ?, ?) WHERE series = ?"
        record.store.execute(sql, (old, new, record.series))
    record.begin({})


def _surveyed(plan: Plan, earlier: Run, record: Record) -> Survey:
    survey = Survey(plan, earlier, record)
    today = rule_digests(plan)
    is_same_crawl = earlier.digests["crawl"] == plan.digests["crawl"]
    crawl = today["crawl"] if is_same_crawl else earlier.digests["crawl"]
    survey.rules = RuleDigests(crawl, earlier.digests["fields"], today["python"])
    with reading(earlier.path) as reader:
        reader.check()
        survey.read(reader, earlier.ending)
    # It was believed, so its pages are right as they are.
    record.store.execute("UPDATE run_pages SET is_lost = failure IS NOT NULL")
    return survey


def _from_run(survey: Survey) -> None:
    run = survey.run
    with reading(run.path) as reader:
        summary = summarise(run, reader, {})
    believe(survey, summary, is_accepted=True)
    survey.record.enter_baseline(_as_it_was(Baseline.of(survey.record.baseline), survey, is_watched=False).to_json())


def _beside_watch(plan: Plan, run: Run, record: Record, survey: Survey | None) -> None:
    """The known items stay as they are, so that no change is made up or missed. They only get their pages."""
    tables = {name: _measured(record, name) for name in record.types}
    baseline = Baseline(is_watched=True, ways=ways_of(plan, run), tables=tables)
    if survey:
        for name, sighted in survey.sightings.types.items():
            if name in record.types:
                record.store.execute(_PLACE_KNOWN, {"found": sighted.number, "known": record.types[name].id})
        record.enter_pages()
        assert survey.run.verdict
        nameless = {name: losses.nameless for name, losses in survey.missing.losses.items()}
        baseline = replace(baseline, run=survey.run.number, tables=survey.run.verdict["tables"], nameless=nameless)
    recent = {}
    for name, table in baseline.tables.items():
        hollow = survey.sightings.types[name].hollow if survey and name in survey.sightings.types else Counter()
        shares = {field: (filled - hollow[field]) / max(table["items"], 1) for field, filled in table["filled"].items()}
        recent[name] = [Measure(table["items"], shares)]
    baseline = replace(baseline, recent=recent)
    record.enter_baseline((_as_it_was(baseline, survey, is_watched=True) if survey else baseline).to_json())


def _measured(record: Record, name: str) -> dict[str, Any]:
    """A default or a false `exists` may be any value that is false, so those don't count as filled."""
    items = 0
    filled: Counter[str] = Counter()
    for item in record.items(name):
        items += 1
        filled.update(field for field, value in item.items() if value)
    return {"items": items, "filled": dict(filled)}


def _as_it_was(baseline: Baseline, survey: Survey, *, is_watched: bool) -> Baseline:
    """With the earlier runs' counts, and without today's rules unless the run had them."""
    run = survey.run
    assert run.verdict
    recent = dict(baseline.recent)
    if len(recent) == 1:
        for name, measures in baseline.recent.items():
            recent[name] = [*measures[:1], *(Measure(count, {}) for count in run.verdict.get("recent", [])[1:])]
    ways = survey.edits.now if run.digests["crawl"] == survey.plan.digests["crawl"] else {}
    for name, page in ways.get("pages", {}).items():
        page["fields"] = list(run.digests["fields"].get(name, {}).values())
    blank_pages = run.verdict["blank_pages"] and {
        name: {"count": blanks["count"], "of": blanks["of"]} for name, blanks in run.verdict["blank_pages"].items()
    }
    return replace(baseline, is_watched=is_watched, ways=ways, recent=recent, blank_pages=blank_pages)
