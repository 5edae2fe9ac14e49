"""A page type for a page, without examples."""

from collections.abc import Sequence
from dataclasses import dataclass

from declarative.authoring.infer.articles import is_article, is_marked_as_article
from declarative.authoring.infer.data import leaves
from declarative.authoring.infer.examples.listing import sample
from declarative.authoring.infer.lists.arrays import Array, arrays, json_fields, row_fields
from declarative.authoring.infer.lists.columns import fields_of
from declarative.authoring.infer.lists.each import each_for
from declarative.authoring.infer.lists.finder import Repeat, repeats
from declarative.authoring.infer.lists.later_pages import widened
from declarative.authoring.infer.lists.outline import HEADINGS, Outline
from declarative.authoring.infer.things import labels, subject, thing_fields
from declarative.definition.model import Each, Field, PageType

_SAMPLE = 60
_MOST_ARRAYS = 3
_PLAIN_LIST = 8.0  # a score that a menu or a few paragraphs seldom reach


@dataclass(frozen=True)
class Survey:
    """What a page has. `lists` begin with the main one, which the page is for if it `is_list`.

    It `is_bare` if it has neither a clear list nor signs of being about one thing, as before its scripts have run.
    """

    lists: list[Repeat | Array]
    is_list: bool
    is_bare: bool = False


def survey(page: Outline) -> Survey:
    if not page.is_markup:
        found = arrays(page)
        return Survey([*found[:8]], bool(found) and (found[0].share > 0.4 or bool(found[0].names)))
    shown = repeats(page)
    main = shown[0] if shown and not shown[0].is_aside else None
    if _is_about_one_thing(page, main):
        return Survey([*shown], is_list=False)
    if main and main.score >= _PLAIN_LIST:
        return Survey([*shown], is_list=True)
    # An array whose values are on the page is only what a menu, or the main list, was made from.
    seen = {text.text for text in page.texts}
    hidden = [array for array in arrays(page) if array.score > 2 and seen.isdisjoint(_words_of(array))][:_MOST_ARRAYS]
    if hidden and hidden[0].score * 2 > (main.score if main else 0):
        return Survey([*hidden, *shown], is_list=True)
    is_list = main is not None and main.length > _main_length(page) * 0.3
    return Survey([*shown, *hidden], is_list, is_bare=not is_list or _main_length(page) < 200)


def first_item(page: Outline, found: Repeat | Array) -> str:
    """Its text, to know the list by."""
    return " ".join(_words_of(found)) if isinstance(found, Array) else page.text(found.items[0])


def list_type(found: Repeat | Array, pages: Sequence[Outline]) -> PageType | None:
    """Propose `each` and fields for one of the first page's lists, by its items on all the pages.

    None if no selector gives it, or its items have nothing to read.
    """
    page = pages[0]
    if isinstance(found, Array):
        each = found.each
        items = sample([item for other in pages for item in other.items(each)], _SAMPLE)
        fields = row_fields(found.names, items) if found.names else json_fields(items, keep_keys=not page.is_markup)
    elif best := each_for(page, [found.typical, *found.items], siblings=found.siblings):
        each = widened(best[0], pages)
        fields = fields_of(sample([item for other in pages for item in other.items(each) if item.texts], _SAMPLE))
    else:
        return None
    return page_type_for(page, each=each, fields=tuple(fields)) if fields else None


def thing_type(pages: Sequence[Outline]) -> PageType | None:
    fields = thing_fields(pages) if pages[0].is_markup else json_fields(pages)
    return page_type_for(pages[0], fields=tuple(fields)) if fields else None


def page_type_for(page: Outline, *, each: Each | None = None, fields: tuple[Field, ...]) -> PageType:
    return PageType(
        name="listing" if each else "page",
        each=each,
        fields=fields,
        format=None if page.is_markup else "json",
        render=page.response.request.render,
    )


def _is_about_one_thing(page: Outline, main: Repeat | None) -> bool:
    labelled = labels(page).values()
    share = main.length / _main_length(page) if main else 0.0
    if is_article(page) and (main is None or main.typical.tag == "p" or _is_part_of_the_text(page, main, share)):
        return True
    if subject(page):
        return share < 0.5 or not (main and main.has_links)
    if main is None:
        return len(labelled) > 1
    items = set(main.items)
    inside = sum(not items.isdisjoint(page.ancestry(label)) for label in labelled)
    if inside > len(items) / 2 and len(items) < 30 and len(page.span(main.typical)) < 4 and not main.has_links:
        return True  # the list is a table of its details
    is_strong = len(items) > 9 and (main.has_links or main.typical.tag == "tr")
    return len(labelled) - inside > 2 and share < (0.25 if is_strong else 0.5)


def _is_part_of_the_text(page: Outline, main: Repeat, share: float) -> bool:
    """Tell whether the list on a page of prose is its sections, or is small beside the prose."""
    if is_marked_as_article(page) and main.typical.tag == "div" and not _has_linked_heading(main):
        return True
    if main.typical.tag == "tr" or main.typical.find(".//time") is not None:
        return share < 0.15
    if main.typical.tag in ("section", *HEADINGS) and not _has_linked_heading(main):
        return True
    return share < 0.25 and main.score < 3 * _PLAIN_LIST


def _has_linked_heading(main: Repeat) -> bool:
    links = (link for heading in main.typical.iter(*HEADINGS) for link in heading.iter("a"))
    return any(not link.get("href", "#").startswith("#") for link in links)


def _main_length(page: Outline) -> int:
    return sum(len(text.text) for text in page.texts if page.aside(text.holder) is None) or 1


def _words_of(found: Array) -> list[str]:
    return [value for _, value in leaves(found.items[0]) if isinstance(value, str) and len(value) > 3]
