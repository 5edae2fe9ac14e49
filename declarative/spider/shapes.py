"""The tags that a list's items are made of, by which items that `each` has missed are told from an empty list.

Classes don't count, since they are what a site changes most often.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import islice
from operator import and_
from typing import Any, TypeAlias

from declarative.extract.select.tables import Row
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element

# How often each tag stands in each other, as in {"h2>a": 1}.
Shape: TypeAlias = dict[str, int]

_MOST_NESTINGS = 300
# A page that says that there is nothing new may well have one more element, or a link or two.
_ENOUGH_BARE_ITEMS = 2
_ENOUGH_LINKS = 3


def of_page(response: Response, items: Sequence[Any], as_read: Callable[[Any], Any]) -> tuple[Shape, Shape]:
    """What every item has, and what the page has outside them. The first is empty if they are no elements."""
    nodes = (item.element if isinstance(item, Row) else item for item in items)
    elements = [node for node in nodes if isinstance(node, Element)]
    inside: set[Element] = set()
    for item in elements:
        if item not in inside:
            inside.update(item.iter())
    outside = _count(element for element in response.html.iter() if element not in inside)
    shared = common(_count(islice(as_read(item).iter(), 1, None)) for item in elements)
    bare = _count(elements[:1] * _ENOUGH_BARE_ITEMS)
    return _commonest(shared or bare), _commonest(outside)


def common(shapes: Iterable[Shape]) -> Counter[str]:
    counts = [Counter(shape) for shape in shapes]
    return reduce(and_, counts) if counts else Counter()


def shows_items(outside: Shape, outside_before: Shape, item: Shape) -> bool:
    """Whether a page has gained all that makes an item, or else a new sort of link many times over."""
    gained = Counter(outside) - Counter(outside_before)
    new_links = (count for name, count in gained.items() if name.endswith(">a") and name not in outside_before)
    return (bool(item) and Counter(item) <= gained) or max(new_links, default=0) >= _ENOUGH_LINKS


def _count(elements: Iterable[Any]) -> Counter[str]:
    placed = ((element.getparent(), element) for element in elements)
    return Counter(f"{parent.tag}>{element.tag}" for parent, element in placed if parent is not None)


def _commonest(counts: Counter[str]) -> Shape:
    return dict(counts.most_common(_MOST_NESTINGS))
