"""parsel's selectors, in the dialect of definitions."""

from contextlib import suppress
from typing import Any

import parsel

from rubberneck.web.tree import selectors
from rubberneck.web.tree.elements import Element, as_lxml, is_comment, without_controls


class Selector(parsel.Selector):
    """What the dialect refuses, such as a variable or a function of the user's, is parsel's to run or to explain."""

    __slots__ = ()

    def css(self, query: str) -> parsel.SelectorList[Any]:
        try:
            return self.xpath(selectors.translate(query, xml=self.type == "xml"))
        except selectors.BadSelector:
            return super().css(query)

    def xpath(self, query: str, namespaces: Any = None, **variables: Any) -> parsel.SelectorList[Any]:
        with suppress(selectors.BadSelector):
            query = selectors.compile_xpath(query, xml=self.type == "xml").xpath
        return super().xpath(query, namespaces, **variables)


class _Copy:
    """A page in lxml, made when it is first needed: it costs several times as much as parsing the page."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self.twins: dict[Element, Element] = {}

    def of(self, element: Element) -> Element:
        if not self.twins:
            self.twins = dict(zip(self._root.iter("*"), as_lxml(self._root).iter("*"), strict=True))
        # `re:match` gives elements that are not on the page.
        return self.twins[element] if element in self.twins else as_lxml(element)


class PageSelector(Selector):
    """An element of an HTML page. Queries run on the page's own tree until something needs lxml's, to change it."""

    __slots__ = ("_copy", "_element")

    def __init__(self, element: Element, copy: _Copy | None = None, query: str | None = None) -> None:
        self._element = element
        self._copy = copy or _Copy(element)
        self._expr = query
        self.type = "html"
        self.namespaces = dict(self._default_namespaces)

    @property
    def root(self) -> Any:
        return self._copy.of(self._element)

    @property
    def attrib(self) -> dict[str, str]:
        element = self.root if self._copy.twins else self._element
        return {name: without_controls(value) for name, value in element.items()}

    def xpath(self, query: str, namespaces: Any = None, **variables: Any) -> parsel.SelectorList[Any]:
        if not (self._copy.twins or namespaces or variables):
            with suppress(selectors.BadSelector):
                matches = selectors.compile_xpath(query)(self._element)
                if not any(isinstance(match, Element) and is_comment(match) for match in matches):
                    return self.selectorlist_cls(self._of(match, query) for match in matches)
        return self._in_lxml(self.root).xpath(query, namespaces, **variables)

    def jmespath(self, query: str, **options: Any) -> parsel.SelectorList[Any]:
        return self._alone().jmespath(query, **options)

    def get(self) -> Any:
        return self._alone().get()

    extract = get

    def __bool__(self) -> bool:
        return True

    def _of(self, match: Any, query: str) -> Selector:
        if isinstance(match, Element):
            return PageSelector(match, self._copy, query)
        return self._in_lxml(without_controls(match) if isinstance(match, str) else match, query)

    def _alone(self) -> Selector:
        """For what looks only inside the element, so that the rest of the page need not be copied."""
        return self._in_lxml(self.root if self._copy.twins else as_lxml(self._element))

    def _in_lxml(self, root: Any, query: str | None = None) -> Selector:
        return Selector(root=root, type="html", namespaces=self.namespaces, _expr=query)
