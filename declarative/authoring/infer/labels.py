"""Ways to a value by the words before it: a label, a column's header, or a heading."""

import re
from collections.abc import Iterator
from itertools import islice

from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.region import XPATH_SPACE, Region, Text
from declarative.authoring.infer.similarity import is_header_row
from declarative.authoring.infer.steps import steps, tag_of
from declarative.definition.model import Selection
from declarative.extract.select.text import collapse
from rubberneck.web.tree.elements import Element

Way = tuple[Selection, float]

_LOOK_BACK = 4
_MAX_LENGTH = 40
_LABEL_TAGS = ("th", "dt", "label")
_EMPHASIS = ("b", "strong", "h2", "h3", "h4", "h5", "h6")
OWN_LABEL = re.compile(r"([^\W\d][^:：]{1,30})[:：]")
_UNIT = re.compile(r"\d\s?([^\W\d]{2,12})\b")


def _first_text(region: Region, location: Location) -> int:
    """The index in the region's `texts` at which the value begins."""
    return region.starts[location.element] if location.text is None else location.text


def own_text(region: Region, location: Location) -> str:
    """All the text that the value is, or is cut from."""
    return region.text(location.element) if location.text is None else region.texts[location.text].text


def texts_before(region: Region, location: Location) -> list[Text]:
    """The nearest few that have a letter, the nearest first."""
    start = _first_text(region, location)
    near = region.texts[max(start - 3 * _LOOK_BACK, 0) : start]
    return [text for text in reversed(near) if re.search(r"[^\W\d]", text.text)][:_LOOK_BACK]


def label_cost(region: Region, text: Text) -> float:
    """How far this text is from looking like a label, which is the same on every page."""
    around = [one for one in islice(region.ancestry(text.holder), 3) if len(region.span(one)) < 4]
    holders = [text.holder, *(one for one in around if region.text(one).rstrip(": ") == text.text)]
    named = " ".join(one.get("class", "") for one in holders).lower()
    if text.text.endswith((":", "：")) or any(one.tag in _LABEL_TAGS for one in holders) or "label" in named:
        return 0.0
    cost = 0.8 if any(one.tag in (*_EMPHASIS, "td") for one in holders) else 1.6
    return cost + (1.5 if re.search(r"\d", text.text) else 0) + (1 if text.holder.tag in ("a", "h1", "title") else 0)


def label_candidates(region: Region, location: Location) -> Iterator[Way]:
    yield from _by_column(region, location)
    yield from _by_own_words(region, location)
    for distance, text in enumerate(texts_before(region, location)):
        if len(text.text) > _MAX_LENGTH or text.holder.tag in ("title", "option"):
            continue
        # Within an item, words that do not look like a label are more likely another of its values.
        cost = label_cost(region, text) * (1 if region.node is None else 3) + (0.7 + 0.3 * distance if distance else 0)
        for label in dict.fromkeys([text.text, region.text(text.holder)]):
            if len(label) <= _MAX_LENGTH and "${" not in label:
                # A separator before a label is not there when that label comes first.
                extra = 0.7 if label[0].isalnum() else 3.2
                yield from _inside(region, location, Selection(label=label.rstrip(":： ")), extra + cost)
        yield from _following(region, location, text, 2.0 + cost)


def xpath_string(text: str) -> str | None:
    return f'"{text}"' if '"' not in text else f"'{text}'" if "'" not in text else None


def _inside(region: Region, location: Location, outer: Selection, cost: float) -> Iterator[Way]:
    """The value within what a label or a column gives."""
    element = location.element

    def within(*css: str, xpath: str = "") -> Selection:
        return Selection(label=outer.label, column=outer.column, css=css, xpath=(xpath,) if xpath else ())

    # Where one page has a link, another may have several, or plain text.
    link = next((one for one in list(region.ancestry(element))[:2] if one.tag == "a"), None)
    if link is not None and outer.label and location.text is None and not location.reading.attr:
        cost += 0.7  # and with several, the label may be in the plural
        yield within("a", "*"), cost - 0.05
    yield outer, cost
    if location.text is None:
        yield from ((within(step.css), cost + 0.2 + step.cost * 0.2) for step in steps(element)[:2])
        yield within(tag_of(element)), cost + 0.6
    yield within(xpath=".//text()"), cost + 0.7
    if location.text is not None:
        yield from ((within(xpath=f"(.//text()[normalize-space()])[{n}]"), cost + 1 + n * 0.3) for n in (2, 3, 4))


def header_over(region: Region, element: Element) -> Element | None:
    """The cell in the table's first row that is above the element."""
    cell = next((one for one in region.ancestry(element) if one.tag in ("td", "th")), None)
    table = None if cell is None else next(cell.iterancestors("table"), None)
    if cell is None or table is None or (region.node is not None and region.root.tag != "tr"):
        return None
    # A whole row at once, since a table may have hundreds of columns.
    known: dict[Element, Element | None] = region.memo.setdefault(header_over, {})
    if cell not in known:
        row, first = next(cell.iterancestors()), next(table.iter("tr"), cell)
        headers = [] if row is first else _by_place(first)
        for place, one in enumerate(_by_place(row)):
            known.setdefault(one, headers[place] if place < len(headers) else None)
    return known.get(cell)


def _by_place(row: Element) -> list[Element]:
    """The cell that covers each of the row's columns."""
    return [cell for cell in row.iterchildren("td", "th") for _ in range(_width(cell))]


def _by_column(region: Region, location: Location) -> Iterator[Way]:
    if (header := header_over(region, location.element)) is not None:
        name = region.text(header)
        if 0 < len(name) <= _MAX_LENGTH and "${" not in name:
            cost = 0.8 if is_header_row(next(header.iterancestors())) else 2.6
            yield from _inside(region, location, Selection(column=name), cost + (0.3 if region.node is None else 0))


def _width(cell: Element) -> int:
    span = cell.get("colspan", "")
    return max(1, min(int(span), 100)) if span.isdecimal() and len(span) < 9 else 1


def _by_own_words(region: Region, location: Location) -> Iterator[Way]:
    """For a text such as `Weight: 205` or `205 lbs`, which says what it is."""
    if location.reading.attr or location.element.tag in ("meta", "input"):
        return
    text = own_text(region, location)
    target = f"{_start(region)}{tag_of(location.element)}"
    if label := OWN_LABEL.match(text):
        words, cost = label[0], 1.6
        if "${" not in words:
            yield Selection(label=label[1].strip()), 0.8
    elif unit := _UNIT.search(text):
        words, cost = unit[1], 3.0
    else:
        return
    if quoted := xpath_string(words):
        test = f"[contains(., {quoted})]"
        yield Selection(xpath=(f"{target}[text(){test}]" if location.text is None else f"{target}/text(){test}",)), cost


def _following(region: Region, location: Location, label: Text, cost: float) -> Iterator[Way]:
    # From an item, `following` would reach into the next one when this one lacks the value.
    axis = "following" if region.node is None else "following-sibling"
    for anchor, extra in _anchors(region, label):
        if location.text is None:
            for number in (1, 2, 3):
                xpath = f"{anchor}/{axis}::{tag_of(location.element)}[{number}]"
                yield Selection(xpath=(xpath,)), cost + extra + (number - 1) * 0.8
        if not location.reading.attr:
            for number in (1, 2, 3, 4):
                xpath = f"{anchor}/{axis}::text()[normalize-space()][{number}]"
                yield Selection(xpath=(xpath,)), cost + extra + 0.1 + (number - 1) * 0.6


def _anchors(region: Region, label: Text) -> Iterator[tuple[str, float]]:
    """XPaths for the label: as it is, and by a stem that `Author:` and `Authors:` share."""
    is_whole = region.text(label.holder) == label.text
    node = f"{_start(region)}{tag_of(label.holder)}{'' if is_whole else '/text()'}"
    is_plain = re.sub(f"[{XPATH_SPACE}]+", " ", label.raw).strip(" ") == label.text
    if is_plain and (quoted := xpath_string(label.text)):
        yield f"{node}[normalize-space()={quoted}]", 0.0 if label.text[0].isalnum() else 1.0
    # XPath does not take a no-break space for a space.
    piece = collapse(max(label.raw.split("\xa0"), key=len))
    if len(stem := re.sub(r"\A\W+|(?:\(s\)|s)?\W*\Z", "", piece)) > 2 and (quoted := xpath_string(stem)):
        test = "starts-with(normalize-space()" if is_plain and piece.startswith(stem) else "contains(."
        yield f"{node}[{test}, {quoted})]", 0.3


def _start(region: Region) -> str:
    return "//" if region.node is None else ".//"
