"""The functions that selectors may call beyond XPath 1.0, where lxml or turbohtml lacks them.

turbohtml's own `re:` functions take another dialect than the `regex` key, without look-around.
"""

import re
from functools import partial
from typing import Any

import turbohtml
from parsel.xpathfuncs import set_xpathfunc
from turbohtml.etree import ElementView


def _element(context: Any) -> Any:
    node = context.context_node
    return ElementView(node) if isinstance(node, turbohtml.Element) else node


def _count_of_type(context: Any, *, preceding: bool) -> float:
    element = _element(context)
    return sum(1.0 for _ in element.itersiblings(element.tag, preceding=preceding))


def _has_class(context: Any, *names: str) -> bool:
    return hasattr(element := _element(context), "get") and set(names) <= set(element.get("class", "").split())


def _string(value: Any) -> str:
    if isinstance(value, list):
        value = value[0] if value else ""
    return value.text if isinstance(value, turbohtml.Node) else str(value)


def _pattern(pattern: Any, flags: Any) -> re.Pattern[str]:
    return re.compile(_string(pattern), re.IGNORECASE if "i" in _string(flags) else 0)


def _test(context: Any, text: Any, pattern: Any, flags: Any = "") -> bool:
    return _pattern(pattern, flags).search(_string(text)) is not None


def _replace(context: Any, text: Any, pattern: Any, flags: Any, replacement: Any) -> str:
    return _pattern(pattern, flags).sub(_string(replacement), _string(text), count=0 if "g" in _string(flags) else 1)


def _match(context: Any, text: Any, pattern: Any, flags: Any = "") -> list[turbohtml.Element]:
    """With `g`, each match; else the first one and its groups."""
    compiled, text = _pattern(pattern, flags), _string(text)
    if "g" in _string(flags):
        found = ["".join(match) for match in compiled.findall(text)]
    else:
        found = [match[0], *match.groups("")] if (match := compiled.search(text)) else []
    return [turbohtml.Element("match", children=[turbohtml.Text(one)]) for one in found]


_OF_TYPE = {
    "preceding-of-type": partial(_count_of_type, preceding=True),
    "following-of-type": partial(_count_of_type, preceding=False),
}
for _name, _function in _OF_TYPE.items():
    set_xpathfunc(_name, _function)  # for lxml, as parsel adds `has-class`

_ALL: Any = {**_OF_TYPE, "has-class": _has_class, "re-test": _test, "re-match": _match, "re-replace": _replace}


def for_turbohtml(xpath: str) -> Any:
    """Only those that it names, since an XPath with any extension takes over twice as long."""
    return {(None, name): function for name, function in _ALL.items() if name in xpath} or None
