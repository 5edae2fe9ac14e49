"""From the rules for a list's first page to those for all of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from declarative.authoring.infer.doubts import Doubt
from declarative.authoring.infer.lists.later_pages import contents
from declarative.authoring.infer.lists.next_link import pager_words
from declarative.authoring.infer.lists.next_rules import guessed_rules, next_rules
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.lists.totals import stated_total, total_field
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.paging import Trail
from declarative.definition.model import Each, Next, PageType
from declarative.definition.template import as_text
from rubberneck.web import urls

# Proposes the page types again, for more pages. None if the first page's are to stay.
Refit = Callable[[Sequence[Outline]], Sequence[PageType] | None]


def whole_list(
    job: Job,
    page_types: Sequence[PageType],
    refit: Refit,
    *,
    rules: Iterable[Next] | None = None,
    guesses: Iterable[Next] | None = None,
) -> Proposal:
    """Give a list the first `next` that passes the check, and its `total`.

    `rules` and `guesses` are tried in place of those that the page suggests.
    """
    first = job.pages[0]
    each = page_types[0].each
    if each is None:
        return Proposal(page_types, job.pages)
    if job.source.is_saved:
        unchecked = next(iter(_rules_of_any(job.pages, each) if rules is None else rules), None)
        job.source.doubts += _doubts_unchecked(first, unchecked)
        return Proposal([replace(page_types[0], next=unchecked), *page_types[1:]], job.pages)
    check = job.source.next_check(first, page_types[0])
    trail = check.best(
        next_rules(first, each) if rules is None else rules, guessed_rules(first, each) if guesses is None else guesses
    )
    if trail is None or trail.fault:
        job.source.doubts += _doubts_of_one_page(first, each, trail)
        total = total_field([first], each, is_whole=True) if len(job.pages) == 1 else None
        return Proposal([replace(page_types[0], total=total), *page_types[1:]], job.pages)
    read = {urls.canonical(page.response.url) for page in trail.pages}
    pages = [*trail.pages, *(page for page in job.pages if urls.canonical(page.response.url) not in read)]
    listing, *others = refit(pages) or page_types
    if listing.each is None:
        listing, *others = page_types
    assert listing.each
    total = total_field(trail.pages, listing.each, is_whole=trail.is_whole)
    if total and not trail.is_whole and check.lacks_the_last_page(trail, stated := first.read(total)):
        # No run could ever be healthy.
        total = None
        job.source.doubts.append(Doubt("last-page-missing", stated=stated))
    first_count, second_count = (len(contents(page, listing.each)) for page in trail.pages[:2])
    if first_count < second_count and not total and not (job.examples or _unique(listing, trail)):
        job.source.doubts.append(Doubt("first-page-short", first=first_count, second=second_count))
    if trail.is_whole and not total:
        job.source.doubts += _fewer_than_stated(trail.pages, listing.each)
    return Proposal([replace(listing, next=trail.rule, total=total, unique=_unique(listing, trail)), *others], pages)


def _rules_of_any(pages: Sequence[Outline], each: Each) -> Iterator[Next]:
    for page in pages:
        yield from next_rules(page, each)


def _doubts_unchecked(page: Outline, rule: Next | None) -> Iterator[Doubt]:
    if rule and rule.param and urls.query_value(page.response.url, rule.param) is None:
        yield Doubt("parameter-guessed", parameter=rule.param)


def _doubts_of_one_page(page: Outline, each: Each, trail: Trail | None) -> Iterator[Doubt]:
    """Say why there may be more of a list that gets no `next`."""
    items = page.select(each.selection)
    if stated_total(page, each) == len(items):
        return
    if trail and trail.fault:
        yield trail.fault
    elif page.is_markup and (words := pager_words(page, set() if each.selection.json else set(items))):
        yield Doubt("pager-not-followed", words=words)
    else:
        yield from _fewer_than_stated([page], each)


def _fewer_than_stated(pages: Sequence[Outline], each: Each) -> Iterator[Doubt]:
    seen = sum(len(page.select(each.selection)) for page in pages)
    stated = stated_total(pages[0], each)
    if stated and stated > seen:
        yield Doubt("fewer-than-stated", stated=stated, seen=seen)


def _unique(listing: PageType, trail: Trail) -> tuple[str, ...]:
    """Name the fields that tell items apart, if some are on several pages, as pinned ones are."""
    assert listing.each
    rows = [
        {tuple(as_text(item.read(field)) for field in listing.fields) for item in page.items(listing.each)}
        for page in trail.pages
    ]
    distinct = set().union(*rows)
    if len(distinct) == sum(map(len, rows)) and not trail.overruns:
        return ()
    # With fewer fields than the item has, two rows may be alike and still be two.
    if len(distinct) < len({text for page in trail.pages for text in contents(page, listing.each)}):
        return ()
    for place, field in enumerate(listing.fields):
        if field.name in ("id", "url") and len({row[place] for row in distinct}) == len(distinct):
            return (field.name,)
    return tuple(field.name for field in listing.fields)
