"""Tells a page's head and foot from rows. With a part on the left and one on the right, they look like a table."""

import re
from collections import Counter

from rubberneck.web.pdf import layout
from rubberneck.web.pdf.layout import Block
from rubberneck.web.pdf.tables import Table

_MOST_LINES = 3
_FAR = 4  # ems


def as_paragraphs(pages: list[list[Block]]) -> list[list[Block]]:
    """The pages, with paragraphs for each such table that other pages repeat, or that is a line far below the rest."""
    counts = Counter(mark for page in pages for block in _at_the_edges(page) for mark in _marks(block))
    found = []
    for page in pages:
        margins = [block for block in _at_the_edges(page) if any(counts[mark] > 1 for mark in _marks(block))]
        blocks: list[Block] = []
        for block in page:
            if isinstance(block, Table) and (block in margins or _is_lone_foot(block, page)):
                blocks += layout.paragraphs(block.lines)
            else:
                blocks.append(block)
        found.append(blocks)
    return found


def _at_the_edges(page: list[Block]) -> list[Table]:
    if len(page) < 2:
        return []
    tables = [block for block in (page[0], page[-1]) if isinstance(block, Table)]
    return [table for table in tables if not (table.is_grid or table.is_headed) and len(table.lines) <= _MOST_LINES]


def _marks(table: Table) -> set[tuple[int, tuple[str, ...]]]:
    """Its height and its texts, with the numbers left out of each text in turn, since one may count the pages."""
    texts = [phrase.text for line in table.lines for phrase in line.phrases]
    return {
        (round(table.lines[0].y), (*texts[:place], re.sub(r"\d+", "", text), *texts[place + 1 :]))
        for place, text in enumerate(texts)
    }


def _is_lone_foot(table: Table, page: list[Block]) -> bool:
    if table is not page[-1] or len(page) < 2 or table.is_evident or not isinstance(page[-2], Table):
        return False
    line = table.lines[0]
    return line.y - page[-2].lines[-1].y > _FAR * line.size
