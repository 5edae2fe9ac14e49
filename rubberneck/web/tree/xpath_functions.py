"""The functions that selectors may call beyond XPath 1.0, where lxml or turbohtml lacks them.

turbohtml's own `re:` functions take another dialect than the `regex` key, and lxml's have no time limit.
"""

import re
from functools import partial
from typing import Any

import turbohtml
from lxml import etree
from lxml.builder import E
from parsel.xpathfuncs import set_xpathfunc
from turbohtml.etree import ElementView

from rubberneck.web import regexes
from rubberneck.web.tree import xml


def _element(context: Any) -> Any:
    node = context.context_node
    return ElementView(node) if isinstance(node, turbohtml.Element) else node


def _count_of_type(context: Any, *, preceding: bool) -> float:
    element = _element(context)
    return sum(1.0 for _ in element.itersiblings(element.tag, preceding=preceding))


def _first_siblings(context: Any, elements: list[Any]) -> list[Any]:
    """The first of these elements under each parent. Only lxml needs it."""
    return list({element.getparent(): element for element in reversed(elements)}.values())


def _has_prefix(context: Any, prefix: str, start: list[Any]) -> bool:
    return xml.has_prefix(context.context_node, prefix, start[0], context.eval_context)


def _has_class(context: Any, *names: str) -> bool:
    element = _element(context)
    return hasattr(element, "get") and set(names) <= set(element.get("class", "").split())


def _string(value: Any) -> str:
    if isinstance(value, list):
        value = value[0] if value else ""
    if etree.iselement(value):
        return "".join(value.itertext())
    return value.text if isinstance(value, turbohtml.Node) else str(value)


def _pattern(pattern: Any, flags: Any) -> re.Pattern[str]:
    return re.compile(_string(pattern), re.IGNORECASE if "i" in _string(flags) else 0)


def _test(context: Any, text: Any, pattern: Any, flags: Any = "") -> bool:
    return regexes.search(_pattern(pattern, flags), _string(text)) is not None


def _replace(context: Any, text: Any, pattern: Any, flags: Any, replacement: Any) -> str:
    count = 0 if "g" in _string(flags) else 1
    return regexes.sub(_pattern(pattern, flags), _string(replacement), _string(text), count)


def _match(context: Any, text: Any, pattern: Any, flags: Any = "") -> list[Any]:
    """With `g`, each match; else the first one and its groups."""
    compiled = _pattern(pattern, flags)
    text = _string(text)
    if "g" in _string(flags):
        matches = regexes.matches(compiled, text, until=lambda match: False)
        found = ["".join(match.groups("") or match[0]) for match in matches]
    elif first := regexes.search(compiled, text):
        found = [first[0], *first.groups("")]
    else:
        found = []
    if etree.iselement(context.context_node):
        return [E.match(part) for part in found]
    return [turbohtml.Element("match", children=[turbohtml.Text(part)]) for part in found]


_OF_TYPE: Any = {
    "preceding-of-type": partial(_count_of_type, preceding=True),
    "following-of-type": partial(_count_of_type, preceding=False),
}
for _name, _function in (*_OF_TYPE.items(), ("first-siblings", _first_siblings)):
    set_xpathfunc(_name, _function)  # for lxml, as parsel adds `has-class`

_REGEXES: Any = {"re-test": _test, "re-match": _match, "re-replace": _replace}
_ALL: Any = {**_OF_TYPE, "has-class": _has_class, **_REGEXES}
FOR_LXML: Any = {(None, name): function for name, function in (*_REGEXES.items(), ("has-prefix", _has_prefix))}


def for_turbohtml(xpath: str) -> Any:
    """The extensions that an XPath names, and no others, since with any it takes over twice as long."""
    return {(None, name): function for name, function in _ALL.items() if name in xpath} or None
