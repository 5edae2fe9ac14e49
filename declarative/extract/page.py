"""What the rest of the program asks of a page."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from types import MappingProxyType
from typing import Any, TypeVar

from declarative.definition.formats import PageFormat
from declarative.definition.model import Each, Field, PageType, Selection
from declarative.extract.document import Document
from declarative.extract.fields import (
    Defaults,
    FieldReader,
    Record,
    RecordReader,
    is_something,
    is_true,
    set_files_aside,
)
from declarative.extract.items import Found, ItemReader
from declarative.extract.select.jsontext import json_safe
from declarative.extract.select.links import followable
from declarative.extract.select.nodes import WHOLE, is_blank
from declarative.extract.select.selector import Selector, Values
from declarative.extract.values.transforms import Functions
from rubberneck.errors import RequestError
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element

_Rule = TypeVar("_Rule")
_Plan = TypeVar("_Plan")
_MAX_PLANS = 10_000
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Extractor:
    """Reads pages by the rules of one definition, compiling each rule once. Several threads may share it."""

    def __init__(self, *, locale: str | None = None, timezone: str | None = None, functions: Functions = _NOTHING):
        self._plans = _Plans(Defaults(locale, timezone, functions))
        self._timezone = timezone

    def page_of(
        self, response: Response, page_type: PageType, values: Values, *, count_matches: bool = False
    ) -> "Page":
        return Page(Document(response, page_type, values, self._timezone, counting=count_matches), self._plans)

    def page(self, response: Response, name: str, format: str | None, values: Values) -> "Page":
        """A page that has no page type, or none yet. `name` stands for one in notes."""
        return self.page_of(response, PageType(name=name, format=format), values)


class Page:
    """One response, for one thread.

    A `node` is a record's, or by default the whole page. Given `values` are laid over the page's own.
    A page that cannot be read in its format raises RequestError.
    """

    root: Any = WHOLE

    def __init__(self, document: Document, plans: "_Plans") -> None:
        self.notes = document.notes
        self.matches = document.matches
        self._document = document
        self._plans = plans

    @property
    def values(self) -> Values:
        return self._document.placeholders(_NOTHING)

    @property
    def format(self) -> PageFormat:
        """The page type's format, or the one that the server's type decided."""
        return self._document.format

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        """For a further look with a rule's selector, whose matches `try` must not count twice."""
        was_counting = self._document.counting
        self._document.counting = False
        try:
            yield
        finally:
            self._document.counting = was_counting

    def as_read(self, node: Any) -> Any:
        return self._document.as_read(node)

    def turn_to(self, node: Any) -> None:
        """Make `${page.sheet}` that of a record's row."""
        self._document.turn_to(node)

    def items(self, page_type: PageType, *, keep_empty: bool = False) -> Found:
        """The page's items. With `keep_empty`, a page that is one item is so even if all its fields are empty.

        That is how a detail page is read, so the rows of a sheet or a calendar then make one item.
        """
        found = self._plans.get(page_type, ItemReader).read(self._document, keep_empty)
        self.notes.extend(self._document.format_notes)
        self._document.format_notes.clear()
        return found

    def record(self, fields: Iterable[Field], node: Any = None, values: Values | None = None) -> Record | None:
        """The values of these fields, or None if a required one is missing."""
        reader = RecordReader([self._plans.get(field, FieldReader) for field in fields])
        record, missing = reader.read(*self._at(node, values))
        if missing is None:
            return record
        self._document.note(
            "dropped", f"the required field '{missing}' is missing", id="required-missing", field=missing
        )
        return None

    def value(self, field: Field, node: Any = None, values: Values | None = None) -> Any:
        return set_files_aside(self._plans.get(field, FieldReader).read(*self._at(node, values))[0], (), [])

    def holds(self, field: Field, node: Any = None, values: Values | None = None) -> bool:
        """Whether the field matches an element, or gives a value that is not false, zero or empty."""
        try:
            return self._plans.get(field, FieldReader).holds(*self._at(node, values), is_true)
        except RequestError as error:
            # A test for an API's "logged out" is also put to the site's HTML pages.
            self._document.note(
                "unreadable",
                f"'{field.name}' does not hold, as {error.reason}",
                error.detail,
                id="test-unreadable",
                field=field.name,
            )
            return False

    def finds(self, field: Field) -> bool:
        """Whether the field matches an element or gives any text, even "No". A page in another format is not noted."""
        try:
            return self._plans.get(field, FieldReader).holds(*self._at(None, None), is_something)
        except RequestError:
            return False

    def has_list(self, each: Each) -> bool:
        """Whether the page's JSON has anything where `each` looks, if only an empty list."""
        selector = self._plans.get(each, _list_selector)
        return bool(selector.all(*self._at(None, None)))

    def select(self, selection: Selection, node: Any = None, values: Values | None = None) -> list[Any]:
        """Elements, texts and JSON values, as `each` would find them."""
        return self._plans.get(selection, _selector).all(*self._at(node, values))

    def scalars(self, selection: Selection, node: Any = None, values: Values | None = None) -> list[Any]:
        """Each match as text or its JSON value. An element with an `href` gives that, as written."""
        return self._first_found(_scalars, selection, node, values)

    def links(self, selection: Selection, node: Any = None, values: Values | None = None) -> list[str]:
        """Absolute http(s) URLs, in page order."""
        return self._first_found(followable, selection, node, values)

    def absolute(self, link: str) -> str | None:
        """The link as an absolute URL, or None unless it is a sound http(s) link."""
        return next(iter(followable(self._document, [link])), None)

    def elements(self, css: str, node: Any = None) -> list[Element]:
        return [match for match in self.select(_css(css), node) if isinstance(match, Element)]

    def _first_found(
        self,
        read: Callable[[Document, Iterable[Any]], list[Any]],
        selection: Selection,
        node: Any,
        values: Values | None,
    ) -> list[Any]:
        for option in self._plans.get(selection, _value_selector).options(self._document):
            if found := read(self._document, option(*self._at(node, values))):
                return found
        return []

    def _at(self, node: Any, values: Values | None) -> tuple[Document, Any, Values]:
        return self._document, WHOLE if node is None else node, _NOTHING if values is None else values


class _Plans:
    """Compiled rules. Two threads may compile the same one at once, and either result will do."""

    def __init__(self, defaults: Defaults) -> None:
        self._defaults = defaults
        # By identity, since rules are costly to hash. Holding the rule keeps its id from being reused.
        self._compiled: dict[tuple[int, object], tuple[object, Any]] = {}

    def get(self, rule: _Rule, build: Callable[[_Rule, Defaults], _Plan]) -> _Plan:
        key = id(rule), build
        if (entry := self._compiled.get(key)) is None:
            if len(self._compiled) >= _MAX_PLANS:
                self._compiled.clear()
            entry = self._compiled[key] = rule, build(rule, self._defaults)
        plan: _Plan = entry[1]
        return plan


def _selector(selection: Selection, defaults: Defaults) -> Selector:
    return Selector(selection, defaults.step, every=True)


def _value_selector(selection: Selection, defaults: Defaults) -> Selector:
    return Selector(selection, defaults.step, every=True, closes=True)


def _list_selector(each: Each, defaults: Defaults) -> Selector:
    return Selector(each.selection, defaults.step, every=False)


@lru_cache(maxsize=256)
def _css(css: str) -> Selection:
    return Selection(css=(css,))


def _scalars(document: Document, matches: Iterable[Any]) -> list[Any]:
    found = []
    for match in matches:
        href = match.get("href") if isinstance(match, Element) else None
        value = json_safe(document.plain(match) if href is None else href.strip())
        if not is_blank(value):
            found.append(value)
    return found
