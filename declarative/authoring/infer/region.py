"""What fields are read in: a whole page, or one item of it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from declarative.definition.model import Each, Field, PageType, Selection
from declarative.extract import Page, text_of
from declarative.extract.select.tables import Row
from declarative.extract.select.text import UNSEEN, collapse
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element, content

XPATH_SPACE = " \t\r\n"


class Text(NamedTuple):
    """A text node. `number` counts those of its holder that XPath does not take as blank, from 1."""

    holder: Element
    number: int
    raw: str
    text: str


class Region:
    """`node` is an item's, or None for the page. `values` are placeholders for its fields.

    Only one that `is_markup` has a `root`, `texts` and `starts`.
    """

    def __init__(
        self,
        response: Response,
        page: Page,
        node: Any = None,
        values: Mapping[str, Any] | None = None,
        *,
        is_markup: bool = True,
    ) -> None:
        self.response = response
        self.page = page
        self.node = node
        self.values = values
        element = node.element if isinstance(node, Row) else node
        self.is_markup = is_markup if node is None else isinstance(element, Element)
        self.memo: dict[object, Any] = {}  # what has been worked out from it, by a key of the caller's
        self._element_texts: dict[Element, str] = {}

    @cached_property
    def root(self) -> Element:
        if self.node is None:
            return self.page.elements("*")[0]
        element = self.node.element if isinstance(self.node, Row) else self.node
        assert isinstance(element, Element)
        return element

    def at(self, node: Any, values: Mapping[str, Any] | None = None) -> "Region":
        values = self.values if values is None else values
        return Region(self.response, self.page, node, values, is_markup=self.is_markup)

    def items(self, each: Each) -> list["Region"]:
        if self.node is not None:
            return [self.at(node) for node in self.select(each.selection)]
        return [self.at(record.node) for record in self.page.items(PageType(name="", item_type="", each=each)).records]

    def read(self, field: Field) -> Any:
        return self.page.value(field, self.node, self.values)

    def select(self, selection: Selection) -> list[Any]:
        return self.page.select(selection, self.node, self.values)

    def text(self, element: Element) -> str:
        if element not in self._element_texts:
            self._element_texts[element] = text_of(element)
        return self._element_texts[element]

    def ancestry(self, element: Element) -> Iterator[Element]:
        """The element and its ancestors, up to the root."""
        yield element
        while element is not self.root and (parent := element.getparent()) is not None:
            yield (element := parent)

    @property
    def texts(self) -> list[Text]:
        """The text nodes that a reader sees, in page order."""
        return self._walked[0]

    @property
    def starts(self) -> Mapping[Element, int]:
        """Each element outside scripts and styles, in page order, with the number of `texts` before it."""
        return self._walked[1]

    def span(self, element: Element) -> range:
        """The indexes of the `texts` that are inside it."""
        return range(self.starts.get(element, 0), self._walked[2].get(element, 0))

    @cached_property
    def _walked(self) -> tuple[list[Text], dict[Element, int], dict[Element, int]]:
        texts: list[Text] = []
        starts: dict[Element, int] = {}
        ends: dict[Element, int] = {}
        counts: Counter[Element] = Counter()
        waiting: list[tuple[Element, str | Element | None]] = [(self.root, self.root)]
        while waiting:
            holder, node = waiting.pop()
            if node is None:
                ends[holder] = len(texts)
            elif not isinstance(node, str):
                if node.tag not in UNSEEN:
                    starts[node] = len(texts)
                    waiting += [(node, inner) for inner in (None, *reversed(content(node)))]
            elif node.strip(XPATH_SPACE):
                counts[holder] += 1
                if text := collapse(node):
                    texts.append(Text(holder, counts[holder], node, text))
        return texts, starts, ends
