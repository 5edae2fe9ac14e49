"""From pages, and any examples, to a checked definition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from declarative.authoring.infer.details import with_details
from declarative.authoring.infer.doubts import doubts
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.page_types import NotFound, from_examples
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.suggest import Survey, first_item, list_type, survey, thing_type
from declarative.authoring.init.layout import definition_text
from declarative.authoring.init.missing import explain
from declarative.authoring.init.source import Source
from declarative.client.saved import NOWHERE
from declarative.definition import Definition, load
from declarative.definition.diagnostics import shown
from declarative.definition.model import Field, PageType
from declarative.definition.template import as_text
from declarative.extract import Extractor
from declarative.runs.wording.numbers import counted
from rubberneck.downloader import first_hop
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.logger import printable


@dataclass(frozen=True)
class Draft:
    """A definition for `path`, and the `items` that it finds on so many `pages`. `lists` describe the first page's."""

    path: Path
    pages: int
    text: str
    page_type: PageType
    items: list[dict[str, Any]]
    doubts: list[str]
    lists: list[str]
    has_address: bool

    @property
    def lacks_next_link(self) -> bool:
        return bool(self.page_type.each and not self.page_type.next)


def draft(
    path: Path,
    pages: Sequence[Outline],
    source: Source,
    examples: Sequence[Example] = (),
    *,
    number: int | None = None,
    detail: bool = False,
    keep_text: bool = False,
    show_values: bool = True,
) -> Draft:
    """The examples are on the first page. Without any, `number` picks one of its lists, from 1."""
    lists = []
    if examples:
        pages, page_types = _from_examples(examples, pages, source)
    else:
        pages, found = _surveyed(pages, source)
        lists = [
            f"{counted(len(listed.items), 'item')}, such as {shown(first_item(pages[0], listed))}"
            for listed in found.lists
        ]
        page_types = [_suggested(pages, found, number, source)]
    if detail and len(page_types) == 1:
        more = with_details(page_types[0], pages[0], partial(source.open_link, pages[0]))
        if more:
            page_types = more
        else:
            source.problems.append("there is no detail page type, as no item's link led to more values")
    if keep_text and not examples:
        page_types = [replace(page_type, fields=tuple(map(_as_text, page_type.fields))) for page_type in page_types]
    main = page_types[0]
    unsure = [*doubts(main, pages), *source.problems]
    first = pages[0].items(main.each) if main.each else pages[:1]
    values = {
        field.name: next((as_text(got) for item in first if (got := item.read(field))), "") for field in main.fields
    }
    values |= {example.name: ", ".join(example.values) for example in examples}
    # The other pages of a list are reached by its next link.
    responses = [page.response for page in (pages[:1] if main.next else pages)]
    starts = [response.url if source.is_saved else first_hop(response.request).url for response in responses]
    text = definition_text(path, page_types, values if show_values else {}, unsure, starts, source.overrides)
    definition = load(path, text=text)
    items = _items(definition, pages)
    if unmet := list(_unmet(examples, main, pages)):
        raise RubberneckError("\n  ".join(["nothing was written, as not every value could be kept to", *unmet]))
    return Draft(path, len(pages), text, definition.pages[main.name], items, unsure, lists, NOWHERE not in starts)


def _as_text(field: Field) -> Field:
    return field if field.type == "url" else replace(field, type=None, locale=None)


def _surveyed(pages: Sequence[Outline], source: Source) -> tuple[Sequence[Outline], Survey]:
    found = survey(pages[0])
    if found.is_bare and (rendered := source.rendered(pages[0])):
        before, after = pages[0], rendered[0]
        again = survey(after)
        if not again.is_bare or after.length(after.root) > 1.5 * before.length(before.root):
            return rendered, again
    return pages, found


def _suggested(pages: Sequence[Outline], found: Survey, number: int | None, source: Source) -> PageType:
    if number is not None and number > len(found.lists):
        raise UsageError(f"there is no list {number}: the page has {counted(len(found.lists), 'list')}")
    page_type = list_type(found.lists[(number or 1) - 1], pages) if number or found.is_list else thing_type(pages)
    if page_type is None and not number and found.lists:
        page_type = thing_type(pages) if found.is_list else list_type(found.lists[0], pages)
    if page_type is None:
        cause = (
            f"list {number} has no values that differ" if number else "the page has no list, heading or labelled value"
        )
        advice = "name a value that you want, as in -e 'title=A Light in the Attic'"
        raise RubberneckError("\n  ".join([f"nothing was written, as {cause}; {advice}", *source.problems]))
    if found.is_bare and not (number or found.is_list):
        source.problems.append("the page has no clear list and says little of one thing; -e names the values to read")
    return page_type


def _from_examples(
    examples: Sequence[Example], pages: Sequence[Outline], source: Source
) -> tuple[Sequence[Outline], list[PageType]]:
    try:
        return pages, from_examples(examples, pages, None if source.is_saved else partial(source.open_link, pages[0]))
    except NotFound as error:
        if not pages[0].response.request.render and (rendered := source.rendered(pages[0])):
            return _from_examples(examples, rendered, source)
        lines = [explain(example, pages[0]) for example in error.examples]
        if error.behind:
            lines.append("the page behind the item's link was tried too")
        lines += source.problems
        message = "\n  ".join(["nothing was written, as not every example was found", *map(printable, lines)])
        raise RubberneckError(message) from None


def _unmet(examples: Sequence[Example], page_type: PageType, pages: Sequence[Outline]) -> Iterator[str]:
    items = [item for page in pages for item in page.items(page_type.each)] if page_type.each else pages
    for example in examples:
        fields = [field for field in page_type.fields if field.name == example.name]
        corrections = (*example.also, *example.unwanted)
        if corrections and not fields:
            yield printable(f"{example.name}: --also and --not are for a value in the list's items, and this is not")
            continue
        for value in corrections:
            other = example.of_another(value)
            is_wanted = value in example.also
            if any(other.is_given(fields[0], item) for item in items) != is_wanted:
                kept = f"{example.name}: no selector leaves out the item with {shown(other.values[0])}"
                yield printable(explain(other, pages[0]) if is_wanted else kept)


def _items(definition: Definition, pages: Sequence[Outline]) -> list[dict[str, Any]]:
    page_type = next(iter(definition.pages.values()))
    extractor = Extractor(locale=definition.settings.locale, timezone=definition.settings.timezone)
    read = (extractor.page(page.response, page_type.name, page_type.format, {}) for page in pages)
    return [record.values for page in read for record in page.items(page_type).records]
