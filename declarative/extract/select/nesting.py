"""Whether rows stand inside each other because their tags are never closed, by the text of their page."""

import re
from collections import Counter
from functools import cached_property
from typing import Any, TypeAlias

import turbohtml
from turbohtml import TokenType
from turbohtml.etree import ElementView

from declarative.extract.select.text import names
from rubberneck.web.tree import html

# Sound pages leave these open too.
_OPTIONAL_END = names("dd dt li p tbody td th thead tr")
_FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
_MARK = "rubberneck-written"
# The tokenizer would take all that it holds for text.
_NOSCRIPT = re.compile("<noscript", re.IGNORECASE)

ByElement: TypeAlias = dict[turbohtml.Element, turbohtml.Element]


class Markup:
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

    def nest_by_mistake(self, rows: list[turbohtml.Element], holders: ByElement, *, in_item: bool) -> bool:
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
            holders = set(holders_of(written).values())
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


def holders_of(rows: list[turbohtml.Element], limit: turbohtml.Element | None = None) -> ByElement:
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
