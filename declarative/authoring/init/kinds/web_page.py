"""A page of HTML or XML: a list, an article, or a page about one thing."""

from dataclasses import replace

from declarative.authoring.infer.examples.page_types import NotFound
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.suggest import survey
from declarative.authoring.init.inferred import by_examples, by_survey, not_found
from declarative.authoring.init.job import Job, Proposal


def recognises(page: Outline) -> bool:
    return page.is_markup


def propose(job: Job) -> Proposal:
    """Propose rules for the page as it is sent, or as a browser shows it if that has more."""
    page = job.pages[0]
    if job.examples:
        return _by_examples(job)
    found = survey(page)
    if found.is_bare and (rendered := job.source.rendered(page)):
        shown = rendered[0]
        again = survey(shown)
        if not again.is_bare or shown.length(shown.root) > 1.5 * page.length(page.root):
            return by_survey(replace(job, pages=rendered), again)
    return by_survey(job, found)


def _by_examples(job: Job) -> Proposal:
    try:
        return by_examples(job)
    except NotFound as error:
        page = job.pages[0]
        if not page.response.request.render and (rendered := job.source.rendered(page)):
            return _by_examples(replace(job, pages=rendered))
        raise not_found(job, error) from None
