"""Notices when `next` leaves its list: it follows another link than the one with the words that led this far."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from declarative.definition.model import LinkRule, Selection
from declarative.extract.select.text import text_of
from declarative.spider.visit import Visit
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element

_LONGEST_WORDS = 80


def words_of_link(visit: Visit, rule: LinkRule, values: Mapping[str, Any], url: str) -> str:
    """The words of the link by which the rule came to this address, or none if it did not come by a link."""
    if rule.selection is None:
        return ""
    for match in visit.page.select(_without_attr(rule.selection), None, values):
        if isinstance(match, Element):
            for link in match.iter("a"):
                if _leads_to(visit, link) == url:
                    return _words(link)
    return ""


def other_link(visit: Visit, words: str, besides: str) -> str | None:
    """The address of a link with these words that leads neither to `besides` nor to this page. The last one counts."""
    passed_over = {urls.canonical(besides), urls.canonical(visit.response.url)}
    for link in reversed(visit.page.elements("a[href]")):
        url = _leads_to(visit, link) if _words(link) == words else None
        if url and urls.canonical(url) not in passed_over:
            return url
    return None


def _without_attr(selection: Selection) -> Selection:
    """The same object if it has none, since a page keeps each one that it has compiled."""
    return replace(selection, attr=None) if selection.attr else selection


def _leads_to(visit: Visit, link: Element) -> str | None:
    href = link.get("href")
    return visit.page.absolute(href.strip()) if href else None


def _words(link: Element) -> str:
    words = text_of(link) or link.get("aria-label") or link.get("title") or link.get("rel") or ""
    return words.casefold()[:_LONGEST_WORDS]
