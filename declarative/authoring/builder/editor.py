"""What a person does by clicking, each as a change to the definition's text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from declarative.authoring.builder import pointing
from declarative.authoring.builder.session import Session, with_scheme
from declarative.authoring.builder.tab import Tab
from declarative.authoring.infer import regexes
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.region import Region
from declarative.authoring.init import Source, draft
from declarative.authoring.init.layout import literal
from declarative.authoring.repair.apply import applied
from declarative.authoring.repair.findings import Finding, each_keys
from declarative.definition import load
from declarative.definition.model import Each, Field, KeyPath, Selection
from declarative.definition.template import as_text
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.definition.yaml.writing import inline
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element

# The kinds of column that are the address of an element, each with its tag and its type.
_ADDRESSES = {"link": ("a", "url"), "picture": ("img", "url"), "image": ("img", "image")}


def start(address: str, path: Path | None, unsaved: Sequence[str], *, is_blank: bool) -> dict[str, str]:
    """A new definition: the one that `init` writes, or an empty one where that finds nothing."""
    host = urls.split(url := with_scheme(address)).hostname
    name = plain_name(host.removeprefix("www.").rpartition(".")[0]) or "site"
    taken = [one.stem.lower() for one in (*Path().iterdir(), *map(Path, unsaved))]
    path = path or Path(unused(name, taken) + ".yaml")
    text = f"start_urls:\n  - {inline(literal(url))}\n\npages:\n  page: {{}}\n\noutput: {inline(path.stem + '.csv')}\n"
    with Source([url], {}) as source:
        if pages := [] if is_blank else source.read():
            with suppress(RubberneckError):
                text = draft(path, pages, source, show_values=False).text
    return {"file": path.as_posix(), "text": text}


class Editor:
    """Each public method is an action: it changes `text`, or raises. `node` is the number of the element clicked.

    `column` is the one that is selected afterwards. Where a click may mean several things, they are left in `choices`.
    """

    def __init__(self, session: Session, tab: Tab, text: str, column: str) -> None:
        self.text, self.tab, self.column, self._session = text, tab, column, session
        self.choices: list[dict[str, Any]] = []
        self._definition = session.definition
        self._type, self._at = self._definition.pages[tab.type], ("pages", tab.type)
        self._fields = {field.name: field for field in (*self._type.page_fields, *self._type.fields)}

    def click(self, node: int) -> None:
        element, each = self.tab.elements[node], self._type.each
        place = self.tab.locate(each, element)
        # A click on a link's words means the words, unless its address is the selected column.
        meant = [
            one for one in self._fields.values() if one.name == self.column or one.type != "url" or not element.text
        ]
        lit = [one.name for one in meant if self._lit(one, element, self._each_of(one)) is not None]
        self.column = lit[0] if lit and self.column not in lit else self.column
        field, name = self._fields.get(self.column), f"“{self.column}”"
        if lit and field and self._each_of(field):
            self._offer("Leave out this row…", "exclude", row=True)
            self._offer(f"Leave this value out of {name}…", "exclude")
            self._offer("Make another column of it", "add")
        elif lit:
            self._offer("Make another column of it", "add")
            self._offer(f"Remove {name}", "remove")
        elif place is None:
            self.column = self.column if field in self._type.fields else ""
            self._offer("Include this missed row", "include") if self._type.fields else None
            self._offer("Add it to every row, as a column", "add")
            self._offer("Start again from this value", "relist")
        elif field and self._each_of(field) and place[0].read(field) in (None, []):
            self._offer(f"Include it in {name}", "include")
            self._offer("Make a new column", "add")
        else:
            self.add(node)

    def add(self, node: int) -> None:
        element, each, pages = self.tab.elements[node], self._type.each, self._definition.pages.values()
        is_detail = any(one.detail and one.detail.to == self.tab.type for one in pages)
        if not (self._type.has_items or is_detail):
            lists = pointing.lists_at(self.tab.outline, element)
            if each := next((one for one in lists if self.tab.locate(one, element)), None):
                self._put((*self._at, "each"), shortest(each_keys(each)))
        place = self.tab.locate(each, element)
        field = self._field_at(each if place else None, *(place or (self.tab.outline, element)))
        self.column = unused(field.name, [one.name for page in pages for one in (*page.page_fields, *page.fields)])
        keys = keys_of(field.selection) | {key: value for key in ("type", "locale") if (value := getattr(field, key))}
        self._put((*self._at, "fields" if place else "page_fields", self.column), shortest(keys))

    def relist(self, node: int) -> None:
        self.clear()
        self._reload().add(node)

    def include(self, node: int) -> None:
        element, each, field = self.tab.elements[node], self._type.each, self._fields.get(self.column)
        if field and not self._each_of(field):
            return self._reselect(field, self._field_at(None, self.tab.outline, element, as_link=field.type == "url"))
        assert each
        if is_missed := not self.tab.locate(each, element):
            wider = (replace(each, selection=one) for one in pointing.readmissions(each.selection))
            rows = next((one for one in wider if self.tab.locate(one, element)), None)
            rows = rows or pointing.with_row(
                self.tab.outline, each, field or self._type.fields[0], element, self._items
            )
            if not self.tab.locate(rows, element):
                raise UsageError("that is too unlike the rows of the list to be one; add it as a column instead")
            self._reselect(each, rows)
        item, own = self._reload()._place(element)
        # In a row that was missed, the click may have been on another column's value.
        is_read = any(self._lit(one, element, self._type.each) is not None for one in self._type.fields)
        if field and not (is_missed and (is_read or item.read(field) is not None)):
            fields = (replace(field, selection=one) for one in pointing.readmissions(field.selection))
            new = next((one for one in fields if self._lit(one, element, self._type.each) is not None), None)
            self._reselect(field, new or pointing.with_value(field, item, own, self._items))
        return None

    def exclude(self, node: int, row: bool = False, which: str = "") -> None:
        """A value, or its whole row. `which` is one of the ways that were offered."""
        each, field, element = self._type.each, self._fields[self.column], self.tab.elements[node]
        assert each
        item, rule = self._place(element)[0], each if row else field
        if row and (each.siblings or each.table or len(each.selection.css) != 1):
            # Left out of `each`, a run of siblings would become a part of the row before it.
            known = [one.pattern for test in self._type.where if test.field == field.name for one in test.exclude]
            pattern = f"^{regexes.literal(as_text(item.read(field)))}$"
            return self._put((*self._at, "where", field.name, "exclude"), [*known, pattern])

        def matches(selection: Selection) -> list[Element]:
            numbers = [] if row else self.tab.marks(each, replace(field, selection=selection))
            return self.tab.outline.select(selection) if row else [self.tab.elements[one] for one in numbers]

        before, wrong = matches(rule.selection), item.root if row else self._lit(field, element, each)
        ways = pointing.exclusions(rule.selection, element if wrong is None else wrong, before)
        if which:
            return self._reselect(rule, replace(rule, selection=ways[which]))
        for words, selection in ways.items():
            if wrong in (gone := set(before) - set(matches(selection))) and len(gone) <= len(before) / 2:
                label = f"Leave out the {'rows' if row else 'values'} {words} ({len(gone)} here)"
                self._offer(label, "exclude", row=row, which=words)
        if not self.choices:
            raise UsageError("nothing was found that tells this one from the others; edit the definition instead")
        return None

    def rename(self, to: str) -> None:
        if not (to := to.strip()) or to.startswith("_") or (to in self._fields and to != self.column):
            raise UsageError("give the column a name that no other has, and that does not begin with _")
        at = self._fields[self.column].selection.at
        self.text, self.column = editing.rename(self.text, at, to), to

    def retype(self, to: str) -> None:
        """A link or a picture is one that is at, in or around the column's values."""
        field = self._fields[self.column]
        if to in _ADDRESSES:
            (tag, to), each = _ADDRESSES[to], self._each_of(field)
            places = filter(
                None, (self.tab.locate(each, self.tab.elements[one]) for one in self.tab.marks(each, field))
            )
            near = ((item, one) for item, own in places for one in (*own.iter(tag), *item.ancestry(own)))
            if (place := next(((item, one) for item, one in near if one.tag == tag), None)) is None:
                raise UsageError(f"'{field.name}' has no such thing in it; click one on the page to make it a column")
            self._reselect(field, self._field_at(each, *place, as_link=tag == "a"))
        unused_keys = () if to.startswith("date") else ("date_format", "timezone", "year")
        self._reload()._set_keys({"type": to, **dict.fromkeys(unused_keys)})

    def join(self, on: bool) -> None:
        self._set_keys({"join": ", " if on else None, "many": None})

    def move(self, by: int) -> None:
        at = self._fields[self.column].selection.at
        names = [name for name in self._written(at[:-1]) if not name.startswith("_")]
        if 0 <= (place := names.index(self.column) + by) < len(names):
            self.text = editing.swap(self.text, at, (*at[:-1], names[place]))

    def remove(self, node: int | None = None) -> None:
        at, self.column = self._fields[self.column].selection.at, ""
        self._drop(at if len(self._written(at[:-1])) > 1 else at[:-1])

    def clear(self) -> None:
        """The next click then chooses the list anew."""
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
            for at in ((*self._at, "detail"), ("pages", self._type.detail.to)) if self._type.detail else ():
                self._drop(at)
            return
        item, link = self._place(_link_at(self.tab.elements[node]))
        name, field = (
            unused("detail", self._definition.pages),
            self._field_at(self._type.each, item, link, as_link=True),
        )
        self._put((*self._at, "detail"), keys_of(field.selection) | {"to": name})
        self._put(("pages", name), {})
        if self._type.render:
            self._put(("pages", name, "render"), True)
        self._session.use(load(self._definition.path, text=self.text))
        self.tab, self.column = self._session.open_details(self.tab, item.page.links(field.selection, item.node)), ""

    def render(self, on: bool) -> None:
        self._put((*self._at, "render"), True) if on else self._drop((*self._at, "render"))

    @property
    def _items(self) -> list[Region]:
        return self.tab.items(self._type.each)

    def _each_of(self, field: Field) -> Each | None:
        return self._type.each if field in self._type.fields else None

    def _offer(self, label: str, name: str, **arguments: Any) -> None:
        self.choices.append({"label": label, "action": {"name": name, **arguments}})

    def _lit(self, field: Field, element: Element, each: Each | None) -> Element | None:
        """The element that the field reads, if it is this one, or has it as a word or a figure."""
        marks = set(self.tab.marks(each, field))
        line = (element, *(element.iterancestors() if field.type != "url" else ()))
        return next(
            (
                one
                for one in line
                if self.tab.numbers.get(one) in marks and (one is element or len(self.tab.outline.span(one)) < 4)
            ),
            None,
        )

    def _place(self, element: Element | None) -> tuple[Region, Element]:
        if element is None or (place := self.tab.locate(self._type.each, element)) is None:
            raise UsageError("that is in no row of the list; click something that is, such as a title")
        return place

    def _field_at(self, each: Each | None, region: Region, element: Element, *, as_link: bool = False) -> Field:
        regions = self.tab.items(each) if each else [tab.outline for tab in self._session.tabs_of(self.tab.type)]
        return pointing.field_at(region, element, regions, as_link=as_link and element.tag != "img")

    def _reload(self) -> "Editor":
        self._definition = load(self._definition.path, text=self.text)
        self._type = self._definition.pages[self.tab.type]
        self._fields = {field.name: field for field in (*self._type.page_fields, *self._type.fields)}
        return self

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
        """Of the selected column. None removes one."""
        field = self._fields[self.column]
        if not isinstance(self._written(at := field.selection.at), dict):
            return self._put(at, keys_of(field.selection) | {key: value for key, value in keys.items() if value})
        for key, value in keys.items():
            self._put((*at, key), value) if value else self._drop((*at, key))
        return None

    def _reselect(self, old: Each | Field, new: Each | Field) -> None:
        before, after = (each_keys(one) if isinstance(one, Each) else keys_of(one.selection) for one in (old, new))
        if before != after:
            change = Finding(at=old.selection.at, old=before, new=after, message="would do")
            self.text, (result,) = applied(self.text, [change], lambda text: load(self._definition.path, text=text))
            if not result.new:
                raise UsageError(result.message)


def _link_at(element: Element) -> Element:
    for one in (element, *element.iterancestors(), *element.iter("a")):
        if one.tag == "a" and one.get("href"):
            return one
    raise UsageError("that is not a link; click on one, or press Escape")
