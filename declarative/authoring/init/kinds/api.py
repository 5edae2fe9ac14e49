"""An answer in JSON."""

from declarative.authoring.infer.examples.page_types import NotFound
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.suggest import survey
from declarative.authoring.init.fetching import format_of
from declarative.authoring.init.inferred import by_examples, by_survey, not_found
from declarative.authoring.init.job import Job, Proposal


def recognises(page: Outline) -> bool:
    return format_of(page.response) == "json"


def propose(job: Job) -> Proposal:
    if not job.examples:
        return by_survey(job, survey(job.pages[0]))
    try:
        return by_examples(job)
    except NotFound as error:
        raise not_found(job, error) from None
