"""Where a selector looks, and in which order: what a person sees comes first."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from declarative.extract.document import Document
from declarative.extract.select import queries
from declarative.extract.select.nodes import WHOLE
from declarative.extract.select.unseen import NOTHING, Unseen, unseen_from
from rubberneck.web.tree.css import Reach
from rubberneck.web.tree.elements import Element, is_xml, placed_before

_Step: TypeAlias = Callable[[Document, Any, Any], Iterable[Any]]

_LOOKS_AROUND = re.compile(r"\b(?:preceding|ancestor|parent)[\w-]*+\s*+::|\.\.")
# A tag, and not a class, an attribute or a text that is spelled alike.
_TAG = re.compile(r""""[^"]*+"|'[^']*+'|(?<![\w.#@=-])(template|noscript)(?![\w=-])""", re.IGNORECASE)
_ID = re.compile(r"""(?:#|id\s*+=\s*+["']?)([\w-]++)""")


class Search:
    """A selector. As in a browser, it does not look inside a `template` or a `noscript`, unless it names that."""

    def __init__(self, selector: str, *, css: bool, verbatim: bool = False) -> None:
        self._selector = selector
        self._css = css
        self._verbatim = verbatim
        self._looks_around = not css and _LOOKS_AROUND.search(selector) is not None
        self._named_tags = {tag.lower() for tag in _TAG.findall(selector)}
        self._named_ids = _ID.findall(selector)

    def steps(self, *, from_item: bool) -> list[_Step]:
        """The places to look. Each counts only if those before it give no value."""
        if self._css and from_item:
            return [self._inside_the_item, self._the_item_itself, self._in_noscript]
        return [self._in_sight, self._in_noscript]

    def everywhere(self, document: Document, node: Any, values: Any) -> Iterable[Any]:
        element = document.element(node)
        return () if element is None else self._find(document, element, "both")

    def _in_sight(self, document: Document, node: Any, values: Any, reach: Reach = "both") -> Iterable[Any]:
        element = document.element(node)
        if element is None:
            return ()
        return self._find(document, element, reach, self._passed_over(document, element))

    def _inside_the_item(self, document: Document, node: Any, values: Any) -> Iterable[Any]:
        return self._in_sight(document, node, values, "both" if node is WHOLE else "inside")

    def _the_item_itself(self, document: Document, node: Any, values: Any) -> Iterable[Any]:
        element = None if node is WHOLE else document.element(node)
        return () if element is None else self._find(document, element, "itself")

    def _in_noscript(self, document: Document, node: Any, values: Any) -> Iterable[Any]:
        element = document.element(node)
        if element is None or "noscript" not in (unseen := self._passed_over(document, element)).tags:
            return ()
        matches = list(self._find(document, element, "both", unseen.without({"noscript"})))
        in_sight = set(self._find(document, element, "both", unseen)) if matches else ()
        return [match for match in matches if match not in in_sight]

    def _passed_over(self, document: Document, element: Element) -> Unseen:
        unseen = unseen_from(document, element)
        # A group of siblings stands alone, but its XPath may look at the page.
        if document.heads and not self._css:
            unseen = unseen.joined(unseen_from(document, document.tree()))
        if not unseen.tags:
            return unseen
        return unseen.without({*self._named_tags, *map(unseen.ids.get, self._named_ids)})

    def _find(self, document: Document, element: Element, reach: Reach, passed_over: Unseen = NOTHING) -> Iterable[Any]:
        find = queries.finder(
            self._selector,
            css=self._css,
            xml=is_xml(element),
            verbatim=self._verbatim,
            reach=reach,
            test=passed_over.test,
        )
        if self._looks_around and document.heads:
            root = [element, *element.iterancestors()][-1]
            if root in document.heads:
                with placed_before(document.heads[root], root):
                    return find(element, document.tree)
        return find(element, document.tree)
