"""What a selection starts from and gives: an element, a row, text, a JSON value or the whole page."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Final

from rubberneck.web.tree.elements import GROUP, Element, group, is_xml


class Whole:
    """The page itself. It is parsed only once a selection shows whether it wants a tree or JSON."""


WHOLE: Final = Whole()


class MachineText(str):
    """Text that was written for programs, such as an attribute, so the site's locale does not apply to it."""

    __slots__ = ()


class JsonText(MachineText):
    """A string from JSON."""

    __slots__ = ()


class Link(MachineText):
    """An address as it is written in XML, where its `owner` may be under an `xml:base`."""

    owner: Element


def link_in(owner: Element, text: str) -> str:
    if not is_xml(owner):
        return text
    link = Link(text)
    link.owner = owner
    return link


def from_json(value: Any) -> Any:
    return JsonText(value) if type(value) is str else value


def spread(matches: Iterable[Any]) -> Iterator[Any]:
    """The matches, with each array as its elements."""
    for match in matches:
        if isinstance(match, list):
            yield from (from_json(value) for value in match if value is not None)
        else:
            yield match


def as_list(value: Any) -> list[Any]:
    """A list as it is, None as an empty one, and any other value as a list of one."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def with_ancestors(elements: Iterable[Any], up_to: Iterable[Any] = ()) -> set[Any]:
    found = set(up_to)
    for element in elements:
        for outer in chain([element], element.iterancestors()):
            if outer in found:
                break
            found.add(outer)
    return found


def sibling_groups(heads: list[Element]) -> Iterator[Element]:
    """Each head with its siblings, up to the one that is or holds another head."""
    stops = with_ancestors(heads)
    for head in heads:
        members = [head]
        for sibling in head.itersiblings():
            if sibling in stops:
                break
            members.append(sibling)
        yield group(head, members)


def attribute(element: Element, name: str) -> str | None:
    """An attribute's value. A group has the attributes of its first member."""
    if element.tag == GROUP and len(element):
        element = element[0]
    value = element.get(name)
    if value is None:
        return element.get(name.rpartition(":")[2] if is_xml(element) else name.lower())
    return value
