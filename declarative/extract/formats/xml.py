"""`format: xml`, the default for a page that is served as XML."""

from declarative.extract.formats.body import Body
from rubberneck.errors import RequestError
from rubberneck.web.tree import xml
from rubberneck.web.tree.elements import Element


class FormatBody(Body):
    def whole(self) -> Element:
        return self.tree()

    def tree(self) -> Element:
        try:
            return self.response.xml
        except xml.BadXml as error:
            hint = "format: html reads broken markup"
            raise RequestError("the page is not well-formed XML", str(error), id="bad-xml", hint=hint) from error
