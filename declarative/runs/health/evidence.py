"""What a finished run's pages show: its gaps and blank pages, and what follows for the cache and the files."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from declarative.runs.health.baseline import Baseline
from declarative.runs.health.blanks import Blanks, find_blanks
from declarative.runs.health.gaps import Gap, GapFinder
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run, reading
from declarative.runs.summary import MOST_EXAMPLES, Summary
from declarative.spider import files
from declarative.spider.tally import Tally
from rubberneck.downloader import expire
from rubberneck.errors import RequestError
from rubberneck.files import naming_errors
from rubberneck.store import Outcome, Outcomes, Store, StoreReader


@dataclass(frozen=True)
class Evidence:
    gaps: list[Gap] = field(default_factory=list)
    list_pages: int = 0
    blanks: dict[str, Blanks] = field(default_factory=dict)

    @property
    def suspects(self) -> list[Outcome]:
        """The pages that count against the run, though their requests did not fail."""
        suspects = [gap.outcome for gap in self.gaps if not gap.outcome.failure]
        for blanks in self.blanks.values():
            if blanks.failed:
                suspects += blanks.outcomes
        return suspects

    def add_to(self, summary: Summary) -> None:
        summary.gaps = len(self.gaps)
        summary.list_pages = self.list_pages
        summary.gap_pages = [gap.reason for gap in self.gaps[:MOST_EXAMPLES]]
        summary.blank_pages = {name: blanks.to_json() for name, blanks in self.blanks.items()}


def gather(plan: Plan, reader: StoreReader, summary: Summary, baseline: Baseline | None) -> Evidence:
    if plan.definition is None:
        return Evidence()
    with ExitStack() as stack:
        before = None
        if baseline and baseline.is_same_crawl:
            before = stack.enter_context(reading(baseline.run.path)).outcomes
        gaps, pages = GapFinder(plan.definition, reader.outcomes, before, is_cut_short=summary.is_at_limit).find()
    return Evidence(gaps, pages, find_blanks(plan.definition, reader.outcomes, summary.pages_by_type, baseline))


def release_files(outcomes: Outcomes) -> None:
    """Let the files of a healthy run replace the earlier ones."""
    for outcome in outcomes.having(files.HELD):
        with naming_errors(f"move {outcome.facts[files.HELD]} into its place"):
            files.release(outcome.facts[files.HELD])


def expire_suspects(plan: Plan, outcomes: Outcomes, inspection: Evidence) -> None:
    """Keep the cache from serving again what counted against the run, and the files that were held back."""
    if plan.cache_path and plan.cache_path.exists():
        suspects = (*outcomes.failed(), *inspection.suspects, *outcomes.having(files.HELD))
        expire(plan.cache_path, (key for outcome in suspects for key in outcome.facts.get("cache_keys", ())))


def reopen_suspects(run: Run) -> None:
    """Have the run fetch its suspects again, with its failed requests."""
    with reading(run.path) as reader:
        suspects = list(filter(None, map(reader.outcomes.get, run.facts["suspects"])))
    with closing(Store(run.path, check=False)) as store:
        for outcome in suspects:
            store.fail_after_all(outcome.id, outcome.request.url, RequestError("gave too little", id="gave-too-little"))
            if (tally := Tally.of(outcome.facts)) and not tally.dead and outcome.request.role != "index":
                store.run_log.count_page(outcome.request.purpose, -1)
        store.run_log.set_fact("suspects", None)
        store.commit()
