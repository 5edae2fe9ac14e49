"""What a selection starts from and gives: an element, a row, text, a JSON value or the whole page."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, Final

from lxml import etree
from lxml.etree import _Element

GROUP: Final = "rubberneck-group"
# lxml parses these characters but refuses to be given them.
_REFUSED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Whole:
    """The page itself. It is parsed only once a selection shows whether it wants a tree or JSON."""


WHOLE: Final = Whole()


class MachineText(str):
    """Text that was written for programs, such as an attribute, so the site's locale does not apply to it."""

    __slots__ = ()


class JsonText(MachineText):
    """A string from JSON."""

    __slots__ = ()


def from_json(value: Any) -> Any:
    return JsonText(value) if type(value) is str else value


def spread(matches: Iterable[Any]) -> Iterator[Any]:
    """The matches, with each array as its elements."""
    for match in matches:
        if isinstance(match, list):
            yield from (from_json(value) for value in match if value is not None)
        else:
            yield match


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def is_xml(element: _Element) -> bool:
    return not isinstance(element.getroottree().parser, etree.HTMLParser)


def settable(text: str) -> str:
    return _REFUSED.sub(" ", text)


def group(beside: _Element, members: Iterable[_Element], text: str = "", *, last_tail: bool = True) -> _Element:
    """A new element that holds `text` and copies of the members, each with the text that follows it."""
    holder = beside.makeelement(GROUP)
    holder.text = settable(text)
    holder.extend(deepcopy(member) for member in members)
    if not last_tail:
        holder[-1].tail = None
    return holder


def sibling_groups(heads: list[_Element]) -> Iterator[_Element]:
    """Each head with its siblings, up to the one that is or holds another head."""
    stops = set(heads)
    for head in heads:
        for ancestor in head.iterancestors():
            if ancestor in stops:
                break
            stops.add(ancestor)
    for head in heads:
        members = [head]
        for sibling in head.itersiblings():
            if sibling in stops:
                break
            members.append(sibling)
        yield group(head, members)


def attribute(element: _Element, name: str) -> str | None:
    """A group has the attributes of its first member."""
    if element.tag == GROUP and len(element):
        element = element[0]
    value = element.get(name)
    if value is None:
        return element.get(name.rpartition(":")[2] if is_xml(element) else name.lower())
    return value
