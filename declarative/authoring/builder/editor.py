"""What a person does by clicking, each as a change to the definition's text."""

from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from declarative.authoring.builder import pointing
from declarative.authoring.builder.session import Session
from declarative.authoring.builder.tab import Tab
from declarative.authoring.infer import regexes
from declarative.authoring.infer.naming import unused
from declarative.authoring.infer.region import Region
from declarative.authoring.repair.apply import applied
from declarative.authoring.repair.diagnosis import Diagnosis, each_keys
from declarative.definition import Definition, load
from declarative.definition.model import Each, Field, KeyPath, Selection
from declarative.definition.template import as_text
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import keys_of, shortest
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

# The kinds of column that are the address of an element, each with its tag and its type.
_ADDRESSES = {"link": ("a", "url"), "picture": ("img", "url"), "image": ("img", "image")}


class Editor:
    """Each public method is an action: it changes `text`, or raises. `node` is the number of the element clicked.

    `column` is the one that is selected afterwards. Where a click may mean several things, they are left in `choices`.
    """

    def __init__(self, session: Session, tab: Tab, text: str, column: str) -> None:
        self.text = text
        self.tab = tab
        self.column = column
        self.choices: list[dict[str, Any]] = []
        self._session = session
        self._at = ("pages", tab.type)
        self._use(session.definition)

    def click(self, node: int) -> None:
        element = self.tab.elements[node]
        place = self.tab.locate(self._type.each, element)
        lit = self._columns_at(element)
        if lit and self.column not in lit:
            self.column = lit[0]
        field = self._fields.get(self.column)
        name = f"“{self.column}”"
        if lit and field and self._each_of(field):
            self._offer("Leave out this row…", "exclude", row=True)
            self._offer(f"Leave this value out of {name}…", "exclude")
            self._offer("Make another column of it", "add")
        elif lit:
            self._offer("Make another column of it", "add")
            self._offer(f"Remove {name}", "remove")
        elif place is None:
            if field not in self._type.fields:
                self.column = ""
            if self._type.fields:
                self._offer("Include this missed row", "include")
            self._offer("Add it to every row, as a column", "add")
            self._offer("Start again from this value", "relist")
        elif field and self._each_of(field) and place[0].read(field) in (None, []):
            self._offer(f"Include it in {name}", "include")
            self._offer("Make a new column", "add")
        else:
            self.add(node)

    def add(self, node: int) -> None:
        element = self.tab.elements[node]
        each = self._type.each
        pages = self._definition.pages.values()
        is_detail = any(self.tab.type in page.merged_details for page in pages)
        if not (self._type.has_items or is_detail):
            lists = pointing.lists_at(self.tab.outline, element)
            each = next((rows for rows in lists if self.tab.locate(rows, element)), None)
            if each:
                self._put((*self._at, "each"), shortest(each_keys(each)))
        place = self.tab.locate(each, element)
        field = self._field_at(each, *place) if place else self._field_at(None, self.tab.outline, element)
        taken = [other.name for page in pages for other in (*page.page_fields, *page.fields)]
        self.column = unused(field.name, taken)
        keys = keys_of(field.selection) | _given({"type": field.type, "locale": field.locale})
        self._put((*self._at, "fields" if place else "page_fields", self.column), shortest(keys))

    def relist(self, node: int) -> None:
        self.clear()
        self._reload()
        self.add(node)

    def include(self, node: int) -> None:
        element = self.tab.elements[node]
        field = self._fields.get(self.column)
        if field and not self._each_of(field):
            self._reselect(field, self._field_at(None, self.tab.outline, element, as_link=field.type == "url"))
            return
        is_missed = not self.tab.locate(self._type.each, element)
        if is_missed:
            self._include_row(field or self._type.fields[0], element)
        self._reload()
        item, own = self._place(element)
        # In a row that was missed, the click may have been on another column's value.
        is_read = any(self._reads(column, element) for column in self._type.fields)
        if field and not (is_missed and (is_read or item.read(field) is not None)):
            wider = (replace(field, selection=selection) for selection in pointing.readmissions(field.selection))
            new = next((candidate for candidate in wider if self._reads(candidate, element)), None)
            self._reselect(field, new or pointing.with_value(field, item, own, self._items))

    def exclude(self, node: int, row: bool = False, which: str = "") -> None:
        """Leave out a value, or its whole row. `which` is one of the ways that were offered."""
        each = self._type.each
        assert each
        field = self._fields[self.column]
        element = self.tab.elements[node]
        item = self._place(element)[0]
        if row and (each.siblings or each.table or len(each.selection.css) != 1):
            # Left out of `each`, a run of siblings would become a part of the row before it.
            self._exclude_by_value(field, item)
            return

        def matches(selection: Selection) -> list[Element]:
            if row:
                return self.tab.outline.select(selection)
            return self.tab.read_elements(each, replace(field, selection=selection))

        rule = each if row else field
        before = matches(rule.selection)
        wrong = item.root if row else self._lit(field, element, each)
        ways = pointing.exclusions(rule.selection, element if wrong is None else wrong, before)
        if which:
            self._reselect(rule, replace(rule, selection=ways[which]))
            return
        for words, selection in ways.items():
            gone = set(before) - set(matches(selection))
            if wrong in gone and len(gone) <= len(before) / 2:
                label = f"Leave out the {'rows' if row else 'values'} {words} ({len(gone)} here)"
                self._offer(label, "exclude", row=row, which=words)
        if not self.choices:
            raise UsageError("nothing was found that tells this one from the others; edit the definition instead")

    def rename(self, to: str) -> None:
        name = to.strip()
        if not name or name.startswith("_") or (name in self._fields and name != self.column):
            raise UsageError("give the column a name that no other has, and that does not begin with _")
        self.text = editing.rename(self.text, self._fields[self.column].selection.at, name)
        self.column = name

    def retype(self, to: str) -> None:
        if to in _ADDRESSES:
            tag, to = _ADDRESSES[to]
            self._read_address(self._fields[self.column], tag)
        unused_keys = () if to.startswith("date") else ("date_format", "timezone", "year")
        self._reload()
        self._set_keys({"type": to, **dict.fromkeys(unused_keys)})

    def join(self, on: bool) -> None:
        self._set_keys({"join": ", " if on else None, "many": None})

    def move(self, by: int) -> None:
        at = self._fields[self.column].selection.at
        names = [name for name in self._written(at[:-1]) if not name.startswith("_")]
        place = names.index(self.column) + by
        if 0 <= place < len(names):
            self.text = editing.swap(self.text, at, (*at[:-1], names[place]))

    def remove(self, node: int | None = None) -> None:
        at = self._fields[self.column].selection.at
        self.column = ""
        self._drop(at if len(self._written(at[:-1])) > 1 else at[:-1])

    def clear(self) -> None:
        """Remove the list and its columns, so that the next click chooses the list anew."""
        for key in ("page_fields", "fields", "each"):
            self._drop((*self._at, key))
        self.detail(None)

    def next(self, node: int | None) -> None:
        self._drop((*self._at, "next"))
        if node is not None:
            selection = pointing.next_at(self.tab.outline, _link_at(self.tab.elements[node]))
            self._put((*self._at, "next"), shortest(keys_of(selection)))

    def detail(self, node: int | None) -> None:
        if node is None:
            if targets := {rule.to for rule in self._type.details}:
                self._drop((*self._at, "detail"))
                for target in targets:
                    self._drop(("pages", target))
            return
        item, link = self._place(_link_at(self.tab.elements[node]))
        name = unused("detail", self._definition.pages)
        field = self._field_at(self._type.each, item, link, as_link=True)
        self._put((*self._at, "detail"), keys_of(field.selection) | {"to": name})
        self._put(("pages", name), {})
        if self._type.render:
            self._put(("pages", name, "render"), True)
        self._session.use(self._load(self.text))
        self.tab = self._session.open_details(self.tab, item.page.links(field.selection, item.node))
        self.column = ""

    def render(self, on: bool) -> None:
        if on:
            self._put((*self._at, "render"), True)
        else:
            self._drop((*self._at, "render"))

    @property
    def _items(self) -> list[Region]:
        return self.tab.items(self._type.each)

    def _each_of(self, field: Field) -> Each | None:
        return self._type.each if field in self._type.fields else None

    def _offer(self, label: str, name: str, **arguments: Any) -> None:
        self.choices.append({"label": label, "action": {"name": name, **arguments}})

    def _columns_at(self, element: Element) -> list[str]:
        names = []
        for name, field in self._fields.items():
            # A click on a link's words means the words, unless its address is the selected column.
            is_meant = name == self.column or field.type != "url" or not element.text
            if is_meant and self._lit(field, element, self._each_of(field)) is not None:
                names.append(name)
        return names

    def _lit(self, field: Field, element: Element, each: Each | None) -> Element | None:
        """Give the element that the field reads, if it is this one, or has it as a word or a figure."""
        read = set(self.tab.read_elements(each, field))
        if element in read:
            return element
        if field.type != "url":
            for outer in element.iterancestors():
                if outer in read and len(self.tab.outline.span(outer)) < 4:
                    return outer
        return None

    def _reads(self, field: Field, element: Element) -> bool:
        return self._lit(field, element, self._type.each) is not None

    def _include_row(self, field: Field, element: Element) -> None:
        each = self._type.each
        assert each
        wider = (replace(each, selection=selection) for selection in pointing.readmissions(each.selection))
        rows = next((candidate for candidate in wider if self.tab.locate(candidate, element)), None)
        if rows is None:
            rows = pointing.with_row(self.tab.outline, each, field, element, self._items)
        if not self.tab.locate(rows, element):
            raise UsageError("that is too unlike the rows of the list to be one; add it as a column instead")
        self._reselect(each, rows)

    def _exclude_by_value(self, field: Field, item: Region) -> None:
        tests = [test for test in self._type.where if test.field == field.name]
        known = [excluded.pattern for test in tests for excluded in test.exclude]
        pattern = f"^{regexes.literal(as_text(item.read(field)))}$"
        self._put((*self._at, "where", field.name, "exclude"), [*known, pattern])

    def _read_address(self, field: Field, tag: str) -> None:
        """Make the column read a link or a picture that is at, in or around its values."""
        each = self._each_of(field)
        places = (self.tab.locate(each, element) for element in self.tab.read_elements(each, field))
        for item, own in filter(None, places):
            for near in (*own.iter(tag), *item.ancestry(own)):
                if near.tag == tag:
                    self._reselect(field, self._field_at(each, item, near, as_link=tag == "a"))
                    return
        raise UsageError(f"'{field.name}' has no such thing in it; click one on the page to make it a column")

    def _place(self, element: Element) -> tuple[Region, Element]:
        place = self.tab.locate(self._type.each, element)
        if place is None:
            raise UsageError("that is in no row of the list; click something that is, such as a title")
        return place

    def _field_at(self, each: Each | None, region: Region, element: Element, *, as_link: bool = False) -> Field:
        regions = self.tab.items(each) if each else [tab.outline for tab in self._session.tabs_of(self.tab.type)]
        return pointing.field_at(region, element, regions, as_link=as_link and element.tag != "img")

    def _load(self, text: str) -> Definition:
        return load(self._definition.path, text=text)

    def _reload(self) -> None:
        self._use(self._load(self.text))

    def _use(self, definition: Definition) -> None:
        self._definition = definition
        self._type = definition.pages[self.tab.type]
        self._fields = {field.name: field for field in (*self._type.page_fields, *self._type.fields)}

    def _written(self, at: KeyPath) -> Any:
        return reduce(getitem, at, dict[Any, Any](self._definition.written))

    def _put(self, at: KeyPath, value: Any) -> None:
        self.text = editing.put(self.text, at, value)

    def _drop(self, at: KeyPath) -> None:
        if editing.has(self.text, at):
            self.text = editing.drop(self.text, at)
        # Null takes away what a base has.
        if self._definition.bases and at[-1] in self._written(at[:-1]):
            self._put(at, None)

    def _set_keys(self, keys: dict[str, Any]) -> None:
        """Set these keys of the selected column. None removes one."""
        selection = self._fields[self.column].selection
        if not isinstance(self._written(selection.at), dict):
            self._put(selection.at, keys_of(selection) | _given(keys))
            return
        for key, value in keys.items():
            if value:
                self._put((*selection.at, key), value)
            else:
                self._drop((*selection.at, key))

    def _reselect(self, old: Each | Field, new: Each | Field) -> None:
        before, after = _selection_keys(old), _selection_keys(new)
        if before != after:
            change = Diagnosis(at=old.selection.at, old=before, new=after, message="would do")
            self.text, (result,) = applied(self.text, [change], self._load)
            if not result.new:
                raise UsageError(result.message)


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _selection_keys(rule: Each | Field) -> dict[str, Any]:
    return each_keys(rule) if isinstance(rule, Each) else keys_of(rule.selection)


def _link_at(element: Element) -> Element:
    for near in (element, *element.iterancestors(), *element.iter("a")):
        if near.tag == "a" and near.get("href"):
            return near
    raise UsageError("that is not a link; click on one, or press Escape")
