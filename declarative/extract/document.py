"""One response while it is being read."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

from declarative.definition.model import KeyPath, PageType
from declarative.definition.template import as_text
from declarative.extract.formats import body_of, format_for
from declarative.extract.formats.body import Body, Reading
from declarative.extract.select.nodes import WHOLE
from declarative.extract.select.tables import Header, Row
from declarative.extract.select.text import text_of
from declarative.extract.select.unclosed import RowCloser
from rubberneck.model import Note, NoteKind, Response
from rubberneck.web import urls
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element, is_comment

_EXAMPLE_LENGTH = 200


class Document:
    """A response's parsed forms, each made on first use, and the notes taken on it. For one thread at a time."""

    def __init__(
        self, response: Response, page_type: PageType, given: Mapping[str, Any], timezone: str | None, *, counting: bool
    ) -> None:
        self.response = response
        self.page_type = page_type.name
        self.format = format_for(response, page_type.format)
        self.notes: list[Note] = []
        # It does not hold the document, which would then last until the next collection of cycles.
        self.note = partial(_note, self.notes, page_type.name, response.url)
        # Those on the body itself wait here, since a field takes back what was noted while it looked for its value.
        self.format_notes: list[Note] = []
        note = partial(_note, self.format_notes, page_type.name, response.url)
        self.body = body_of(response, self.format, Reading(page_type, given, timezone, note))
        self.unreadable: set[str] = set()  # the fields that found a value, and could not convert it
        self.columns: Collection[str] = ()  # the headers that the rules name
        self.heads: dict[Element, Element] = {}  # for each group of siblings, the element of the page that it starts at
        self.closed: dict[Element, Element] = {}  # what is read in place of each row that was never closed
        self.counting = counting
        self.matches: dict[KeyPath, int] = {}
        # What selections have worked out from this page, by a key of their own.
        self.memo: dict[object, Any] = {}
        self._given = given
        self._sheets: dict[Header, str | None] = {}
        self._base_url: str | None = None

    def placeholders(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The page's placeholders, with these values laid over them."""
        return _Placeholders(values, self._given, self.body)

    @cached_property
    def closer(self) -> RowCloser:
        return RowCloser(self.response, self.body.tree, self.heads)

    @property
    def fetched_at(self) -> datetime:
        return _fetched_at(self.response)

    def absolute(self, link: str) -> str:
        if self._base_url is None:
            self._base_url = self.body.base_url()
        return urls.join(self._base_url, link, self.response.decoded.encoding)

    def tree(self) -> Element:
        return self.body.tree()

    def json(self) -> Any:
        return self.body.json()

    def is_json(self) -> bool:
        """Whether the body is strictly JSON, and not a script that holds some."""
        if "is json" not in self.memo:
            self.memo["is json"] = False
            with suppress(ValueError, RecursionError):
                self.memo["is json"] = isinstance(json.loads(self.response.text), dict | list)
        return bool(self.memo["is json"])

    def rows(self) -> list[Any]:
        """The rows or records of the sheet that is being read."""
        key = ("rows", self.body.sheet)
        if key not in self.memo:
            found = self.memo[key] = self.body.rows(self.columns)
            if found and type(found[0]) is Row:
                self._sheets[found[0].header] = self.body.sheet
        rows: list[Any] = self.memo[key]
        return rows

    def turn_to(self, node: Any) -> None:
        """Go back to the sheet that a row is from."""
        if type(node) is Row:
            self.body.sheet = self._sheets.get(node.header)

    def own(self, node: Any) -> Any:
        """What a field that selects nothing reads: an element, text or a JSON value."""
        if node is WHOLE:
            return self.body.whole()
        if type(node) is Row:
            return " ".join(map(as_text, node.cells)) if node.element is None else node.element
        return self.as_read(node)

    def as_read(self, node: Any) -> Any:
        """An item's node without the later items that it holds, if its tag is never closed."""
        return self.closed.get(node, node) if self.closed and isinstance(node, Element) else node

    def element(self, node: Any) -> Element | None:
        """The node as something to select in. Text is parsed as HTML."""
        if node is WHOLE:
            return self.tree()
        node = self.own(node)
        if isinstance(node, str):
            key = ("fragment", node)
            if key not in self.memo:
                self.memo[key] = html.parse_fragment(node)
                self.closer.fragments[self.memo[key]] = node
            node = self.memo[key]
        return node if isinstance(node, Element) and not is_comment(node) else None

    def plain(self, node: Any) -> Any:
        """The node as text or a JSON value."""
        node = self.own(node)
        return text_of(node) if isinstance(node, Element) else node


def _note(
    notes: list[Note],
    page_type: str,
    url: str,
    kind: NoteKind,
    reason: str,
    example: Any = "",
    *,
    id: str,
    field: str = "",
    selector: str = "",
) -> None:
    text = as_text(example)[:_EXAMPLE_LENGTH].encode("utf-8", "replace").decode()
    reason = f"{page_type}: {reason}"
    notes.append(Note(kind=kind, id=id, reason=reason, field=field, selector=selector, example=text, url=url))


def _fetched_at(response: Response) -> datetime:
    return datetime.fromtimestamp(int(response.fetched_at), UTC)


_PAGE_VALUES: dict[str, Callable[[Body], Any]] = {
    "page.url": lambda body: body.response.url,
    "page.status": lambda body: body.response.status,
    "page.depth": lambda body: body.response.request.depth or 0,
    "page.fetched_at": lambda body: _fetched_at(body.response).isoformat(),
    "page.sheet": lambda body: body.sheet,
}


class _Placeholders(Mapping[str, Any]):
    """Placeholders, of which nothing is copied or worked out until it is asked for."""

    def __init__(self, own: Mapping[str, Any], given: Mapping[str, Any], body: Body) -> None:
        self._own = own
        self._given = given
        self._body = body

    def __getitem__(self, name: str) -> Any:
        if name in self._own:
            return self._own[name]
        return _PAGE_VALUES[name](self._body) if name in _PAGE_VALUES else self._given[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys((*self._given, *_PAGE_VALUES, *self._own)))

    def __len__(self) -> int:
        return sum(1 for _ in self)
