"""`format: pdf`: a simple page of paragraphs and tables."""

from functools import cached_property

from declarative.extract.formats.body import Body
from rubberneck.web.pdf import markup
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element


class FormatBody(Body):
    def whole(self) -> Element:
        return self._tree

    def tree(self) -> Element:
        return self._tree

    @cached_property
    def _tree(self) -> Element:
        first, last = self.reading.page_type.page_range or (1, None)
        page = markup.as_page(self.response.body, first, last)
        if page.scans:
            reason = "some pages of a PDF are pictures with no text, and were not read"
            self.reading.note("notice", reason, f"page {', '.join(map(str, page.scans))}", id="pdf-partly-scanned")
        return html.parse(page.html).root
