"""The newest changes as an Atom feed (RFC 4287). All of its text is of the type `text`, so none is read as markup."""

import re
from collections import deque
from collections.abc import Iterable
from datetime import UTC, datetime
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from lxml.builder import ElementMaker
from lxml.etree import _Element, tostring

from declarative.watch import wording
from declarative.watch.store import Change

_ENTRIES = 200
_ATOM = "http://www.w3.org/2005/Atom"
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_atom = ElementMaker(namespace=_ATOM, nsmap={None: _ATOM})


def render(name: str, target: str, changes: Iterable[Change]) -> bytes:
    newest = deque(changes, _ENTRIES)
    feed = _atom.feed(
        _atom.id(uuid5(NAMESPACE_URL, ascii([name, target])).urn),
        _text("title", f"Changes at {name}"),
        _atom.updated(newest[-1]["at"] if newest else datetime.now(UTC).isoformat(timespec="seconds")),
        _atom.author(_text("name", name)),
        *map(_entry, reversed(newest)),
    )
    return tostring(feed, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _entry(change: Change) -> _Element:
    fields = (f"{name}: {wording.short(value, 1000)}" for name, value in change["item"].items() if value is not None)
    link = wording.link(change)
    return _atom.entry(
        _atom.id(f"urn:uuid:{change['id']}"),
        _text("title", wording.headline(change)),
        _atom.updated(change["at"]),
        *([_atom.link(href=quote(link, safe="%/:?#[]@!$&'()*+,;=", errors="replace"))] if link else []),
        _text("content", "\n".join(fields)),
    )


def _text(tag: str, text: str) -> _Element:
    return _atom(tag, _NOT_XML.sub("\ufffd", text))
