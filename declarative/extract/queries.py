"""CSS and XPath as functions from an element to its matches."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from lxml.etree import _Element

from declarative.extract.nodes import MachineText
from declarative.extract.text import collapse
from rubberneck.errors import RequestError
from rubberneck.web import selectors

Finder: TypeAlias = Callable[[_Element], Iterable[Any]]

_COMPOUND = re.compile(r"([a-z][a-z0-9]*+)?((?:\.[A-Za-z_][\w-]*+)*+)", re.ASCII)
_CLASS_NAME = re.compile(r"[^ \t\r\n]+")
_READS_ATTRIBUTE = re.compile(r"(?:@|attribute::)\s*+[\w*:.-]++[\s)]*+(?:\[[^\[\]]*+\][\s)]*+)?\Z")
_READS_SCRIPT = re.compile(r"(?<![\w'\"-])script(?![\w'\"-])")


def finder(selector: str, *, css: bool, xml: bool, verbatim: bool = False) -> Finder:
    """Texts that it finds have their white space collapsed, unless `verbatim`."""
    if css and (walk := _walker(selector)):
        return walk
    try:
        query = (selectors.compile_css if css else selectors.compile_xpath)(selector, xml=xml)
    except selectors.BadSelector as error:
        raise RequestError(f"'{selector}' can't be used on {'XML' if xml else 'HTML'}", str(error)) from error
    tidy: Callable[[str], str] = collapse
    if _READS_ATTRIBUTE.search(query.xpath):
        tidy = _attribute
    elif verbatim or _READS_SCRIPT.search(query.xpath):
        tidy = str.strip

    def find(element: _Element) -> Iterator[Any]:
        try:
            matches = query(element)
        except selectors.BadSelector as error:
            raise RequestError(f"'{selector}' can't be used on this page", str(error)) from error
        for match in matches:
            if isinstance(match, _Element | bool):
                yield match
            elif isinstance(match, str):
                yield tidy(match)
            elif isinstance(match, float) and match - match == 0:  # neither NaN nor infinite
                yield MachineText(int(match) if match.is_integer() else match)

    return find


def _attribute(value: str) -> str:
    return MachineText(value.strip())


def _walker(css: str) -> Finder | None:
    """For tags and classes, such as `div.card h3 a`, a walk: it can stop at the first match, and keeps the GIL."""
    compounds = [_COMPOUND.fullmatch(part) for part in css.split(" ")]
    steps = [(one[1], one[2].split(".")[1:]) for one in compounds if one and one[0]]
    # With no tag to narrow the walk, XPath is quicker.
    if len(steps) < len(compounds) or not steps[-1][0]:
        return None
    (tag, classes), outer = steps[-1], steps[-2::-1]
    if not classes and not outer:
        return lambda scope: scope.iter(tag)
    first = classes[0] if classes else ""

    def walk(scope: _Element) -> Iterator[_Element]:
        for element in scope.iter(tag):
            if first and (first not in (element.get("class") or "") or not _has_classes(element, classes)):
                continue
            if not outer or _is_inside(element, outer, scope):
                yield element

    return walk


def _has_classes(element: _Element, classes: list[str]) -> bool:
    written = element.get("class") or ""
    return all(name == written or (name in written and name in _CLASS_NAME.findall(written)) for name in classes)


def _is_inside(element: _Element, steps: list[tuple[str, list[str]]], scope: _Element) -> bool:
    for tag, classes in steps:
        while True:
            if element is scope or (parent := element.getparent()) is None:
                return False
            element = parent
            if (not tag or element.tag == tag) and (not classes or _has_classes(element, classes)):
                break
    return True
