"""Rows whose tags are never closed. Each holds all the later ones, whose values it must not take for its own."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

import turbohtml
from turbohtml import TokenType
from turbohtml.etree import ElementView

from declarative.extract.select.text import names
from rubberneck.model import Response
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element, inherited

# Sound pages leave these open too.
_OPTIONAL_END = names("dd dt li p tbody td th thead tr")
_FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
_MARK = "rubberneck-written"
# The tokenizer would take all that it holds for text.
_NOSCRIPT = re.compile("<noscript", re.IGNORECASE)

_ByElement: TypeAlias = dict[turbohtml.Element, turbohtml.Element]


class RowCloser:
    """Closes the rows of one response. What it learns of the page is kept, since each item may have such a list."""

    def __init__(self, response: Response, tree: Callable[[], Element], heads: Mapping[Element, Element]) -> None:
        self._response = response
        self._tree = tree
        self._heads = heads
        self.fragments: dict[Element, str] = {}  # the text of each tree that was parsed out of a value
        self._roots: dict[Element, Element] = {}
        self._markups: dict[Element, _Markup] = {}
        self._copies: dict[tuple[object, Element], _ByElement] = {}
        self._originals: _ByElement = {}
        self._faulty: set[object] = set()

    def closed(self, rows: list[Any], item: Any = None, rule: object = None) -> dict[Any, Any]:
        """Each row's twin in a copy of the page, where it ends as the next begins. Empty unless they nest by mistake.

        The twin of a row that only the parser made is an empty element. What one `rule` finds in each `item` shares
        a copy.
        """
        if len(rows) < 2 and rule not in self._faulty:
            return {}
        if not rows or any(type(row) is not ElementView for row in rows):
            return {}
        nodes = [row.node for row in rows]
        limit = item.node if type(item) is ElementView else None
        if not (holders := _holders(nodes, limit)) and rule not in self._faulty:
            return {}
        root = inherited(rows[0], self._roots, lambda element, above: element if above is None else above)
        if root in self._heads:
            self._trace(root)
        markup = self._markup_of(root)
        if reopened := {node for node in nodes if markup.is_reopened(self._originals.get(node, node))}:
            nodes = [node for node in nodes if node not in reopened]
            holders = _holders(nodes, limit)
        if holders and markup.nest_by_mistake(nodes, holders, in_item=limit is not None):
            twins = _unnested(self._copy(root, rule or tuple(nodes)), holders)
        elif reopened:
            twins = {node: node for node in nodes}
        else:
            return {}
        if rule is not None:
            self._faulty.add(rule)
        return {
            row: ElementView(turbohtml.Element(row.tag) if row.node in reopened else twins[row.node]) for row in rows
        }

    def _trace(self, group: Any) -> None:
        """A group of siblings is made of copies."""
        head: Any = self._heads[group]
        for copy, member in zip(group, chain([head], head.itersiblings()), strict=False):
            for twin, node in zip(copy.node.iter_elements(), member.node.iter_elements(), strict=False):
                self._originals[twin] = self._originals.get(node, node)

    def _markup_of(self, root: Any) -> "_Markup":
        root = ElementView(self._originals.get(root.node, root.node))
        if root not in self.fragments:
            root = self._tree()
        if root not in self._markups:
            self._markups[root] = _Markup(self.fragments.get(root) or self._response.text, root.node)
        return self._markups[root]

    def _copy(self, root: Any, key: object) -> _ByElement:
        """Each element's twin."""
        if (key, root) not in self._copies:
            twins = dict(zip(root.node.iter_elements(), deepcopy(root.node).iter_elements(), strict=True))
            self._originals |= {twin: self._originals.get(node, node) for node, twin in twins.items()}
            self._copies[key, root] = twins
        return self._copies[key, root]


class _Markup:
    """What a tree's text tells of it."""

    def __init__(self, text: str, root: turbohtml.Element) -> None:
        self._text = text
        self._root = root
        self._reopened: dict[str, set[turbohtml.Element]] = {}
        self._nests: dict[str, Counter[str | None]] = {}

    def is_reopened(self, element: turbohtml.Element) -> bool:
        """Whether it has no tag of its own. The parser opens an unclosed `font` or `b` again in each later block."""
        if element.tag not in _FORMATTING:
            return False
        if element.tag not in self._reopened:
            self._reopened[element.tag] = _reopened(element.tag, self._root, self._text)
        return element in self._reopened[element.tag]

    def nest_by_mistake(self, rows: list[turbohtml.Element], holders: _ByElement, *, in_item: bool) -> bool:
        """Replies nest too. But they have their end tags, and a thread does not swallow the threads after it."""
        swallowing = set(holders.values())
        last_of = {row.parent: row for row in rows}
        if any(last_of[row.parent] != row for row in swallowing):
            return False
        inner, outer = next(iter(holders.items()))
        between = set()
        for ancestor in inner.ancestors:
            between.add(getattr(ancestor, "tag", ""))
            if ancestor == outer:
                break
        needed = len(swallowing)
        if in_item:
            # The other items nest alike, so one stray tag on the page does not explain it.
            needed = max(needed, (self._nested_like(outer) + 1) // 2)
        return any(self._left_open[tag] >= needed for tag in between - _OPTIONAL_END)

    @cached_property
    def _left_open(self) -> Counter[str | None]:
        counts: Counter[str | None] = Counter()
        for token in turbohtml.tokenize(_NOSCRIPT.sub("<no-script", self._text)):
            if token.type in (TokenType.START_TAG, TokenType.END_TAG):
                counts[token.tag] += 1 if token.type is TokenType.START_TAG else -1
        return counts

    def _nested_like(self, row: turbohtml.Element) -> int:
        """How many elements of its tag and class hold another of that tag."""
        if row.tag not in self._nests:
            written = [one for one in self._root.iter_elements(row.tag) if not self.is_reopened(one)]
            holders = set(_holders(written).values())
            self._nests[row.tag] = Counter(ElementView(holder).get("class") for holder in holders)
        return self._nests[row.tag][ElementView(row).get("class")]


def _reopened(name: str, root: turbohtml.Element, markup: str) -> set[turbohtml.Element]:
    start_tag = re.compile(rf"<{name}(?:\s[^<>]*+)?>", re.IGNORECASE)
    marked: Any = html.parse(start_tag.sub(rf"\g<0><!{_MARK}>", markup)).root
    elements = list(root.iter_elements(name))
    twins = list(marked.node.iter_elements(name))
    if len(elements) != len(twins):  # the tree is not what this text gives as a page
        return set()
    is_filled = {}  # by start tag, whether the last element that was written with it holds anything
    found = set()
    for element, twin in zip(elements, twins, strict=True):
        tag = tuple(ElementView(element).items())
        if any(type(first) is turbohtml.Comment and first.data == _MARK for first in twin.children[:1]):
            is_filled[tag] = bool(len(ElementView(element)) or element.text.strip())
        elif is_filled.get(tag):  # or else all that it should hold is here, as in `<b><p>text</b>`
            found.add(element)
    return found


def _unnested(twins: _ByElement, holders: _ByElement) -> _ByElement:
    """Move the twin of each row that is held to after that of its outermost holder."""
    following: dict[turbohtml.Element, list[turbohtml.Element]] = {}
    outermost: _ByElement = {}
    for node, holder in holders.items():
        outermost[node] = outermost.get(holder, holder)
        following.setdefault(outermost[node], []).append(twins[node])
    for twin in [twins[node] for node in reversed(holders)]:
        twin.extract()
    for first, others in following.items():
        twins[first].insert_after(*others)
    return twins


def _holders(rows: list[turbohtml.Element], limit: turbohtml.Element | None = None) -> _ByElement:
    """The nearest row around each row that has one, inside `limit`. No element is passed twice."""
    nearest: dict[turbohtml.Node | None, turbohtml.Element | None] = {limit: None} | {row: row for row in rows}
    holders = {}
    for row in rows:
        passed = []
        holder = None
        for ancestor in row.ancestors:
            if ancestor in nearest:
                holder = nearest[ancestor]
                break
            passed.append(ancestor)
        nearest.update(dict.fromkeys(passed, holder))
        if holder is not None:
            holders[row] = holder
    return holders
