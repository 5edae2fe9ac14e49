"""CSS and XPath, checked and compiled once."""

import re
from functools import lru_cache, partial
from typing import Any

import cssselect
from cssselect.parser import Element, Function, Pseudo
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
_NESTING = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|(?i::not)?\(|\)|,\s*+""")
# XPath cannot ask for "siblings named as this one", so `.a:first-of-type` is left to a function.
_OWN_TYPE = "rubberneck-own-type"
_COUNT_OF_OWN_TYPE = re.compile(rf"count\((preceding|following)-sibling::{_OWN_TYPE}\)")


def _count_of_type(context: Any, *, preceding: bool) -> int:
    element = context.context_node
    return sum(1 for _ in element.itersiblings(element.tag, preceding=preceding))


_OF_TYPE: Any = {
    (None, "preceding-of-type"): partial(_count_of_type, preceding=True),
    (None, "following-of-type"): partial(_count_of_type, preceding=False),
}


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
            xpath,
            namespaces=_NAMESPACES if extended else None,
            extensions=_OF_TYPE if "-of-type(" in xpath else None,
            regexp=extended,
            smart_strings=False,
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
        xpath = (_XML if xml else _HTML).css_to_xpath(_one_per_not(css))
    except cssselect.SelectorError as error:
        raise BadSelector(_readable(str(error))) from error
    except RecursionError:
        raise BadSelector("the selector is too long or too deeply nested") from None
    return compile_xpath(_COUNT_OF_OWN_TYPE.sub(r"\1-of-type()", xpath), xml=xml)


def _one_per_not(css: str) -> str:
    """`:not(a, b)` as `:not(a):not(b)`, which cssselect can read."""
    opened: list[str] = []

    def rewrite(token: re.Match[str]) -> str:
        if token[0].endswith("(") and not token[0].startswith("\\"):
            opened.append(token[0].lower())
        elif token[0] == ")" and opened:
            opened.pop()
        elif token[0][0] == "," and opened[-1:] == [":not("]:
            return "):not("
        return token[0]

    return _NESTING.sub(rewrite, css)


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


def _is_nameless(selector: Any) -> bool:
    while not isinstance(selector, Element):
        selector = selector.selector
    return selector.element is None


class _OfAnyType(cssselect.GenericTranslator):
    """cssselect takes `:nth-of-type()` and its kin only after an element's name."""

    def xpath_function(self, function: Function) -> XPathExpr:
        if function.name.endswith("-of-type") and _is_nameless(function):
            return self._of_own_type(
                function.selector, Function(Element(None, _OWN_TYPE), function.name, function.arguments)
            )
        return super().xpath_function(function)

    def xpath_pseudo(self, pseudo: Pseudo) -> XPathExpr:
        if pseudo.ident.endswith("-of-type") and _is_nameless(pseudo):
            return self._of_own_type(pseudo.selector, Pseudo(Element(None, _OWN_TYPE), pseudo.ident))
        return super().xpath_pseudo(pseudo)

    def _of_own_type(self, selector: Any, test: Function | Pseudo) -> XPathExpr:
        return self.xpath(selector).add_condition(self.xpath(test).condition or "true()")


class _HtmlTranslator(_QuickClasses, _OfAnyType, HTMLTranslator):
    pass


class _XmlTranslator(_QuickClasses, _OfAnyType, GenericTranslator):
    pass


_HTML = _HtmlTranslator()
_XML = _XmlTranslator()
