"""From examples and pages to a checked definition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.examples.listing import find_listing, sample
from declarative.authoring.infer.lists.next_link import next_link
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.types import typed
from declarative.authoring.init.layout import definition_text
from declarative.authoring.init.missing import explain
from declarative.definition import Definition, load
from declarative.definition.model import Field, LinkRule, Next, PageType
from declarative.extract import Extractor
from rubberneck.errors import RubberneckError
from rubberneck.logger import printable
from rubberneck.model import Response
from rubberneck.web import media


@dataclass(frozen=True)
class Draft:
    """`items` are what the definition, loaded from `text`, finds on the pages given."""

    text: str
    page_type: PageType
    items: list[dict[str, Any]]


def draft(
    path: Path, responses: Sequence[Response], examples: Sequence[Example], overrides: Mapping[str, str], *, saved: bool
) -> Draft:
    """The examples are on the first page. `overrides` become its settings, and `saved` says that pages were files."""
    for name in ("json", "csv"):
        if media.essence(responses[0].content_type).endswith(name):
            raise RubberneckError(f"init reads HTML and XML; for this page, write a page type with format: {name}")
    extractor = Extractor(locale=overrides.get("locale"))
    pages = [Region(response, extractor.page(response, "page", None, {})) for response in responses]
    text = definition_text(path, _page_type(examples, pages), examples, responses, overrides, saved=saved)
    definition = load(path, text=text)
    return Draft(text, next(iter(definition.pages.values())), _items(definition, responses))


def _page_type(examples: Sequence[Example], pages: Sequence[Region]) -> PageType:
    listing = find_listing(examples, pages)
    listed = listing.fields if listing else {}
    whole = {one.name: choose(one, pages[0], pages[1:], examples) for one in examples if one.name not in listed}
    if absent := [one for one in examples if one.name in whole and whole[one.name] is None]:
        lines = [f"  {printable(explain(one, pages[0]))}" for one in absent]
        raise RubberneckError("\n".join(["nothing was written, as not every example was found", *lines]))

    def finished(fields: Mapping[str, Field | None], regions: Sequence[Region]) -> tuple[Field, ...]:
        chosen = ((field, one) for one in examples if (field := fields.get(one.name)))
        return tuple(field if one.as_text else typed(field, one, regions) for field, one in chosen)

    if listing is None:
        return PageType(name="page", item_type="", fields=finished(whole, pages))
    items = listing.items + sample([item for page in pages[1:] for item in page.items(listing.each)])
    page_type = PageType(
        name="listing",
        item_type="",
        each=listing.each,
        fields=finished(listed, items),
        page_fields=finished(whole, pages),
    )
    for page in pages:
        if onward := next_link(page, set(page.select(listing.each.selection))):
            return replace(page_type, next=Next(rule=LinkRule(to="listing", selection=onward)))
    return page_type


def _items(definition: Definition, responses: Sequence[Response]) -> list[dict[str, Any]]:
    (page_type,) = definition.pages.values()
    extractor = Extractor(locale=definition.settings.locale, timezone=definition.settings.timezone)
    pages = (extractor.page(response, page_type.name, page_type.format, {}) for response in responses)
    return [record.values for page in pages for record in page.items(page_type).records]
