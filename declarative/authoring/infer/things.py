"""The fields of a page that is about one thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.articles import article_fields, has_prose
from declarative.authoring.infer.data import leaves, structured
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.labels import OWN_LABEL, label_cost, own_text
from declarative.authoring.infer.lists.arrays import json_field, name_for
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.locations import fold
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.prices import prices_in
from declarative.authoring.infer.types import typed
from declarative.definition.model import Field, Selection
from declarative.definition.template import as_text
from rubberneck.web.tree.elements import Element

# These describe the site or the page, on every page of it.
_NO_THING = re.compile(
    r"OpenGraph|Web\w+|\w*Page|\w*List|ListItem|SiteNavigationElement|ImageObject|\w*Action|WP\w+|Blog"
)
_PLAIN_NAMES = {"name": "title", "headline": "title", "date_published": "date", "image_url": "image"}
_NO_DATA = re.compile(r"review\b|publisher|isPartOf|mainEntityOfPage|potentialAction|width|height|\[\d|\[\].*\[\]")
_READ_ONCE = ("title", "price", "description", "image")
_MOST_FIELDS = 30
_MOST_LABELS = 40


def thing_fields(pages: Sequence[Outline]) -> list[Field]:
    """Its structured data, and then what that lacks of its heading, price, labelled values and prose."""
    fields: dict[str, Field] = {}
    seen: set[str] = set()
    found = [*_from_data(pages), *_from_text(pages)]
    if any(map(has_prose, pages)) and not any(field.name == "price" for field in found):
        found = [*article_fields(pages), *(field for field in found if field.name != "article_body")]
    for field in found:
        value = fold(as_text(pages[0].read(field)))
        if field.name not in fields or not (value in seen or field.name in _READ_ONCE):
            name = unused(field.name, fields)
            fields[name] = replace(field, name=name)
            seen.add(value)
    first = [fields.pop("title")] if "title" in fields else []
    return [*first, *fields.values()][:_MOST_FIELDS]


def subject(page: Outline) -> tuple[Selection, dict[str, Any]] | None:
    """The object of its structured data that its heading or title names, if there is just one of that type."""
    named = fold(" ".join(page.text(element) for element in page.root.iter("h1", "title")))
    objects = list(structured(page))
    title = heading(page)
    for kind, found in objects:
        name = fold(as_text(found.get("name") or found.get("headline") or found.get("title") or ""))
        is_the_site = kind.endswith("Organization") and (title is None or name != fold(page.text(title)))
        is_one = sum(other == kind for other, _ in objects) < 3
        if is_one and name and name[:30] in named and not (is_the_site or _NO_THING.fullmatch(kind)):
            return Selection(structured=(kind,)), found
    return None


def heading(page: Outline) -> Element | None:
    """A site's name may be an `h1` too, in its header."""
    found = [element for element in page.root.iter("h1") if page.span(element)]
    return min(found, key=lambda title: page.aside(title) is not None or title.find(".//a") is not None, default=None)


def labels(page: Outline) -> dict[str, Element]:
    """Those that stand once in its main part, each with its element. A form's labels are for what is typed in."""
    found: dict[str, list[Element]] = {}
    for text in page.texts:
        own = OWN_LABEL.match(text.text)
        is_a_label = len(text.text) < 40 and label_cost(page, text) == 0
        if (is_a_label or (own and len(text.text) < 100)) and page.aside(text.holder) is None:
            line = list(page.ancestry(text.holder))[:3]
            if not any(outer.tag in ("label", "a", "thead", "h1") for outer in line):
                found.setdefault((own[1] if own else text.text).strip(":： "), []).append(text.holder)
    return {label: holders[0] for label, holders in found.items() if len(holders) == 1 and "${" not in label}


def _from_data(pages: Sequence[Outline]) -> Iterator[Field]:
    outer, data = subject(pages[0]) or (Selection(), {})
    for path, value in dict(leaves(data)).items():
        if value != "" and not _NO_DATA.search(path) and path.count(".") < 3:
            name = name_for(path.removesuffix(".name"))
            # Of several offers or pictures, the first is the one that the page shows.
            is_single = isinstance(value, list) and path.startswith(("offers", "image"))
            selection = replace(outer, json=path.replace("[]", "[0]") if is_single else path)
            yield json_field(_PLAIN_NAMES.get(name, name), selection, value[0] if is_single else value, pages)


def _from_text(pages: Sequence[Outline]) -> Iterator[Field]:
    page = pages[0]
    start = 0
    pinned = []
    if (title := heading(page)) is not None:
        pinned.append(Example("title", (page.text(title),), pinned=title))
        start = page.starts[title]
    for location, _, is_struck, is_undercut in prices_in(page):
        is_near = 0 <= page.starts[location.element] - start < 15 and page.aside(location.element) is None
        if is_near and not (is_struck or is_undercut):
            pinned.append(Example("price", (own_text(page, location),), pinned=location.element))
            break
    for example in pinned:
        if chosen := choose(example, page, pages[1:], pinned):
            yield typed(chosen, pages)
    for label in list(labels(page))[:_MOST_LABELS]:
        field = Field(name=plain_name(label), selection=Selection(label=label))
        if field.name and 0 < len(page.read(field) or "") < 500:
            yield typed(field, pages)
    for name in ("description", "image"):
        options = [Selection(structured=("OpenGraph",), json=name), Selection(css=(f'meta[name="{name}"]',))]
        fields = (Field(name=name, selection=option, type="url" if name == "image" else None) for option in options)
        yield from (field for field in fields if page.read(field))
