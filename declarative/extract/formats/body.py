"""What a format's module may say about how its pages are read."""

from collections.abc import Collection
from typing import Any

from declarative.extract.select import jsontext
from declarative.extract.select.nodes import from_json
from declarative.extract.select.tables import Row
from rubberneck.errors import RequestError
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element

_UNPARSED = object()


class Body:
    """A response's body, in each shape that a selection may ask for. A format overrides what it reads in its own way.

    Any text can be read as HTML or as JSON. A body that cannot be read as asked raises RequestError.
    """

    def __init__(self, response: Response) -> None:
        self.response = response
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

    def rows(self, wanted: Collection[str]) -> list[Row]:
        """The rows under the header, in a format that has rows. `wanted` are the headers that the rules name."""
        return []

    def base_url(self) -> str:
        """The address that relative links count from."""
        return self.response.url
