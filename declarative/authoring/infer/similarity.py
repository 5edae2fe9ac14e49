"""How alike two values are, and what kind an element is."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice

from declarative.authoring.infer.steps import classes
from declarative.extract import text_of
from rubberneck.web.tree.elements import Element

_TOKEN = re.compile(r"(\d+(?:[.,]\d+)*)|([^\W\d]+(?:[\s'’.&-]+[^\W\d]+)*)|\S")


@lru_cache(maxsize=4096)
def value_similarity(one: str, other: str) -> float:
    """From 0 to 1, by their run of numbers, words and signs, and by their length."""
    shapes = SequenceMatcher(None, _shape(one), _shape(other), autojunk=False).ratio()
    lengths = (min(len(one), len(other)) + 4) / (max(len(one), len(other)) + 4)
    return 0.7 * shapes + 0.3 * min(1.0, lengths * 1.6)


def kind_of(element: Element) -> str:
    return ".".join([str(element.tag), *classes(element)[:1]])


@lru_cache(maxsize=16)
def is_header_row(element: Element) -> bool:
    """Whether it is a table's first row, and is marked as a header or has only words above rows with numbers."""
    table = next(element.iterancestors("table"), None) if element.tag == "tr" else None
    rows = [] if table is None else list(islice(table.iter("tr"), 4))
    if len(rows) < 2 or rows[0] is not element:
        return False

    def is_header_row(row: Element) -> bool:
        return all(one.tag == "th" or one.find(".//b") is not None or not text_of(one) for one in row.iterchildren("*"))

    if next(element.iterancestors("thead"), None) is not None:
        return True
    # The title of a group of rows may come right under the header.
    below = next((row for row in rows[1:] if len(row) > 1), rows[1])
    if is_header_row(element) and not is_header_row(below):
        return True
    has_digits = [bool(re.search(r"\d", text_of(row))) for row in rows]
    return len(rows) > 2 and not has_digits[0] and all(has_digits[1:])


def _shape(text: str) -> list[str]:
    return ["9" if token[1] else "a" if token[2] else token[0] for token in islice(_TOKEN.finditer(text), 30)]
