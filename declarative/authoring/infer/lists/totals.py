"""How many items a site says that a list has, and a field that reads this."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from declarative.authoring.infer.lists.later_pages import contents
from declarative.authoring.infer.lists.next_link import PAGE_NUMBER, links_outside
from declarative.authoring.infer.lists.next_request import envelope
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.paths import named_paths
from declarative.authoring.infer.steps import words
from declarative.definition.model import Each, Field, Selection
from declarative.extract.select.text import names
from rubberneck.web.tree.elements import Element

_NUMBER = r"(\d[\d,.]*)"
_COUNTED = names("results rows items records entries matches hits products total")
_COUNT = re.compile(
    r"(?:(?P<before>[^\W\d]+:?) )?(?<![\d.,/:-])(?P<number>\d{1,3}(?:[,.]\d{3})+|\d{1,9})(?![\d+%/:]|[,.]\d)"
    r"(?= (?P<after>[^\W\d]+)|)"
)
_RANGE_BEFORE = re.compile(r"\d ?(?:[-–—]|to) ?[\d,.]+ (?:out )?$")
_RANGE_IN_SHORT = re.compile(rf"\d[-–]\d+ ?/ ?{_NUMBER}")
_PAGE_BEFORE = re.compile(r"\bpage \d+ $", re.IGNORECASE)
_ROUGHLY = names("about approximately around over than")
_TOTAL_KEYS = names("total count hits found matched")
_OTHER_KEYS = names("page pages per time ms limit")
_LONGEST_TEXT = 200
# A pager that shows this many numbers in a row may have more.
_WINDOW = 7


class _Claim(NamedTuple):
    """A number that may be the total. It `is_plain` if its words say so, and `is_sure` if they leave no doubt."""

    number: int
    fields: Iterator[Field]
    is_plain: bool
    is_sure: bool


def total_field(pages: Sequence[Outline], each: Each, *, is_whole: bool) -> Field | None:
    """Find the field that reads a count which fits a list's first pages. With `is_whole`, they are all of it."""
    rows = [contents(page, each) for page in pages]
    seen = len(set().union(*rows))
    fitting = []
    for claim in _claims(pages[0], each):
        if is_whole:
            fits = claim.number == seen and (claim.is_plain or len(pages) > 1)
        else:
            fits = claim.number > seen and _fits_the_pager(claim, pages, each, len(rows[0]))
        if fits:
            fitting.append(claim)
    if len({claim.number for claim in fitting}) > 1:
        fitting = [claim for claim in fitting if claim.is_sure]
    if len({claim.number for claim in fitting}) > 1:
        return None
    for claim in sorted(fitting, key=lambda claim: not claim.is_plain):
        for field in claim.fields:
            if all(page.read(field) == claim.number for page in pages):
                return field
    return None


def stated_total(page: Outline, each: Each) -> int | None:
    """Give the number of items that a page plainly says its list has."""
    return next((claim.number for claim in _claims(page, each) if claim.is_plain), None)


def _fits_the_pager(claim: _Claim, pages: Sequence[Outline], each: Each, size: int) -> bool:
    numbers = [_page_numbers(page, each) for page in pages]
    last = max(numbers[0], default=0)
    if claim.is_sure or not last:
        return claim.is_plain
    if claim.number > last * size:
        shows_only_some = max(numbers[-1], default=0) > last or len(numbers[0]) >= max(last - 1, _WINDOW)
        return claim.is_plain and shows_only_some
    return claim.number > (last - 1) * size


def _page_numbers(page: Outline, each: Each) -> set[int]:
    """Give the numbers in the pager, which is the row of links that has a 2."""
    if not page.is_markup:
        return set()
    rows: dict[Element | None, set[int]] = {}
    for link in links_outside(page, _elements(page, each)):
        if number := PAGE_NUMBER.fullmatch(page.text(link)):
            row = next((outer for outer in link.iterancestors() if len(page.span(outer)) > 1), None)
            rows.setdefault(row, set()).add(int(number[1]))
    return next((numbers for numbers in rows.values() if 2 in numbers), set())


def _elements(page: Outline, each: Each) -> set[Element]:
    return {item for item in page.select(each.selection) if isinstance(item, Element)}


def _claims(page: Outline, each: Each) -> Iterator[_Claim]:
    for name, text in page.response.headers.items():
        if "total" in name.lower() and "page" not in name.lower() and text.isdecimal():
            yield _claim_at(Selection(response_header=name), int(text))
    if page.is_markup:
        yield from _in_text(page, _elements(page, each))
        return
    for path, value in envelope(page).items():
        named = words(path.removesuffix(".value").rpartition(".")[2])
        if named & _TOTAL_KEYS and not named & _OTHER_KEYS and str(value).isdecimal():
            yield _claim_at(Selection(json=path), int(value))


def _claim_at(selection: Selection, number: int) -> _Claim:
    return _Claim(number, iter([Field(name="total", selection=selection, type="int")]), is_plain=True, is_sure=False)


def _in_text(page: Outline, items: set[Element]) -> Iterator[_Claim]:
    holders: dict[Element, None] = {}
    for text in page.texts:
        around = list(page.ancestry(text.holder))
        is_apart = items.isdisjoint(around) and not any(outer.tag in ("a", "select", "head") for outer in around)
        if is_apart and re.search(r"\d", text.text):
            # The number may be in bold, with its words around that.
            holders |= dict.fromkeys(around[:2] if text.text == page.text(text.holder) else around[:1])
    for holder in holders:
        if page.length(holder) < _LONGEST_TEXT:
            yield from _in_element(page, holder)


def _in_element(page: Outline, holder: Element) -> Iterator[_Claim]:
    text = page.text(holder)
    if in_short := _RANGE_IN_SHORT.search(text):
        number = int(re.sub(r"\D", "", in_short[1]))
        yield _Claim(number, _fields(page, holder, _RANGE_IN_SHORT.pattern), is_plain=True, is_sure=True)
    for found in _COUNT.finditer(text):
        before = found["before"] or ""
        after = found["after"] or ""
        lead = text[: found.start()]
        if before.lower() in _ROUGHLY or before.lower() == "page" or after.lower() == "pages":
            continue
        if before.lower() == "of" and not _PAGE_BEFORE.search(lead):
            pattern = rf"\b{before} {_NUMBER}"
            is_plain = True
        elif before.lower().rstrip(":") in _COUNTED and before.endswith(":"):
            pattern = f"{before} {_NUMBER}"
            is_plain = True
        elif after:
            pattern = f"{_NUMBER} {after}"
            # Words such as "in all our shops" say that it counts something else.
            is_plain = after.lower() in _COUNTED and not re.match(rf" {after} (?:in|across|on) ", text[found.end() :])
        else:
            continue
        number = int(re.sub(r"\D", "", found["number"]))
        is_sure = before.lower() == "of" and bool(_RANGE_BEFORE.search(lead))
        yield _Claim(number, _fields(page, holder, pattern), is_plain, is_sure)


def _fields(page: Outline, holder: Element, pattern: str) -> Iterator[Field]:
    for path in islice(named_paths(page, holder), 20):
        yield Field(name="total", selection=Selection(css=(path.css,), regex=re.compile(pattern)), type="int")
