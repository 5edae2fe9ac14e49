"""One response while it is being read."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from declarative.definition.model import KeyPath
from declarative.definition.template import as_text
from declarative.extract.formats import body_of, format_for
from declarative.extract.select.nodes import WHOLE
from declarative.extract.select.tables import Row
from declarative.extract.select.text import text_of
from rubberneck.model import Note, NoteKind, Response
from rubberneck.web import urls
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element, is_comment

_EXAMPLE_LENGTH = 200


class Document:
    """A response's parsed forms, each made on first use, and the notes taken on it. For one thread at a time."""

    def __init__(
        self, response: Response, page_type: str, format: str | None, given: Mapping[str, Any], *, counting: bool
    ) -> None:
        self.response = response
        self.page_type = page_type
        self.format = format_for(response, format)
        self.body = body_of(response, self.format)
        self.notes: list[Note] = []
        self.unreadable: set[str] = set()  # the fields that found a value, and could not convert it
        self.columns: Collection[str] = ()  # the headers that the rules name
        self.heads: dict[Element, Element] = {}  # for each group of siblings, the element of the page that it starts at
        self.counting = counting
        self.matches: dict[KeyPath, int] = {}
        # What selections have worked out from this page, by a key of their own.
        self.memo: dict[object, Any] = {}
        self._given = given
        self._base_url: str | None = None

    def note(
        self, kind: NoteKind, reason: str, example: Any = "", *, id: str, field: str = "", selector: str = ""
    ) -> None:
        text = as_text(example)[:_EXAMPLE_LENGTH].encode("utf-8", "replace").decode()
        reason = f"{self.page_type}: {reason}"
        url = self.response.url
        self.notes.append(Note(kind=kind, id=id, reason=reason, field=field, selector=selector, example=text, url=url))

    def placeholders(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The page's placeholders, with these values laid over them."""
        return _Placeholders(values, self._given, self.response)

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

    def rows(self) -> list[Row]:
        if "rows" not in self.memo:
            self.memo["rows"] = self.body.rows(self.columns)
        rows: list[Row] = self.memo["rows"]
        return rows

    def own(self, node: Any) -> Any:
        """What a field that selects nothing reads: an element, text or a JSON value."""
        if node is WHOLE:
            return self.body.whole()
        if type(node) is Row:
            return " ".join(map(as_text, node.cells)) if node.element is None else node.element
        return node

    def element(self, node: Any) -> Element | None:
        """The node as something to select in. Text is parsed as HTML."""
        if node is WHOLE:
            return self.tree()
        if type(node) is Row:
            node = self.own(node)
        if isinstance(node, str):
            key = ("fragment", node)
            if key not in self.memo:
                self.memo[key] = html.parse_fragment(node)
            node = self.memo[key]
        return node if isinstance(node, Element) and not is_comment(node) else None

    def plain(self, node: Any) -> Any:
        """The node as text or a JSON value."""
        node = self.own(node)
        return text_of(node) if isinstance(node, Element) else node


def _fetched_at(response: Response) -> datetime:
    return datetime.fromtimestamp(int(response.fetched_at), UTC)


_PAGE_VALUES: dict[str, Callable[[Response], Any]] = {
    "page.url": lambda response: response.url,
    "page.status": lambda response: response.status,
    "page.depth": lambda response: response.request.depth or 0,
    "page.fetched_at": lambda response: _fetched_at(response).isoformat(),
}


class _Placeholders(Mapping[str, Any]):
    """Placeholders, of which nothing is copied or worked out until it is asked for."""

    def __init__(self, own: Mapping[str, Any], given: Mapping[str, Any], response: Response) -> None:
        self._own = own
        self._given = given
        self._response = response

    def __getitem__(self, name: str) -> Any:
        if name in self._own:
            return self._own[name]
        return _PAGE_VALUES[name](self._response) if name in _PAGE_VALUES else self._given[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys((*self._given, *_PAGE_VALUES, *self._own)))

    def __len__(self) -> int:
        return sum(1 for _ in self)
