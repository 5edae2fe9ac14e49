"""Microdata, in the shape of JSON-LD."""

import re
from collections.abc import Iterator
from typing import Any

from declarative.extract.document import Document
from declarative.extract.select.text import text_of
from rubberneck.errors import RequestError
from rubberneck.web import urls
from rubberneck.web.tree import selectors
from rubberneck.web.tree.elements import Element, is_xml

_SCHEMA_ORG = re.compile(r"\Ahttps?://(?:www\.)?schema\.org/", re.IGNORECASE)
_URL_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_VALUE_ATTRIBUTES = {"data": "value", "meter": "value", "time": "datetime"}
_MAX_DEPTH = 50
_MAX_STEPS = 2_000_000  # `itemref` and repeated names can multiply what is read


def microdata(document: Document, scope: Element) -> list[dict[str, Any]]:
    """The items that are no property of another in this scope."""
    reader = _Reader(document)
    holders = selectors.compile_xpath("descendant-or-self::*[@itemscope]", xml=is_xml(scope))(scope)
    # One that has `itemprop` may still have no owner, so those are judged after the others are read.
    items = {holder: reader.item(holder, ()) for holder in holders if holder.get("itemprop") is None}
    for holder in holders:
        if holder not in reader.read:
            items[holder] = reader.item(holder, ())
    return [items[holder] for holder in holders if holder in items]


def add_property(item: dict[str, Any], name: str, value: Any) -> None:
    """Set a property of the item. One that is repeated becomes a list."""
    if name not in item:
        item[name] = value
    elif isinstance(item[name], list):
        item[name].append(value)
    else:
        item[name] = [item[name], value]


class _Reader:
    def __init__(self, document: Document) -> None:
        self.read: set[Element] = set()
        self._document = document
        self._steps = 0

    def item(self, holder: Element, within: tuple[Element, ...]) -> dict[str, Any]:
        self.read.add(holder)
        within += (holder,)
        item: dict[str, Any] = {}
        for name in holder.get("itemtype", "").split():
            add_property(item, "@type", _SCHEMA_ORG.sub("", name).rstrip("/"))
        if identity := holder.get("itemid"):
            item["@id"] = identity.strip()
        for element in self._properties(holder):
            for name in element.get("itemprop", "").split():
                if element.get("itemscope") is None:
                    add_property(item, name, self._value(element))
                elif element not in within and len(within) < _MAX_DEPTH:
                    add_property(item, name, self.item(element, within))
        return item

    def _properties(self, holder: Element) -> Iterator[Element]:
        waiting = [*holder.iterchildren("*"), *self._referred(holder)][::-1]
        seen = {holder}
        self._step()
        while waiting:
            self._step()
            element = waiting.pop()
            if element in seen:
                continue
            seen.add(element)
            if element.get("itemprop"):
                yield element
            if element.get("itemscope") is None:
                waiting.extend(element.iterchildren("*", reversed=True))

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise RequestError(f"the page's microdata spans more than {_MAX_STEPS:,} elements", id="too-complex")

    def _referred(self, holder: Element) -> list[Element]:
        if not (names := holder.get("itemref", "").split()):
            return []
        root = holder.getroottree().getroot()
        by_id: dict[str | None, Element] = self._document.memo.setdefault(("ids", root), {})
        if not by_id:
            for element in root.iter("*"):
                by_id.setdefault(element.get("id"), element)
        return [by_id[name] for name in names if name in by_id]

    def _value(self, element: Element) -> str:
        tag = str(element.tag)
        if (content := element.get("content")) is not None:
            return content.strip()
        if tag in _URL_ATTRIBUTES and (link := element.get(_URL_ATTRIBUTES[tag])) is not None:
            try:
                return self._document.absolute(link)
            except urls.BadUrl:
                return link
        value = element.get(_VALUE_ATTRIBUTES[tag]) if tag in _VALUE_ATTRIBUTES else None
        return str(text_of(element)) if value is None else value.strip()
