"""parsel's selectors, in the dialect of definitions."""

from contextlib import suppress
from typing import Any, Self

import parsel

from rubberneck.web.tree import selectors


class Selector(parsel.Selector):
    """What the dialect refuses, such as a variable or a function of the user's, is parsel's to run or to explain."""

    __slots__ = ()

    def css(self, query: str) -> parsel.SelectorList[Self]:
        try:
            return self.xpath(selectors.translate(query, xml=self.type == "xml"))
        except selectors.BadSelector:
            return super().css(query)

    def xpath(self, query: str, namespaces: Any = None, **variables: Any) -> parsel.SelectorList[Self]:
        with suppress(selectors.BadSelector):
            query = selectors.compile_xpath(query, xml=self.type == "xml").xpath
        return super().xpath(query, namespaces, **variables)
