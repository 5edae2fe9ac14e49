"""`format: html`, the default."""

from declarative.extract.formats.body import Body
from declarative.extract.select import jsontext
from rubberneck.web.tree.elements import Element


class FormatBody(Body):
    def whole(self) -> Element:
        return self.tree()

    def base_url(self) -> str:
        # An API's page type need not state its format, and looking for a `base` would parse its JSON as HTML.
        return self.response.url if jsontext.starts_as_json(self.response.text) else self.response.base_url
