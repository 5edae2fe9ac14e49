"""CSS and XPath, checked and compiled once."""

import re
from functools import lru_cache
from typing import Any

from cssselect import SelectorError
from cssselect.xpath import XPathExpr
from lxml import etree
from lxml.etree import _Element
from parsel.csstranslator import GenericTranslator, HTMLTranslator

from rubberneck.web import xpaths

_NAMESPACES = {"re": "http://exslt.org/regular-expressions", "set": "http://exslt.org/sets"}
# In XML, `a:b` is a prefixed name unless `b` is one of these. `atom:link` is no pseudo-class there.
_STRUCTURAL = r"(?:(?:first|last|only)-(?:child|of-type)|root|empty|scope)(?![\w-])|[\w-]++\("
_PREFIX = re.compile(
    rf""""[^"]*+"|'[^']*+'|((?<![\w.#:\\-])(?:[\w-]++|\*)(?:\\:|\|(?!=)|(?<!\*):(?!:|{_STRUCTURAL})))"""
)


class BadSelector(ValueError):
    """The selector cannot be used; the message says why."""


class Query:
    """A compiled selector. Any thread may call it."""

    __slots__ = ("_evaluate", "xpath")

    def __init__(self, xpath: str) -> None:
        self.xpath = xpath
        # lxml sets extensions up on every call, so they are left out where they are not used.
        extended = "re:" in xpath or "set:" in xpath
        self._evaluate = etree.XPath(
            xpath, namespaces=_NAMESPACES if extended else None, regexp=extended, smart_strings=False
        )

    def __repr__(self) -> str:
        return f"<Query {self.xpath}>"

    def __call__(self, element: _Element) -> list[Any]:
        """The elements and texts that match; or the one text, number or truth that the XPath works out."""
        try:
            found = self._evaluate(element)
        except (etree.XPathError, re.error, ValueError, TypeError) as error:
            raise BadSelector(f"the XPath {self.xpath} cannot be worked out: {error}") from error
        return found if type(found) is list else [found]


def is_xpath(bare: str) -> bool:
    """Whether a selector that is not said to be CSS or XPath is XPath."""
    return bare.lstrip().startswith(("/", "./", "../", "(")) or bare.strip() in (".", "..")


@lru_cache(maxsize=4096)
def compile_css(css: str, *, xml: bool = False) -> Query:
    """A query for CSS, with `::text` and `::attr(name)`. It can match the element that it is called on."""
    if not css.strip():
        raise BadSelector("the selector is empty")
    if xml:
        css = _PREFIX.sub(lambda match: "" if match[1] else match[0], css)
    try:
        xpath = (_XML if xml else _HTML).css_to_xpath(css)
    except SelectorError as error:
        raise BadSelector(_readable(str(error))) from error
    except RecursionError:
        raise BadSelector("the selector is too long or too deeply nested") from None
    return compile_xpath(xpath, xml=xml)


@lru_cache(maxsize=4096)
def compile_xpath(xpath: str, *, xml: bool = False) -> Query:
    """A query for XPath 1.0, with EXSLT's `re:` and `set:` functions and `has-class`."""
    if not xpath.strip():
        raise BadSelector("the selector is empty")
    try:
        etree.XPath(xpath)
        query = Query(xpaths.fit(xpath, xml=xml))
    except etree.XPathSyntaxError as error:
        place = error.error_log[-1].column if len(error.error_log) else 0
        where = f"at {xpath[place : place + 20]!r}" if xpath[place:].strip() else "at its end"
        raise BadSelector(f"{str(error).lower()} {where}") from error
    except ValueError as error:
        raise BadSelector(str(error)) from error
    query(etree.Element("html"))  # finds a wrong type, such as count('a')
    return query


def _readable(message: str) -> str:
    """cssselect's message, without the names of its tokens."""
    message = re.sub(r"<EOF at \d+>", "the end", message)
    message = re.sub(r"<\w+ ('.*?'|\".*?\") at (\d+)>", lambda m: f"{m[1]} at character {int(m[2]) + 1}", message)
    return message[:1].lower() + message[1:]


class _QuickClasses:
    def xpath_attrib_includes(self, xpath: XPathExpr, name: str, value: str | None) -> XPathExpr:
        """The exact test builds three strings, so it runs only where a cheap one passes and leaves doubt."""
        if not value or re.search(r"[ \t\r\n\f]", value):
            return xpath.add_condition("0")
        word, spaced = GenericTranslator.xpath_literal(value), GenericTranslator.xpath_literal(f" {value} ")
        exact = f"{name} = {word} or contains(concat(' ', normalize-space({name}), ' '), {spaced})"
        present = f"{name} and " if xpath.element == "*" else ""
        return xpath.add_condition(f"{present}contains({name}, {word}) and ({exact})")


class _HtmlTranslator(_QuickClasses, HTMLTranslator):
    pass


class _XmlTranslator(_QuickClasses, GenericTranslator):
    pass


_HTML = _HtmlTranslator()
_XML = _XmlTranslator()
