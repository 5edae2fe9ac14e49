"""What a person does by clicking, each as a change to the definition's text."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from declarative.authoring import edit
from declarative.authoring.infer import pointing
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.yaml_text import field_keys, inline, keys_of, shortest
from declarative.authoring.init import Source, draft
from declarative.authoring.init.layout import literal
from declarative.authoring.repair.apply import applied
from declarative.authoring.repair.findings import Finding, each_keys
from declarative.definition import load
from declarative.definition.model import Field, KeyPath, PageType
from declarative.studio.session import Session, with_scheme
from declarative.studio.tab import Tab
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.web import urls
from rubberneck.web.elements import Element

ACTIONS = ("add", "include", "exclude", "rename", "retype", "move", "remove", "clear", "next", "detail", "render")


def start(address: str, path: Path | None) -> dict[str, str]:
    """A new definition: the one that `init` writes, or an empty one where that finds nothing."""
    with Source([url := with_scheme(address)], {}) as source:
        pages = source.read()
        name = plain_name(urls.split(url).hostname.removeprefix("www.").rpartition(".")[0]) or "site"
        path = path or Path(unused(name, [one.stem for one in Path().iterdir()]) + ".yaml")
        text = f"start_urls:\n  - {inline(literal(url))}\n\npages:\n  page: {{}}\n\noutput: {inline(path.stem + '.csv')}\n"
        with suppress(RubberneckError):
            text = draft(path, pages, source).text
    return {"file": str(path), "text": text}


class Editor:
    """Each of the `ACTIONS` changes `text`, or raises. `node` is the number of the element that was clicked."""

    def __init__(self, session: Session, tab: Tab, text: str) -> None:
        self.text, self.tab, self._session = text, tab, session
        self._definition = session.definition
        self._type, self._at = self._definition.pages[tab.type], ("pages", tab.type)

    def add(self, node: int) -> None:
        element, page_type, pages = self.tab.elements[node], self._type, self._definition.pages.values()
        is_reached = any(rule and rule.to == page_type.name for one in pages for rule in (one.detail, *one.follow))
        if not (page_type.has_items or is_reached) and (found := pointing.list_at(self.tab.outline, element)):
            assert found.each
            self._put((*self._at, "each"), shortest(each_keys(found.each)))
            page_type = replace(page_type, each=found.each)
        own = self.tab.locate(page_type.each, element)
        region, element = own or (self.tab.outline, element)
        field = self._field_at(page_type if own else replace(page_type, each=None), region, element)
        name = unused(field.name, [one.name for page in pages for one in (*page.page_fields, *page.fields)])
        self._put((*self._at, "fields" if own else "page_fields", name), shortest(field_keys(field)))

    def include(self, column: str, node: int) -> None:
        self._correct(self._field(column), self.tab.elements[node], is_wanted=True)

    def exclude(self, column: str, node: int) -> None:
        self._correct(self._field(column), self.tab.elements[node], is_wanted=False)

    def rename(self, column: str, to: str) -> None:
        if not (to := to.strip()) or to.startswith("_"):
            raise UsageError("give the column a name that does not begin with _")
        self.text = edit.renamed(self.text, self._field(column).selection.at[:-1], column, inline(to, in_flow=True))

    def retype(self, column: str, to: str) -> None:
        """`link` and `picture` are the address of one that is at, in or around the column's values."""
        field = self._field(column)
        at, each = field.selection.at, self._type.each if field in self._type.fields else None
        if tag := {"link": "a", "picture": "img"}.get(to):
            places = (self.tab.locate(each, self.tab.elements[one]) for one in self.tab.marks(each, field.selection))
            near = ((item, one) for item, own in filter(None, places) for one in (*own.iter(tag), *item.ancestry(own)))
            if (place := next(((item, one) for item, one in near if one.tag == tag), None)) is None:
                raise UsageError(f"the values of '{column}' have no {to}; click one on the page to make it a column")
            new = self._field_at(replace(self._type, each=each), *place, as_address=True)
            self._reselect(at, keys_of(field.selection), keys_of(new.selection))
            self._definition, field, to = load(self._definition.path, text=self.text), new, "url"
        if isinstance(self._written(at), dict):
            self._put((*at, "type"), to)
        else:
            self._put(at, keys_of(field.selection) | {"type": to})

    def move(self, column: str, by: int) -> None:
        at = self._field(column).selection.at[:-1]
        names = list(self._written(at))
        if 0 <= (place := names.index(column) + by) < len(names):
            self.text = edit.swapped(self.text, at, column, names[place])

    def remove(self, column: str) -> None:
        self.text = edit.without_entry(self.text, self._field(column).selection.at)

    def clear(self) -> None:
        """The next click then chooses the list anew."""
        for key in ("page_fields", "fields", "each", "detail"):
            self._drop(key)
        if self._type.detail:
            self.text = edit.without_entry(self.text, ("pages", self._type.detail.to))

    def next(self, node: int | None) -> None:
        self._drop("next")
        if node is not None:
            if (selection := pointing.next_at(self.tab.outline, self._link_at(self.tab.elements[node]))) is None:
                raise UsageError("that link cannot be told from the others on later pages; try one such as 'Next'")
            self._put((*self._at, "next"), shortest(keys_of(selection)))

    def detail(self, node: int) -> None:
        if (place := self.tab.locate(self._type.each, self._link_at(self.tab.elements[node]))) is None:
            raise UsageError("that link is in no row of the list; click one that is, such as a title")
        name, field = unused("detail", self._definition.pages), self._field_at(self._type, *place, as_address=True)
        self._put((*self._at, "detail"), keys_of(field.selection) | {"to": name})
        self._put(("pages", name), {"render": True} if self._type.render else {})
        self._session.use(load(self._definition.path, text=self.text))
        own = place[0].page.links(field.selection, place[0].node)[:1]
        links = [one.request for one in self._session.client.parse(self.tab.response).links if one.rule == "detail"]
        if not (links := sorted(links, key=lambda request: request.url not in own)[:3]):
            raise UsageError("those links lead to another site; to follow them, list it under allowed_domains")
        self.tab = self._session.add(self._session.client.get_request(links[0]))
        # A column's rule is checked against two more pages.
        for request in links[1:]:
            with suppress(RubberneckError):
                self._session.add(self._session.client.get_request(request))

    def render(self, on: bool) -> None:
        self._put((*self._at, "render"), True) if on else self._drop("render")

    def _correct(self, field: Field, element: Element, *, is_wanted: bool) -> None:
        each, old = self._type.each, keys_of(field.selection)
        if each is None or field not in self._type.fields:
            if not is_wanted:
                raise UsageError("this column has one value; click the right one, or remove the column")
            new = self._field_at(replace(self._type, each=None), self.tab.outline, element)
        elif found := pointing.corrected_at(self.tab.outline, each, field, element, is_wanted=is_wanted):
            self._reselect(each.selection.at, each_keys(each), each_keys(found.each))
            new = found.fields[field.name]
        else:
            what = "gives that value along with the others" if is_wanted else "tells that row from the others"
            raise UsageError(f"no rule was found that {what}; try another value, or edit the definition")
        self._reselect(field.selection.at, old, keys_of(new.selection))

    def _field_at(self, page_type: PageType, region: Region, element: Element, *, as_address: bool = False) -> Field:
        pages: Iterator[Region] = (tab.outline for tab in self._session.tabs_of(self.tab.type))
        others = [one for one in (self.tab.items(page_type.each) if page_type.each else pages) if one is not region]
        if (field := pointing.field_at(region, element, others, as_address=as_address)) is None:
            raise UsageError("there is nothing to read there; click on a text, a link or a picture")
        return field

    def _link_at(self, element: Element) -> Element:
        for one in (element, *element.iterancestors(), *element.iter("a")):
            if one.tag == "a" and one.get("href"):
                return one
        raise UsageError("that is not a link; click on one, or press Escape")

    def _field(self, column: str) -> Field:
        return {field.name: field for field in (*self._type.page_fields, *self._type.fields)}[column]

    def _written(self, at: KeyPath) -> Any:
        value: Any = self._definition.written
        for step in at:
            value = value[step]
        return value

    def _put(self, at: KeyPath, value: Any) -> None:
        self.text = edit.with_entry(self.text, at, value)

    def _drop(self, key: str) -> None:
        if key in self._written(self._at):
            self.text = edit.without_entry(self.text, (*self._at, key))

    def _reselect(self, at: KeyPath, old: dict[str, Any], new: dict[str, Any]) -> None:
        if old != new:
            change = Finding(at=at, old=old, new=new, message="would do")
            self.text, (result,) = applied(self.text, [change], lambda text: load(self._definition.path, text=text))
            if not result.new:
                raise UsageError(result.message)
