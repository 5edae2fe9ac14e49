"""The actions that make and change a column. `node` is the number of the element that was clicked."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import yaml

from declarative.authoring.builder import lists, naming, pointing
from declarative.authoring.builder.edit import Edit, given
from declarative.authoring.builder.effects import Claim
from declarative.authoring.infer.lists.outline import HEADINGS
from declarative.authoring.infer.naming import unused
from declarative.authoring.infer.region import Region
from declarative.authoring.repair.diagnosis import each_keys
from declarative.definition import Definition, node_at
from declarative.definition.model import Each, Field, KeyPath, is_hidden_name
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import keys_of, shortest
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

# The kinds of column that are the address of an element, each with its tag and its type.
_ADDRESSES = {"link": ("a", "url"), "picture": ("img", "url"), "image": ("img", "image")}
_ALL_VALUES: dict[str, dict[str, Any]] = {"list": {"many": True}, "joined": {"join": ", "}, "first": {}}


def add(edit: Edit, node: int, link: bool = False) -> None:
    """Make a column of the value, or of its `link`. The first click on a page also finds its list."""
    element = edit.tab.elements[node]
    if not (edit.page_type.has_items or edit.session.is_detail(edit.tab.type)):
        _warn_of_other_items(edit)
        if each := lists.list_at(edit.tab, element):
            edit.put((*edit.at, "each"), shortest(each_keys(each)))
    each = edit.page_type.each
    place = edit.tab.locate(each, element)
    region, own = place or (edit.tab.outline, element)
    if link:
        own = pointing.link_at(own, region)
    field = field_at(edit, each if place else None, region, own, as_link=link)
    taken = _names_taken(edit.definition, edit.tab.type)
    if place and each:
        edit.column = naming.name_in_row(field, region, own, edit.items, taken)
    elif field.name == "title" and (each or lists.is_list_page(edit.tab)) and not _is_reached(edit):
        edit.column = unused("heading", taken)
    else:
        edit.column = naming.name_on_page(field, edit.tab.outline, own, taken, "page" if each else edit.tab.type)
    edit.claim = Claim(may_add_rows=True) if edit.fields else None
    keys = keys_of(field.selection) | given({"type": field.type, "locale": field.locale})
    edit.put((*edit.at, "fields" if place else "page_fields", edit.column), shortest(keys))
    edit.mark(element, edit.column, is_included=True)


def make_list(edit: Edit, node: int) -> None:
    """Make a row of each thing like this one. The columns so far were the page's, and go into every row."""
    each = lists.list_at(edit.tab, edit.tab.elements[node])
    if each is None or edit.page_type.each or edit.page_type.page_fields:
        raise UsageError("that is in no list")
    edit.text = editing.rename(edit.text, (*edit.at, "fields"), "page_fields")
    edit.put((*edit.at, "each"), shortest(each_keys(each)))
    add(edit, node)
    edit.claim = None


def rename(edit: Edit, to: str) -> None:
    name, old = to.strip(), edit.field.name
    if not name or is_hidden_name(name):
        raise UsageError("give the column a name that does not begin with _")
    if name != old and name in _names_taken(edit.definition, edit.tab.type):
        raise UsageError(f"the rows have a column “{name}” already; choose another name")
    _rename(edit, name)
    edit.column = name
    edit.marks += [replace(mark, column=name) for mark in edit.session.marks if mark.column == old]
    edit.claim = Claim(columns={old})


def retype(edit: Edit, to: str) -> None:
    field = edit.field
    edit.claim = Claim(columns={field.name}, may_add_rows=True)
    remembered = edit.session.text_rules
    key = (edit.tab.type, field.name)
    if to in _ADDRESSES:
        tag, to = _ADDRESSES[to]
        address = _address_field(edit, field, tag)
        if field.type not in ("url", "image"):
            remembered[key] = (keys_of(address.selection), field)
        edit.reselect(field, address)
    elif field.type in ("url", "image"):
        keys, earlier = remembered.get(key, (None, field))
        edit.reselect(field, earlier if keys == keys_of(field.selection) else _text_field(edit, field))
    unused_keys = () if to.startswith("date") else ("date_format", "timezone", "year")
    edit.set_keys(edit.field, {"type": to, **dict.fromkeys(unused_keys)})


def gather(edit: Edit, to: str) -> None:
    """Give all of a row's values as a `list` or `joined`, or only the `first`."""
    field = edit.field
    edit.claim = Claim(columns={field.name})
    if to != "first":
        each = edit.each_of(field)
        tabs = [edit.tab] if each else edit.tabs
        found = (tab.locate(each, element) for tab in tabs for element in tab.read_elements(each, field))
        edit.reselect(field, pointing.with_peers(field, dict(reversed(list(filter(None, found))))))
    edit.set_keys(edit.field, {"join": None, "many": None} | _ALL_VALUES[to])


def move(edit: Edit, by: int) -> None:
    at = edit.field.selection.at
    names = [name for name in edit.written(at[:-1]) if not is_hidden_name(name)]
    place = names.index(edit.column) + by
    if not 0 <= place < len(names):
        raise UsageError("the columns of the whole page come first, then those of a row, then those of its own page")
    edit.text = editing.swap(edit.text, at, (*at[:-1], names[place]))


def remove(edit: Edit, node: int | None = None) -> None:
    """A column that other rules need is only hidden."""
    field = edit.field
    edit.claim = Claim(columns={field.name}) if len(edit.fields) > 1 else None
    if any(at[0] == "pages" for at in _references(edit, field.name)):
        hidden = [other.name for other in (*edit.page_type.page_fields, *edit.page_type.fields)]
        _rename(edit, unused(f"_{field.name}", hidden))
    else:
        edit.drop_entry(field.selection.at)
    edit.column = ""


def field_at(edit: Edit, each: Each | None, region: Region, element: Element, *, as_link: bool = False) -> Field:
    regions = edit.tab.items(each) if each else [tab.outline for tab in edit.tabs]
    return pointing.field_at(region, element, regions, as_link=as_link and element.tag != "img")


def _is_reached(edit: Edit) -> bool:
    """Whether links of another page type lead here, which makes it a page about one thing."""
    others = [page for page in edit.definition.pages.values() if page.name != edit.tab.type]
    rules = [rule for page in others for rule in (*page.follow, *page.details)]
    return not edit.page_type.each and any(rule.to == edit.tab.type for rule in rules)


def _warn_of_other_items(edit: Edit) -> None:
    if others := [page.name for page in edit.definition.pages.values() if page.has_items and not page.is_for_lookups]:
        edit.warnings.append(
            f"makes a second kind of row, in a table of its own, as the other columns are on the “{others[0]}” pages"
        )


def _names_taken(definition: Definition, name: str) -> set[str]:
    """The fields that end up in the same rows as those of this page type."""
    joined = {name}
    for _ in definition.pages:
        for page in definition.pages.values():
            if joined & {page.name, *page.merged_details}:
                joined |= {page.name, *page.merged_details}
    pages = [definition.pages[other] for other in joined]
    carried = [field for page in definition.pages.values() for rule in page.follow for field in rule.carry]
    return {field.name for page in pages for field in (*page.page_fields, *page.fields, *carried)}


def _rename(edit: Edit, name: str) -> None:
    at = edit.field.selection.at
    for reference in _references(edit, edit.column):
        if reference[-1] == edit.column and editing.has(edit.text, reference):
            edit.text = editing.rename(edit.text, reference, name)
        else:
            edit.put(reference, name)
    edit.text = editing.rename(edit.text, at, name)


def _references(edit: Edit, name: str) -> list[KeyPath]:
    """Where other keys name the field."""
    fields = (*edit.page_type.page_fields, *edit.page_type.fields)
    places: list[KeyPath] = [(*edit.at, "where"), (*edit.at, "unique")]
    places += [(*edit.at, "detail", "when"), (*edit.at, "detail", "carry")]
    places += [(*edit.at, "expand"), *((*field.selection.at, "when") for field in fields), ("expect", "fields")]
    places += [("watch", key) for key in ("key", "fields", "ignore", "where")]
    return [found for at in places for found in _naming(edit.text, at, name)]


def _naming(text: str, at: KeyPath, name: str) -> Iterator[KeyPath]:
    if not editing.has(text, at):
        return
    node = node_at(text, at)
    if isinstance(node, yaml.SequenceNode):
        yield from ((*at, place) for place, entry in enumerate(node.value) if entry.value == name)
    elif editing.has(text, (*at, name)):
        yield (*at, name)
    elif node.value == name:
        yield at


def _places(edit: Edit, field: Field) -> Iterator[tuple[Region, Element]]:
    each = edit.each_of(field)
    found = (edit.tab.locate(each, element) for element in edit.tab.read_elements(each, field))
    return islice(filter(None, found), 20)


def _address_field(edit: Edit, field: Field, tag: str) -> Field:
    """The field that reads a link or a picture that is at, in or around this one's values."""
    for item, own in _places(edit, field):
        near = pointing.near(own, item, tag)
        if near is not None:
            return field_at(edit, edit.each_of(field), item, near, as_link=tag == "a")
    raise UsageError(f"“{field.name}” has no such thing in it; click one on the page to make it a column")


def _text_field(edit: Edit, field: Field) -> Field:
    """The field that reads the words of this one's links. Those of a whole card are its title."""
    for item, own in _places(edit, field):
        for box in (own, item.root) if own.tag == "a" and item.node is not None else (own,):
            if span := item.span(box):
                title = next(box.iter(*HEADINGS), item.texts[span[0]].holder) if len(span) > 1 else box
                return field_at(edit, edit.each_of(field), item, title)
    raise UsageError(f"“{field.name}” has no words in it; click some on the page to make them a column")
