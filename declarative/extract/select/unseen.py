"""The `template` and `noscript` elements that a selector must not look into."""

from collections.abc import Mapping, Set
from functools import cache
from typing import NamedTuple

from declarative.extract.document import Document
from rubberneck.web.tree import selectors
from rubberneck.web.tree.elements import Element, inherited, is_xml, named

_STEPS = {"template": "template[not(@shadowrootmode)]", "noscript": "noscript"}
# Most hold only a few levels. Then the test need not go all the way up, which unclosed tags make long.
_NEAR_ANCESTORS = "(.. | ../.. | ../../.. | ../../../..)/self::"
_BEYOND_THOSE = "*/*/*/*"


class Unseen(NamedTuple):
    """Which of the two tags count, the tag that each id belongs to, and whether any holds many levels."""

    tags: frozenset[str]
    ids: Mapping[str, str]
    is_deep: bool

    @property
    def test(self) -> str:
        """The XPath test that a node is in none of them. It is empty if there are none."""
        return _test(self.tags, self.is_deep)

    def without(self, tags: Set[str | None]) -> "Unseen":
        return self if self.tags.isdisjoint(tags) else self._replace(tags=self.tags - tags)

    def joined(self, other: "Unseen") -> "Unseen":
        return Unseen(self.tags | other.tags, {**self.ids, **other.ids}, self.is_deep or other.is_deep)


NOTHING = Unseen(frozenset(), {}, False)


def unseen_from(document: Document, element: Element) -> Unseen:
    """Those of the element's tree, but for the kinds that it is or is in."""
    if is_xml(element):
        return NOTHING
    known: dict[Element, Unseen] = document.memo.setdefault(Unseen, {})
    return known.get(element) or inherited(element, known, _from_parent)


def _from_parent(element: Element, above: Unseen | None) -> Unseen:
    unseen = above or _under(element)
    is_shown = element.tag == "template" and element.get("shadowrootmode") is not None
    return unseen.without({str(element.tag)}) if unseen.tags and not is_shown else unseen


def _under(root: Element) -> Unseen:
    if not (found := [element for tag in _STEPS for element in named(root, tag)]):
        return NOTHING
    ids = {element.get("id", ""): element.tag for element in found}
    is_deep = any(map(selectors.compile_xpath(_BEYOND_THOSE), found))
    return Unseen(frozenset(element.tag for element in found), ids, is_deep)


@cache
def _test(tags: frozenset[str], is_deep: bool) -> str:
    axis = "ancestor::" if is_deep else _NEAR_ANCESTORS
    return " and ".join(f"not({axis}{_STEPS[tag]})" for tag in sorted(tags))
