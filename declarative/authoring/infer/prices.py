"""The prices in an item, and which of them are from before a sale."""

from itertools import islice, pairwise
from typing import NamedTuple

from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.authoring.infer.types import is_price
from declarative.definition.model import Field, Selection
from declarative.extract.select.visibility import is_hidden
from rubberneck.web.tree.elements import Element

FORMER = {"del", "strike", "was", "old", "former", "previous", "original", "crossed", "through", "strikethrough"}
_AS_PRICE = Field(name="", selection=Selection(), type="price")
_LEAST_ON_SALE = 0.25  # a smaller amount beside a price is a saving, an instalment or the postage
_MOST_LETTERS = 5


class Price(NamedTuple):
    """It `is_struck` if the markup says so. It `is_undercut` if a lower price stands right beside it."""

    location: Location
    amount: float
    is_struck: bool
    is_undercut: bool = False


def prices_in(region: Region) -> list[Price]:
    """In page order."""
    found: dict[Location, Price] = {}
    for index, text in enumerate(region.texts):
        if len(text.text) > 40 or not any(map(str.isdecimal, text.text)):
            continue
        # Its sign or its cents may be in an element of their own.
        around = [one for one in islice(region.ancestry(text.holder), 3) if len(region.span(one)) < 5]
        whole = [one for one in around if is_price(region.text(one)) and _is_complete(region, one)][:1]
        if whole or is_price(text.text):
            location = Location(whole[0]) if whole else Location(text.holder, index)
            if (amount := region.at(text_at(region, location)).read(_AS_PRICE)) is not None:
                found[location] = Price(location, amount, is_struck(region, text.holder))
    standing = [price for price in found.values() if not price.is_struck]
    for pair in pairwise(standing):
        low, high = sorted(pair, key=lambda price: price.amount)
        if high.amount * _LEAST_ON_SALE <= low.amount < high.amount and _are_a_pair(region, *pair):
            found[high.location] = high._replace(is_undercut=True)
    return list(found.values())


def text_at(region: Region, location: Location) -> str | Element:
    return location.element if location.text is None else region.texts[location.text].text


def is_struck(region: Region, element: Element) -> bool:
    for one in islice(region.ancestry(element), 3):
        if one is not region.root and len(region.span(one)) < 5:
            names = words(f"{one.tag!s} {one.get('class', '')} {one.get('style', '')}")
            if one.tag == "s" or names & FORMER or is_hidden(one):
                return True
    return False


def _is_complete(region: Region, element: Element) -> bool:
    following = element.getnext()
    return following is None or following.tag != "sup"


def _are_a_pair(region: Region, first: Price, second: Price) -> bool:
    """Whether they stand side by side, with no words to say that they are prices of different things."""
    spans = [
        region.span(one.element) if one.text is None else range(one.text, one.text + 1)
        for one in (first.location, second.location)
    ]
    line = " ".join(text.text for text in region.texts[spans[0].start : spans[1].stop])
    return sum(map(str.isalpha, line)) <= 2 * _MOST_LETTERS and "/" not in line
