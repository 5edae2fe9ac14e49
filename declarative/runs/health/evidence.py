"""Opens the record for a run, and acts on what its survey shows: in the summary, the store, the cache and the files."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from declarative.runs.health import verdict
from declarative.runs.health.survey import Survey
from declarative.runs.health.takeover import take_over
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import OnUnreadable, Run, RunFolder, reading
from declarative.runs.storage.items import Entry, default_type
from declarative.runs.summary import MOST_EXAMPLES, Summary
from declarative.spider import files
from declarative.spider.tally import Tally
from declarative.watch import store
from declarative.watch.record import Record
from rubberneck.downloader import expire
from rubberneck.errors import RequestError
from rubberneck.files import naming_errors
from rubberneck.model import Rereading
from rubberneck.store import Outcomes, Store, StoreReader


@contextmanager
def surveying(plan: Plan, folder: RunFolder, run: Run, on_unreadable: OnUnreadable) -> Iterator[Survey]:
    """Whoever uses the survey does so under `store.naming_errors`."""
    with store.naming_errors(folder.path):
        connection = store.connect(folder.path)
    with closing(connection):
        with store.naming_errors(folder.path):
            record = Record(store.WatchStore(connection), plan.digests["vars"])
            if record.baseline is None:
                with store.lock(folder.path):
                    take_over(plan, folder, run, record, on_unreadable)
            survey = Survey(plan, run, record)
        yield survey


def add_to(summary: Summary, survey: Survey) -> None:
    summary.gaps = len(survey.gaps)
    summary.list_pages = survey.list_pages
    summary.gap_pages = [gap.finding for gap in survey.gaps[:MOST_EXAMPLES]]
    summary.blank_pages = {name: blanks.to_json() for name, blanks in survey.blanks.items()}


def withdraw_items(survey: Survey, *, is_accepted: bool) -> None:
    """Leave out an item's second reading and, where a page that was cut is put up with, the item that it broke."""
    twice = survey.sightings.read_twice()
    cut = []
    if not is_accepted and verdict.allows_gaps(survey.plan, len(survey.gaps), survey.list_pages):
        cut = [survey.pages.asked(gap.page).request for gap in survey.gaps if gap.reason.id == "page-cut"]
    if twice or cut:
        with closing(Store(survey.run.path, check=False)) as run_store:
            run_store.items.withdraw(twice)
            for request in cut:
                run_store.items.withdraw_last(request)
            run_store.commit()


def suspects_of(survey: Survey) -> list[int]:
    """The requests for the pages that count against the run, though they did not fail."""
    pages = []
    for gap in survey.gaps:
        pages += list(survey.pages.of_list(gap.page.list)) if gap.is_of_list else [gap.page]
    suspects = [asked.request for asked in map(survey.pages.asked, pages) if not asked.failure]
    for blanks in survey.blanks.values():
        if blanks.failed:
            suspects += [outcome.id for outcome in blanks.outcomes]
    return suspects


def has_unread_fields(summary: Summary, survey: Survey) -> bool:
    """Whether a healthy run has items whose detail page or file did not come."""
    return summary.healthy and any(sighted.unread for sighted in survey.sightings.types.values())


def with_unread_fields(survey: Survey, reader: StoreReader) -> Iterator[Entry]:
    """The run's items, so that a merge can tell a value that is null from one that was not read."""
    unread_of = survey.sightings.unread_rows()
    for item_type, whole in reader.assembled_items():
        unread, _ = unread_of(whole.row)
        yield Entry(item_type or default_type(survey.run), whole.data, unread)


def release_files(outcomes: Outcomes) -> None:
    """Let the files of a healthy run replace the earlier ones."""
    for outcome in outcomes.having(files.HELD):
        with naming_errors(f"move {outcome.facts[files.HELD]} into its place"):
            files.release(outcome.facts[files.HELD])


def expire_suspects(plan: Plan, outcomes: Outcomes, suspects: list[int]) -> None:
    """Keep the cache from serving again what counted against the run, and the files that were held back."""
    if plan.cache_path and plan.cache_path.exists():
        spoiled = (*outcomes.failed(), *filter(None, map(outcomes.get, suspects)), *outcomes.having(files.HELD))
        expire(plan.cache_path, (key for outcome in spoiled for key in outcome.facts.get("cache_keys", ())))


def reopen_suspects(run: Run) -> None:
    """Have the run fetch its suspects again, with its failed requests. What their second looks found is forgotten."""
    with reading(run.path) as reader:
        outcomes = reader.outcomes
        suspects = list(filter(None, map(outcomes.get, run.facts["suspects"])))
        links = (link for outcome in suspects for link in outcomes.links(outcome))
        looks = [outcomes.id_of(link.fingerprint()) for link in links if Rereading.of(link)]
    with closing(Store(run.path, check=False)) as run_store:
        for look in filter(None, looks):
            run_store.items.forget(look, redeliver=False)
        for outcome in suspects:
            error = RequestError("gave too little", id="gave-too-little")
            run_store.fail_after_all(outcome.id, outcome.request.url, error)
            if (tally := Tally.of(outcome.facts)) and not tally.dead and outcome.request.role != "index":
                run_store.run_log.count_page(outcome.request.purpose, -1)
        run_store.run_log.set_fact("suspects", None)
        run_store.commit()
