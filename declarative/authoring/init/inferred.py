"""Rules for any page of HTML, XML or JSON, from examples or from what the page has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from declarative.authoring.infer.doubts import Doubt
from declarative.authoring.infer.examples.page_types import NotFound, from_examples
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.suggest import Survey, first_item, list_type, thing_type
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.missing import explain
from declarative.authoring.init.whole_list import whole_list
from declarative.definition.diagnostics import shown
from declarative.definition.model import PageType
from declarative.runs.wording.numbers import counted
from rubberneck.errors import RubberneckError, UsageError


def by_survey(job: Job, found: Survey) -> Proposal:
    """Propose rules for the list that was picked, else for the main list or the one thing that the page is about."""
    number = job.number
    if number is not None and number > len(found.lists):
        raise UsageError(f"there is no list {number}: the page has {counted(len(found.lists), 'list')}")

    def for_the_list(pages: Sequence[Outline]) -> list[PageType] | None:
        page_type = list_type(found.lists[(number or 1) - 1], pages) if found.lists else None
        return [page_type] if page_type else None

    def for_one_thing() -> list[PageType] | None:
        page_type = thing_type(job.pages)
        return [page_type] if page_type else None

    if number:
        page_types = for_the_list(job.pages)
    elif found.is_list:
        page_types = for_the_list(job.pages) or for_one_thing()
    else:
        page_types = for_one_thing() or for_the_list(job.pages)
    if page_types is None:
        cause = (
            f"list {number} has no values that differ" if number else "the page has no list, heading or labelled value"
        )
        raise job.failure(f"{cause}; name a value that you want, as in -e 'title=A Light in the Attic'")
    if found.is_bare and not (number or found.is_list):
        job.source.doubts.append(Doubt("no-clear-list"))
    lists = [
        f"{counted(len(listed.items), 'item')}, such as {shown(first_item(job.pages[0], listed))}"
        for listed in found.lists
    ]
    return replace(whole_list(job, page_types, for_the_list), lists=lists)


def by_examples(job: Job) -> Proposal:
    """Propose rules that give the examples. Raises `NotFound` if the first page, or what is behind it, lacks one."""
    opener = None if job.source.is_saved else partial(job.source.open_link, job.pages[0])

    def again(pages: Sequence[Outline]) -> list[PageType] | None:
        try:
            return from_examples(job.examples, pages, opener)
        except NotFound:
            return None

    return whole_list(job, from_examples(job.examples, job.pages, opener), again)


def not_found(job: Job, error: NotFound, *advice: str) -> RubberneckError:
    lines = [explain(example, job.pages[0]) for example in error.examples]
    if error.behind:
        lines.append("the page behind the item's link was tried too")
    return job.failure("not every example was found", *lines, *advice)
