"""When an article was published, where its page has no structured data that says so."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from declarative.extract.select.article.surroundings import is_furniture, without_comments
from declarative.extract.select.lines import lines_of
from declarative.extract.select.nodes import MachineText
from declarative.extract.select.text import BLOCKS, text_of
from declarative.extract.values.shown import time_text
from rubberneck.web.tree.elements import Element, without

# Without their punctuation, and the surest first.
_META_NAMES = (
    *("articlepublishedtime", "datepublished", "citationpublicationdate", "dctermsissued", "dcdateissued"),
    *("citationdate", "citationonlinedate", "prismpublicationdate", "publishdate", "pubdate", "publicationdate"),
    *("parselypubdate", "sailthrudate", "dcdate", "dctermsdate", "dctermscreated", "date"),
)
_NAMES_A_DATE = re.compile(r"byline|dateline|publish|posted|(?<!up)date|timestamp|(?:post|entry|article)-meta", re.I)
_PUBLISHED = re.compile(r"\b(?:published|posted)\b", re.IGNORECASE)
_OTHER_EVENT = re.compile(r"\b(?:accepted|received|submitted|revised|reviewed|retrieved|accessed)\b", re.IGNORECASE)
_CHANGED = re.compile(r"\b(?:updated|modified|edited)\b", re.IGNORECASE)
_DAY_AND_YEAR = re.compile(r"(?<!\d)\d\d?(?!\d)\D{1,16}(?:19|20)\d\d(?!\d)|(?<!\d)(?:19|20)\d\d ?[-/.年년] ?\d")
_LONGEST_BYLINE = 160
_LINES_UNDER_TITLE = 4
_MOST_DATES = 20


def publication_dates(page: Any) -> list[str]:
    """Texts that may give the date, the likeliest first."""
    return list(_in_head(page)) or _in_text(without_comments(page))


def _in_head(page: Element) -> Iterator[str]:
    stated: dict[str, str] = {}
    for meta in page.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
        stated.setdefault(re.sub("[^a-z]", "", name.lower()), meta.get("content", "").strip())
    # A year alone names no day.
    return (MachineText(stated[name]) for name in _META_NAMES if len(stated.get(name, "")) > len("2026"))


def _in_text(page: Element) -> list[str]:
    around = [element for element in page.iterdescendants("*") if element.tag == "aside" or is_furniture(element)]
    page = without(page, around, BLOCKS)
    titles = list(page.iter("h1"))
    articles = [article for title in titles for article in title.iterancestors("article")]
    for scope in (*articles[:1], *islice(page.iter("main"), 1), page):
        lines = islice(_dated_lines(scope), _MOST_DATES)
        dated = [(text, line) for text, line in lines if not _OTHER_EVENT.search(line)]
        if dated:
            # The day of a change will do only where the page gives no other.
            return [text for text, line in sorted(dated, key=lambda found: bool(_CHANGED.search(found[1])))]
    return []


def _dated_lines(scope: Element) -> Iterator[tuple[str, str]]:
    """Each date, with the words that lead up to it."""
    for element in scope.iter("*"):
        if element.tag == "time" and (written := time_text(element)):
            yield written, _words_before(element)
        elif _NAMES_A_DATE.search(element.get("class", "")) and next(element.iter("time"), None) is None:
            yield from _dated(text_of(element))
    if (title := next(scope.iter("h1"), None)) is not None:
        lines = lines_of(scope)
        if text_of(title) in lines:  # which reads up to it
            for line in islice(lines, _LINES_UNDER_TITLE):
                if not line.endswith("."):
                    yield from _dated(line)


def _dated(line: str) -> Iterator[tuple[str, str]]:
    if len(line) <= _LONGEST_BYLINE:
        if published := _PUBLISHED.search(line):
            line = line[published.start() :]
        if day := _DAY_AND_YEAR.search(line):
            yield line, line[: day.end()]


def _words_before(time: Element) -> str:
    """What its line says between the date before it, if any, and its own end."""
    block = next((outer for outer in time.iterancestors() if outer.tag in BLOCKS), time)
    shown = text_of(time)
    before = text_of(block).partition(shown)[0] if shown else ""
    return re.split(r"\d", before[-_LONGEST_BYLINE:])[-1] + shown
