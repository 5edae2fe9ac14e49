"""Where a selector looks, and in which order: what a person sees comes first."""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias

from declarative.extract.document import Document
from declarative.extract.select import queries
from declarative.extract.select.nodes import WHOLE
from rubberneck.web.tree.css import Reach
from rubberneck.web.tree.elements import Element, is_xml, placed_before

_Step: TypeAlias = Callable[[Document, Any, Any], Iterable[Any]]

_LOOKS_AROUND = re.compile(r"\b(?:preceding|ancestor|parent)[\w-]*+\s*+::|\.\.")
_TESTS = {"template": "self::template[not(@shadowrootmode)]", "noscript": "self::noscript"}
# A tag, and not a class, an attribute or a text that is spelled alike.
_TAG = re.compile(r""""[^"]*+"|'[^']*+'|(?<![\w.#@=-])(template|noscript)(?![\w=-])""", re.IGNORECASE)
_ID = re.compile(r"""(?:#|id\s*+=\s*+["']?)([\w-]++)""")


class _Unseen(NamedTuple):
    """The `template` and `noscript` elements of a tree: which of the two it has, and the tag of each id.

    `inside` has each element that is in one of them, with the tags of those around it.
    """

    tags: frozenset[str]
    ids: dict[str, str]
    inside: dict[Element, set[str]]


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
        if element is None or "noscript" not in (tags := self._passed_over(document, element)):
            return ()
        in_sight = set(self._find(document, element, "both", tags))
        return [match for match in self._find(document, element, "both", tags - {"noscript"}) if match not in in_sight]

    def _passed_over(self, document: Document, element: Element) -> frozenset[str]:
        if is_xml(element):
            return frozenset()
        unseen = _unseen_in(document, element)
        if not unseen.tags:
            return unseen.tags
        around = {str(element.tag), *unseen.inside.get(element, ())}
        return unseen.tags - self._named_tags - around - {unseen.ids.get(name) for name in self._named_ids}

    def _find(
        self, document: Document, element: Element, reach: Reach, passed_over: frozenset[str] = frozenset()
    ) -> Iterable[Any]:
        if passed_over and self._css and ":" not in self._selector:
            # Most matches are elements in plain sight, and the plain query is much the quicker.
            matches = list(self._find(document, element, reach))
            inside = _unseen_in(document, element).inside
            if all(isinstance(match, Element) and match not in inside for match in matches):
                return matches
        find = queries.finder(
            self._selector,
            css=self._css,
            xml=is_xml(element),
            verbatim=self._verbatim,
            reach=reach,
            passed_over=" or ".join(_TESTS[tag] for tag in sorted(passed_over)),
        )
        if self._looks_around:
            root = [element, *element.iterancestors()][-1]
            if root in document.heads:
                with placed_before(document.heads[root], root):
                    return list(find(element, document.tree))
        return find(element, document.tree)


def _unseen_in(document: Document, element: Element) -> _Unseen:
    """Those of the element's tree. The way up to its root is walked once, as unclosed tags can make that long."""
    known: dict[Element, _Unseen] = document.memo.setdefault(_Unseen, {})
    if element not in known:
        passed = [element, *takewhile(lambda outer: outer not in known, element.iterancestors())]
        above = passed[-1].getparent()
        known.update(dict.fromkeys(passed, _unseen_under(passed[-1]) if above is None else known[above]))
    return known[element]


def _unseen_under(root: Element) -> _Unseen:
    found = list(root.iter(*_TESTS))
    inside: dict[Element, set[str]] = {}
    for outer in found:
        if outer.tag not in inside.get(outer, ()):
            for inner in outer.iterdescendants():
                inside.setdefault(inner, set()).add(str(outer.tag))
    ids = {outer.get("id", ""): str(outer.tag) for outer in found}
    return _Unseen(frozenset(str(outer.tag) for outer in found), ids, inside)
