"""CSS and XPath as functions from an element to its matches."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from lxml.etree import _Element

from declarative.extract.select.nodes import MachineText
from declarative.extract.select.text import collapse
from rubberneck.errors import RequestError
from rubberneck.web import selectors

Finder: TypeAlias = Callable[[_Element], Iterable[Any]]

_COMPOUND = re.compile(r"([a-z][a-z0-9]*+)((?:\.[A-Za-z_][\w-]*+)*+)", re.ASCII)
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
    """For tags with classes, such as `div.card h3 a`, a walk: it can stop at the first match, and keeps the GIL."""
    parts = css.split(" ")
    walk = None
    for place, part in reversed(list(enumerate(parts))):
        if not (compound := _COMPOUND.fullmatch(part)):
            return None
        tag, classes = compound[1], compound[2].split(".")[1:]
        step = _tagged(tag, classes, _Element.iterdescendants if place else _Element.iter)
        walk = step if walk is None else _inside(step, tag, walk)
    return walk


def _tagged(tag: str, classes: list[str], iterate: Callable[[_Element, str], Iterator[_Element]]) -> Finder:
    if not classes:
        return lambda scope: iterate(scope, tag)
    first, wanted = classes[0], set(classes)
    alone = first if len(wanted) == 1 else None

    def walk(scope: _Element) -> Iterator[_Element]:
        for element in iterate(scope, tag):
            written = element.get(b"class")  # lxml would encode a str on every call
            if written and first in written and (written == alone or wanted.issubset(_CLASS_NAME.findall(written))):
                yield element

    return walk


def _inside(outer: Finder, tag: str, inner: Finder) -> Finder:
    def walk(scope: _Element) -> Iterator[_Element]:
        covered: set[_Element] = set()
        for element in outer(scope):
            # One within another has nothing new to give.
            if element not in covered:
                yield from inner(element)
                covered = set(element.iterdescendants(tag))

    return walk
