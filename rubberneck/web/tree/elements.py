"""The elements of a page's tree: turbohtml's for HTML and lxml's for XML, both with lxml's methods.

turbohtml's pass over comments, so their `text` and `tail` miss what follows one, as in `$<!-- -->5`. The functions
here read and copy all of the text.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Final, TypeAlias, TypeVar

import turbohtml
from lxml import etree
from lxml.html import HTMLParser
from turbohtml.etree import ElementView, strip_elements

if TYPE_CHECKING:
    Element: TypeAlias = etree._Element
else:
    Element = ElementView | etree._Element

# The tags of elements that are not on the page: a snippet's root, a run of siblings, and a comment's text.
FRAGMENT: Final = "fragment"
GROUP: Final = "rubberneck-group"
COMMENT: Final = "rubberneck-comment"

_Value = TypeVar("_Value")

_REMOVED = "rubberneck-removed"
_REFUSED_BY_LXML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFUSED_IN_NAMES = re.compile(r"""[&<>/"'\s]|\A\{""")


def is_xml(element: object) -> bool:
    return type(element) is not ElementView


def is_comment(element: Element) -> bool:
    return element.tag == COMMENT or not isinstance(element.tag, str)


def content(element: Any) -> list[Any]:
    """An element's texts and child elements, in order."""
    if is_xml(element):
        return list(element.xpath("node()[self::* or self::text()]", smart_strings=False))
    return [
        node.data if type(node) is turbohtml.Text else ElementView(node)
        for node in element.node.children
        if isinstance(node, turbohtml.Text | turbohtml.Element)
    ]


def named(root: Any, tag: str) -> list[Any]:
    """The HTML elements with this tag, from the root down. A whole page looks them up, and needs no walk."""
    page = root.node.parent
    return list(map(ElementView, page.select(tag)) if type(page) is turbohtml.Document else root.iter(tag))


def enclosing(element: Any, *tags: str) -> Any:
    """The nearest ancestor with one of these tags, or None. Unclosed tags can make the way up very long."""
    if is_xml(element):
        return next(element.iterancestors(*tags), None)
    parent = element.node.parent
    found = parent.closest(",".join(tags)) if type(parent) is turbohtml.Element else None
    return None if found is None else ElementView(found)


def inherited(
    element: Element, known: dict[Element, _Value], value_of: Callable[[Element, _Value | None], _Value]
) -> _Value:
    """A value that follows from an element and its parent's value. With those `known`, none is worked out twice."""
    passed = []
    outer: Element | None = element
    while outer is not None and outer not in known:
        passed.append(outer)
        outer = outer.getparent()
    for inner in reversed(passed):
        known[inner] = value_of(inner, None if outer is None else known[outer])
        outer = inner
    return known[element]


def leading_text(element: Any) -> str:
    """The text before an element's first child."""
    if is_xml(element):
        return element.text or ""
    return _text(_up_to_element(element.node)) if len(element) else str(element.node.text)


def tail_text(element: Any) -> str:
    """The text between an element and its next sibling."""
    if is_xml(element):
        return element.tail or ""
    return _text(_up_to_element(element.node.next_siblings))


def group(beside: Any, members: Iterable[Any], text: str = "", *, last_tail: bool = True) -> Element:
    """A new element that holds `text` and copies of the members, each with the text that follows it."""
    holder = beside.makeelement(GROUP)
    if not is_xml(beside):
        # One XPath may name the group and the page only if the group has been in the page's tree.
        beside.node.append(holder.node)
        holder.node.extract()
    holder.text = text
    for member in members:
        if is_xml(member):
            holder.append(deepcopy(member))
        else:
            holder.node.extend(map(deepcopy, [member.node, *_up_to_element(member.node.next_siblings)]))
    if not last_tail:
        if not is_xml(holder):
            for node in list(holder[-1].node.next_siblings):
                node.extract()
        holder[-1].tail = None
    return holder  # type: ignore[no-any-return]


@contextmanager
def placed_before(head: Any, holder: Any) -> Iterator[None]:
    """For a moment, put a group into the page, so that an XPath can see what is around it."""
    parent = head.getparent()
    if parent is None:
        yield
        return
    if is_xml(head):
        head.addprevious(holder)
    else:
        head.node.insert_before(holder.node)
    try:
        yield
    finally:
        parent.remove(holder)


def without(element: Any, unwanted: Iterable[object], spaced: frozenset[str]) -> Element:
    """The element less these descendants: a copy, if it has any. One with a tag in `spaced` leaves a space."""
    removed = {found for found in unwanted if isinstance(found, Element) and found is not element}
    if not removed:
        return element  # type: ignore[no-any-return]
    copy = deepcopy(element)
    twins = [twin for original, twin in zip(element.iter(), copy.iter(), strict=True) if original in removed]
    for twin in twins:
        if twin.tag in spaced:
            twin.tail = " " + (twin.tail or "")
        if twin.tag == "template" and not is_xml(twin):
            twin.node.extract()  # turbohtml renames no template
        else:
            twin.tag = _REMOVED
    strip = etree.strip_elements if is_xml(copy) else strip_elements
    strip(copy, _REMOVED, with_tail=False)
    return copy  # type: ignore[no-any-return]


def as_lxml(element: Any) -> etree._Element:
    """The element in lxml, less only its control characters. turbohtml's copy drops comments and odd attributes."""
    if is_xml(element):
        return element  # type: ignore[no-any-return]
    top = HTMLParser().makeelement(GROUP)
    waiting = [(top, [element.node])]
    while waiting:
        parent, nodes = waiting.pop()
        last: Any = None
        for node in nodes:
            if isinstance(node, turbohtml.Element):
                attributes = {_name(name): without_controls(value) for name, value in ElementView(node).items()}
                last = etree.SubElement(parent, _name(node.tag), attributes)
                waiting.append((last, list(node.children)))
            elif isinstance(node, turbohtml.Comment):
                last = etree.Comment("")
                parent.append(last)
                last.text = without_controls(node.data)
            elif isinstance(node, turbohtml.Text) and last is None:
                parent.text = (parent.text or "") + without_controls(node.data)
            elif isinstance(node, turbohtml.Text):
                last.tail = (last.tail or "") + without_controls(node.data)
    return deepcopy(top[0])  # as the root of a document


def _up_to_element(nodes: Iterable[turbohtml.Node]) -> Iterator[turbohtml.Node]:
    return takewhile(lambda node: type(node) is not turbohtml.Element, nodes)


def _text(nodes: Iterable[turbohtml.Node]) -> str:
    return "".join(node.data for node in nodes if type(node) is turbohtml.Text)


def without_controls(text: str) -> str:
    """With a space for each character that lxml refuses."""
    return _REFUSED_BY_LXML.sub(" ", text)


def _name(name: str) -> str:
    return name if name.isalnum() else _REFUSED_IN_NAMES.sub("_", without_controls(name))
