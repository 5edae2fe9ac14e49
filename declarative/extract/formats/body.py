"""What a format's module may say about how its pages are read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from declarative.definition.model import PageType
from declarative.extract.select import jsontext
from declarative.extract.select.nodes import from_json
from rubberneck.errors import RequestError
from rubberneck.model import NoteKind, Response
from rubberneck.web.tree.elements import Element

_UNPARSED = object()


class Notes(Protocol):
    def __call__(self, kind: NoteKind, reason: str, example: Any = "", *, id: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Reading:
    """What a page is read by: its page type, the placeholders that it came with, and the setting `timezone`."""

    page_type: PageType
    values: Mapping[str, Any]
    timezone: str | None
    note: Notes


class Body:
    """A response's body, in each shape that a selection may ask for. A format overrides what it reads in its own way.

    Any text can be read as HTML or as JSON. A body that cannot be read as asked raises RequestError.
    """

    def __init__(self, response: Response, reading: Reading) -> None:
        self.response = response
        self.reading = reading
        self.sheet: str | None = None  # the one that is being read
        self._json: Any = _UNPARSED

    def whole(self) -> Any:
        """What a field reads when it selects nothing."""
        return self.response.text

    def tree(self) -> Element:
        """The root for CSS, XPath and labels. Every call gives the same one."""
        return self.response.html

    def json(self) -> Any:
        if self._json is _UNPARSED:
            try:
                self._json = from_json(jsontext.parse_body(self.response.text))
            except jsontext.BadJson as error:
                hint = "for JSON inside a page, select its script with css"
                raise RequestError("the page is not JSON", str(error), id="bad-json", hint=hint) from error
        return self._json

    @property
    def was_read_as_list(self) -> bool:
        """Whether it has been read as JSON, and is a list with something in it."""
        return isinstance(self._json, list) and bool(self._json)

    def sheets(self) -> list[str | None]:
        """The names of the sheets that are read in turn. A format that has none is read once."""
        return [None]

    def rows(self, wanted: Collection[str]) -> list[Any]:
        """The current sheet's rows or records, if it has any. `wanted` are the headers that the rules name."""
        return []

    def base_url(self) -> str:
        """The address that relative links count from."""
        return self.response.url
