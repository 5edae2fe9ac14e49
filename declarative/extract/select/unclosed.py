"""Rows whose tags are never closed. Each holds all the later ones, whose values it must not take for its own."""

from collections.abc import Callable, Container, Iterator, Mapping
from copy import deepcopy
from itertools import chain
from typing import Any

import turbohtml
from turbohtml.etree import ElementView

from declarative.extract.select.nesting import ByElement, Markup, holders_of
from declarative.extract.select.nodes import with_ancestors
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element, inherited


class RowCloser:
    """Closes the rows of one response. What it learns of the page is kept, since each item may have such a list."""

    def __init__(self, response: Response, tree: Callable[[], Element], heads: Mapping[Element, Element]) -> None:
        self._response = response
        self._tree = tree
        self._heads = heads
        self.fragments: dict[Element, str] = {}  # the text of each tree that was parsed out of a value
        self._roots: dict[Element, Element] = {}
        self._markups: dict[Element, Markup] = {}
        self._copies: dict[tuple[object, Element], ByElement] = {}
        self._originals: ByElement = {}
        self._moved: set[turbohtml.Element] = set()
        self._faulty: set[object] = set()

    def closed(
        self, rows: list[Any], item: Any = None, rule: object = None, heads: Container[Element] = ()
    ) -> dict[Any, Any]:
        """Each row's twin in a copy of the page, where it ends as the next begins. Empty unless they nest by mistake.

        The twin of a row that only the parser made is an empty element. What one `rule` finds in each `item` shares
        a copy.
        """
        if len(rows) < 2 and rule not in self._faulty:
            return {}
        if not rows or any(type(row) is not ElementView for row in rows):
            return {}
        nodes = [row.node for row in rows]
        limit = item.node if type(item) is ElementView else None
        if not (holders := holders_of(nodes, limit)) and rule not in self._faulty:
            return {}
        root = inherited(rows[0], self._roots, lambda element, above: element if above is None else above)
        if root in self._heads:
            self._trace(root)
        markup = self._markup_of(root)
        if reopened := {node for node in nodes if markup.is_reopened(self._originals.get(node, node))}:
            nodes = [node for node in nodes if node not in reopened]
            holders = holders_of(nodes, limit)
        if holders and markup.nest_by_mistake(nodes, holders, in_item=limit is not None):
            twins = self._copy(root, rule or tuple(nodes))
            # Those of a list that is read again have been moved already.
            moving = {twins[row]: twins[holder] for row, holder in holders.items() if twins[row] not in self._moved}
            if moving:
                _unnest(moving, {twins[row.node] for row in rows if row in heads})
                self._moved.update(moving)
        elif reopened:
            twins = {node: node for node in nodes}
        else:
            return {}
        if rule is not None:
            self._faulty.add(rule)
        return {
            row: ElementView(turbohtml.Element(row.tag) if row.node in reopened else twins[row.node]) for row in rows
        }

    def side_by_side(self, heads: list[Element]) -> list[Element]:
        """The heads of groups of siblings, from a copy if one of those siblings is never closed and holds the next."""
        own = set(heads)
        stops = with_ancestors(heads)
        rows: list[Element] = []
        holder = None
        for head in heads:
            like = None
            rows.append(head)
            for sibling in head.itersiblings("*"):
                if sibling in own:
                    break
                if sibling in stops:
                    like = holder = sibling
                    break
                # The last one holds no head, and is known by its likeness.
                if holder is not None and likeness(sibling) == likeness(holder):
                    like = sibling
            if like is not None:
                rows.append(like)
        twins = {} if holder is None else self.closed(rows, heads=own)
        return [twins[head] for head in heads] if twins else heads

    def _trace(self, group: Any) -> None:
        """A group of siblings is made of copies."""
        head: Any = self._heads[group]
        for copy, member in zip(group, chain([head], head.itersiblings()), strict=False):
            for twin, node in zip(copy.node.iter_elements(), member.node.iter_elements(), strict=False):
                self._originals[twin] = self._originals.get(node, node)

    def _markup_of(self, root: Any) -> Markup:
        root = ElementView(self._originals.get(root.node, root.node))
        if root not in self.fragments:
            root = self._tree()
        if root not in self._markups:
            self._markups[root] = Markup(self.fragments.get(root) or self._response.text, root.node)
        return self._markups[root]

    def _copy(self, root: Any, key: object) -> ByElement:
        """Each element's twin."""
        if (key, root) not in self._copies:
            twins = dict(zip(root.node.iter_elements(), deepcopy(root.node).iter_elements(), strict=True))
            self._originals |= {twin: self._originals.get(node, node) for node, twin in twins.items()}
            self._copies[key, root] = twins
        return self._copies[key, root]


def likeness(element: Element) -> tuple[object, ...]:
    """What one template gives each of its elements."""
    return element.tag, element.get("class"), *element.keys()


def _unnest(holders: ByElement, heads: Container[turbohtml.Element]) -> None:
    """Move each row that is held, and what follows it in its holder, to after its outermost holder.

    What follows the very last row came after the list's end tag, which the parser took for that row's. But what
    follows one of the `heads` is its own.
    """
    inside: dict[turbohtml.Element, list[turbohtml.Element]] = {}
    for row, holder in holders.items():
        inside.setdefault(holder, []).append(row)
    outermost = [holder for holder in inside if holder not in holders]
    stops = {outer.node for outer in with_ancestors(map(ElementView, holders), map(ElementView, outermost))}
    moves = []
    for first in outermost:
        in_list: list[turbohtml.Node] = []
        left_over: list[turbohtml.Node] = []
        waiting = [(row, True) for row in reversed(inside[first])]
        while waiting:
            row, is_starting = waiting.pop()
            if is_starting:
                in_list += [*left_over, row]
                left_over = []
                waiting += [(row, False), *((inner, True) for inner in reversed(inside.get(row, ())))]
            else:
                (in_list if row in heads else left_over).extend(_following(row, holders[row], stops))
        moves.append((first, in_list, left_over))
    for first, in_list, left_over in moves:
        left_over += first.next_siblings
        # From the inside out, so that nothing is moved with all the later rows in it.
        for node in (*left_over, *reversed(in_list)):
            node.extract()
        wrapper = first.parent
        is_wrapped = isinstance(wrapper, turbohtml.Element) and wrapper.tag != "body" and wrapper.parent is not None
        (wrapper if wrapper and is_wrapped else first).insert_after(*left_over)
        first.insert_after(*in_list)


def _following(row: turbohtml.Node, holder: turbohtml.Node, stops: Container[object]) -> Iterator[turbohtml.Node]:
    """What comes after a row in its holder, up to the next row."""
    for outer in chain([row], row.ancestors):
        if outer == holder:
            return
        for sibling in outer.next_siblings:
            if sibling in stops:
                return
            yield sibling
