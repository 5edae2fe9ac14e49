"""CSS to XPath, by parsel's translator, with the few selectors that browsers take and it does not."""

import re
from typing import Any, Literal, TypeAlias

import cssselect
from cssselect.parser import Attrib, CombinedSelector, Element, Function, Pseudo, Selector
from cssselect.xpath import XPathExpr
from parsel.csstranslator import GenericTranslator, HTMLTranslator

# In XML, `a:b` is a prefixed name unless `b` is one of these. `atom:link` is no pseudo-class there.
_STRUCTURAL = r"(?:(?:first|last|only)-(?:child|of-type)|root|empty|scope)(?![\w-])|[\w-]++\("
_PREFIX = re.compile(
    rf""""[^"]*+"|'[^']*+'|((?<![\w.#:\\-])(?:[\w-]++|\*)(?:\\:|\|(?!=)|(?<!\*):(?!:|{_STRUCTURAL})))"""
)
_NESTING = re.compile(r"""\\.|"(?>(?:\\.|[^"\\]++)*)"|'(?>(?:\\.|[^'\\]++)*)'|(?i::not)?\(|\)|,\s*+""")
# XPath cannot ask for "siblings named as this one", so `.a:first-of-type` is left to a function.
_OWN_TYPE = "rubberneck-own-type"
_ONLY_FIRSTS = "/rubberneck-only-firsts"
_COUNT_OF_OWN_TYPE = re.compile(rf"count\((preceding|following)-sibling::{_OWN_TYPE}\)")

# The attributes whose values HTML's standard has selectors match in any letter case.
_OF_ANY_CASE = (
    "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir "
    "direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref "
    "noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign valuetype "
    "vlink"
)

# Whether a selector's match may be the element that it starts from or one inside, only one inside, or only itself.
Reach: TypeAlias = Literal["both", "inside", "itself"]


def to_xpath(css: str, *, xml: bool, reach: Reach = "both") -> str:
    """The XPath, which is empty if nothing within this reach can match."""
    if xml:
        css = _PREFIX.sub(_as_namespace, css)
    translator = _XML if xml else _HTML
    paths = [
        translator.selector_to_xpath(selector, axis, translate_pseudo_elements=True)
        for selector in cssselect.parse(_as_cssselect_reads(css))
        if (axis := _first_axis(selector, reach))
    ]
    return _COUNT_OF_OWN_TYPE.sub(r"\1-of-type()", " | ".join(paths))


def _first_axis(selector: Selector, reach: Reach) -> str:
    tree = selector.parsed_tree
    # `a b` never ends at the start. `:scope` and a bare `::text` are meant to.
    is_bare = isinstance(tree, Element) and tree.element is None and selector.pseudo_element is not None
    if reach == "both" or isinstance(tree, CombinedSelector) or is_bare or ":scope" in tree.canonical():
        return "" if reach == "itself" else "descendant-or-self::"
    return "descendant::" if reach == "inside" else "self::"


def _as_namespace(match: re.Match[str]) -> str:
    if not (prefix := match[1]):
        return match[0]
    is_attribute = match.string.endswith("::attr(", 0, match.start())
    return "" if is_attribute or prefix.startswith("*") else prefix.rstrip("\\:|") + "|"


def _as_cssselect_reads(css: str) -> str:
    """Rewrite `:not(a, b)` as `:not(a):not(b)`, and `+ a` as `:scope + a`."""
    opened: list[str] = []

    def rewrite(token: re.Match[str]) -> str:
        if token[0].endswith("(") and not token[0].startswith("\\"):
            opened.append(token[0].lower())
        elif token[0] == ")" and opened:
            opened.pop()
        elif token[0][0] == "," and opened[-1:] == [":not("]:
            return "):not("
        elif token[0][0] == "," and not opened:
            return token[0] + _scope_before(css[token.end() :])
        return token[0]

    return _scope_before(css.lstrip()) + _NESTING.sub(rewrite, css)


def _scope_before(rest: str) -> str:
    return ":scope " if rest.startswith((">", "+", "~")) else ""


def readable(message: str) -> str:
    """cssselect's message, without the names of its tokens."""
    message = re.sub(r"<EOF at \d+>", "the end", message)
    message = re.sub(r"<\w+ ('.*?'|\".*?\") at (\d+)>", _token_and_place, message)
    return message[:1].lower() + message[1:]


def _token_and_place(token: re.Match[str]) -> str:
    return f"{token[1]} at character {int(token[2]) + 1}"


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


class _QuickToTheNext(cssselect.GenericTranslator):
    def xpath_direct_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        """Look only at the next sibling, where cssselect looks at every later one."""
        return left.join("/following-sibling::*[1]/self::", right)


class _HtmlTranslator(_OfAnyType, _QuickToTheNext, HTMLTranslator):
    def xpath_attrib(self, selector: Attrib) -> XPathExpr:
        if selector.flag is None and selector.attrib.lower() in _OF_ANY_CASE.split():
            selector.flag = "i"
        return super().xpath_attrib(selector)


class _XmlTranslator(_OfAnyType, _QuickToTheNext, GenericTranslator):
    """For `a ~ b`, lxml would merge the later siblings of every `a`. Those of each parent's first are all of them."""

    def xpath_indirect_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return left.join(f"{_ONLY_FIRSTS}/following-sibling::", right)

    def selector_to_xpath(self, *arguments: Any, **options: Any) -> str:
        parts = super().selector_to_xpath(*arguments, **options).split(_ONLY_FIRSTS)
        return "first-siblings(" * (len(parts) - 1) + ")".join(parts)


_HTML = _HtmlTranslator()
_XML = _XmlTranslator()
