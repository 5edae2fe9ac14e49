"""A page type for a page, without examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from declarative.authoring.infer.data import leaves
from declarative.authoring.infer.examples.listing import sample
from declarative.authoring.infer.lists.arrays import Array, arrays, json_fields
from declarative.authoring.infer.lists.columns import fields_of
from declarative.authoring.infer.lists.each import each_for
from declarative.authoring.infer.lists.finder import Repeat, repeats
from declarative.authoring.infer.lists.next_link import next_link
from declarative.authoring.infer.lists.next_request import next_request
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.things import labels, subject, thing_fields
from declarative.definition.model import Each, Field, LinkRule, Next, PageType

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
        return Survey([*found[:8]], bool(found) and found[0].share > 0.4)
    shown = repeats(page)
    main = shown[0] if shown and not shown[0].is_aside else None
    if _is_about_one_thing(page, main):
        return Survey([*shown], is_list=False)
    if main and main.score >= _PLAIN_LIST:
        return Survey([*shown], is_list=True)
    # An array whose values are on the page is only what a menu, or the main list, was made from.
    seen = {text.text for text in page.texts}
    hidden = [one for one in arrays(page) if one.score > 2 and seen.isdisjoint(_words_of(one))][:_MOST_ARRAYS]
    if hidden and hidden[0].score * 2 > (main.score if main else 0):
        return Survey([*hidden, *shown], is_list=True)
    is_list = main is not None and main.length > _main_length(page) * 0.3
    return Survey([*shown, *hidden], is_list, is_bare=not is_list or _main_length(page) < 200)


def first_item(page: Outline, found: Repeat | Array) -> str:
    """Its text, to know the list by."""
    return " ".join(_words_of(found)) if isinstance(found, Array) else page.text(found.items[0])


def list_type(found: Repeat | Array, pages: Sequence[Outline]) -> PageType | None:
    """For one of the first page's lists. None if no selector gives it, or its items have nothing to read."""
    page = pages[0]
    if isinstance(found, Array):
        each, fields = found.each, json_fields(sample(page.items(found.each), _SAMPLE))
    elif best := each_for(page, [found.typical, *found.items], siblings=found.siblings):
        each, fields = best[0], fields_of(sample([item for item in page.items(best[0]) if item.texts], _SAMPLE))
    else:
        return None
    return with_next(page_type_for(page, each=each, fields=tuple(fields)), pages) if fields else None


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


def with_next(page_type: PageType, pages: Sequence[Outline]) -> PageType:
    assert page_type.each
    for page in pages:
        items = page.select(page_type.each.selection)
        if not page.is_markup:
            return replace(page_type, next=next_request(page, len(items)))
        is_in_a_script = page_type.each.selection.json is not None
        if link := next_link(page, *((set(), []) if is_in_a_script else (set(items), repeats(page)))):
            return replace(page_type, next=Next(rule=LinkRule(selection=link)))
    return page_type


def _is_about_one_thing(page: Outline, main: Repeat | None) -> bool:
    labelled = labels(page).values()
    share = main.length / _main_length(page) if main else 0.0
    if subject(page):
        return share < 0.5 or not (main and main.has_links)
    if main is None:
        return len(labelled) > 1
    items = set(main.items)
    inside = sum(not items.isdisjoint(page.ancestry(one)) for one in labelled)
    if inside > len(items) / 2 and len(items) < 30 and len(page.span(main.typical)) < 4 and not main.has_links:
        return True  # the list is a table of its details
    is_strong = len(items) > 9 and (main.has_links or main.typical.tag == "tr")
    return len(labelled) - inside > 2 and share < (0.25 if is_strong else 0.5)


def _main_length(page: Outline) -> int:
    return sum(len(text.text) for text in page.texts if page.aside(text.holder) is None) or 1


def _words_of(found: Array) -> list[str]:
    return [value for _, value in leaves(found.items[0]) if isinstance(value, str) and len(value) > 3]
