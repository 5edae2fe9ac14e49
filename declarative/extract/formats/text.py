"""`format: text`: plain text, in which nothing is markup."""

from functools import cached_property
from html import escape

from declarative.extract.formats.body import Body
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element


class FormatBody(Body):
    def whole(self) -> str:
        return self._text

    def tree(self) -> Element:
        return self._tree

    @cached_property
    def _text(self) -> str:
        """With one kind of line end, so that a regex need not know which system wrote the file."""
        return self.response.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _tree(self) -> Element:
        """A paragraph for each line, so that `label` reads a line such as `Wind: 5 knots`."""
        return html.parse("".join(f"<p>{escape(line)}</p>" for line in self._text.split("\n") if line.strip())).root
