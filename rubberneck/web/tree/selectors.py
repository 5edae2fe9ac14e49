"""CSS and XPath, checked and compiled once. They run on turbohtml for HTML, and on lxml for XML."""

import re
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

import cssselect
import turbohtml
from lxml import etree
from turbohtml.etree import ElementView

from rubberneck.web.tree import css, xpath_functions, xpaths
from rubberneck.web.tree.elements import COMMENT, Element
from rubberneck.web.tree.xml import has_prefixes

_NAMESPACES = {"set": "http://exslt.org/sets"}
_REGEX_CALL = re.compile(r"""("[^"]*+"|'[^']*+')|\bre:(?=\w++\()""")
_COMMENTS = (turbohtml.Comment, turbohtml.ProcessingInstruction)
_XPATH_ERRORS = (etree.XPathError, re.error, ValueError, TypeError)


class BadSelector(ValueError):
    """The selector cannot be used; the message says why."""


class Query(ABC):
    """A compiled selector. Any thread may call it."""

    xpath: str

    def __repr__(self) -> str:
        return f"<Query {self.xpath}>"

    def __call__(self, element: Any, **variables: Any) -> list[Any]:
        """The elements and texts that match; or the one text, number or truth that the XPath works out."""
        try:
            found = self._evaluate(element, variables)
        except _XPATH_ERRORS as error:
            raise BadSelector(f"the XPath {self.xpath} cannot be worked out: {error}") from error
        return found if type(found) is list else [found]

    @abstractmethod
    def _evaluate(self, element: Any, variables: dict[str, Any]) -> Any: ...


class _HtmlQuery(Query):
    def __init__(self, xpath: str) -> None:
        self.xpath = xpath
        indexed, self._starts = xpaths.by_index(xpath)
        self._plain = _for_turbohtml(xpath)
        self._indexed = _for_turbohtml(indexed)

    def _evaluate(self, element: Any, variables: dict[str, Any]) -> Any:
        node = element.node
        run = self._plain
        for name, variable in variables.items():
            variables[name] = variable.node
        if self._starts and type(node.parent) is turbohtml.Document:
            run = self._indexed
            for name, start in self._starts.items():
                variables[name] = node.parent.select(start)
        found = run(node, **variables)
        return list(map(_as_match, found)) if type(found) is list else found


class _XmlQuery(Query):
    """Names are told apart by their prefixes only where the selector or the document has any, since that is slow."""

    def __init__(self, xpath: str, by_prefix: str) -> None:
        self.xpath = xpath
        self._plain = _for_lxml(xpath)
        self._by_prefix = _for_lxml(by_prefix)
        self._names_prefixes = by_prefix.count("has-prefix(") > by_prefix.count("has-prefix(''")

    def _evaluate(self, element: Any, variables: dict[str, Any]) -> Any:
        if self._names_prefixes or has_prefixes(element):
            found = self._by_prefix(element, start=element, **variables)
            if self._names_prefixes or found not in ([], [""], ""):
                return found
        return self._plain(element, **variables)


def _for_turbohtml(xpath: str) -> turbohtml.XPath:
    xpath = _with_own_regexes(xpath)
    return turbohtml.XPath(xpath, extensions=xpath_functions.for_turbohtml(xpath))


def _for_lxml(xpath: str) -> etree.XPath:
    xpath = _with_own_regexes(xpath)
    return etree.XPath(xpath, namespaces=_NAMESPACES, extensions=xpath_functions.FOR_LXML, smart_strings=False)


def _with_own_regexes(xpath: str) -> str:
    return _REGEX_CALL.sub(lambda found: found[1] or "re-", xpath)


def _as_match(node: Any) -> Any:
    if type(node) is turbohtml.Element:
        return ElementView(node)
    if isinstance(node, _COMMENTS):
        return ElementView(turbohtml.Element(COMMENT, children=[turbohtml.Text(node.data)]))
    return node


def is_xpath(bare: str) -> bool:
    """Whether a selector that is not said to be CSS or XPath is XPath."""
    return bare.lstrip().startswith(("/", "./", "../", "(")) or bare.strip() in (".", "..")


@lru_cache(maxsize=4096)
def translate(selector: str, *, xml: bool = False, reach: css.Reach = "both") -> str:
    """The XPath for CSS, with `::text` and `::attr(name)`. It is empty if nothing within this reach can match."""
    if not selector.strip():
        raise BadSelector("the selector is empty")
    try:
        return css.to_xpath(selector, xml=xml, reach=reach)
    except cssselect.SelectorError as error:
        raise BadSelector(css.readable(str(error))) from error
    except RecursionError:
        raise BadSelector("the selector is too long or too deeply nested") from None


def compile_css(selector: str, *, xml: bool = False) -> Query:
    return compile_xpath(translate(selector, xml=xml), xml=xml)


@lru_cache(maxsize=4096)
def compile_xpath(xpath: str, *, xml: bool = False, rooted: bool = False, test: str = "") -> Query:
    """A query for XPath 1.0, with EXSLT's `re:` and `set:` functions and `has-class`.

    If `rooted`, absolute paths start from the tree of the variable `page`, wherever the query is called.
    A step that can lead into an element finds only the nodes that pass the XPath `test`.
    """
    if not xpath.strip():
        raise BadSelector("the selector is empty")
    try:
        etree.XPath(xpath)
        fitted = xpaths.fit(xpath, xml=xml, root="$page/.." if rooted else "", test=test)
        query = _XmlQuery(fitted, xpaths.fit(xpath, xml=True, by_prefix=True)) if xml else _HtmlQuery(fitted)
    except etree.XPathSyntaxError as error:
        place = error.error_log[-1].column if len(error.error_log) else 0
        where = f"at {xpath[place : place + 20]!r}" if xpath[place:].strip() else "at its end"
        raise BadSelector(f"{str(error).lower()} {where}") from error
    except ValueError as error:
        raise BadSelector(str(error)) from error
    sample: Element = etree.Element("html") if xml else _as_match(turbohtml.Element("html"))
    query(sample, page=sample)  # finds a wrong type, such as count('a')
    return query
