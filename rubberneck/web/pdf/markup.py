"""A PDF's pages as one HTML page."""

import re
import time
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from typing import NamedTuple

from rubberneck.errors import RequestError
from rubberneck.web.deadline import OutOfTime, time_limit
from rubberneck.web.pdf import layout, margins, tables
from rubberneck.web.pdf.file import UNKNOWN, File
from rubberneck.web.pdf.layout import Block, Paragraph
from rubberneck.web.pdf.tables import Table
from rubberneck.web.pdf.text import Line, joined

SECONDS_A_PAGE = 10
MAX_SECONDS = 300
# So many lines of a page's own head and foot may stand between two parts of a table.
_MOST_LINES_BETWEEN = 8
_CONTINUED = re.compile(r"[-–—(,] ?cont(?:inued|['’]?d)?\W*$", re.IGNORECASE)
_LABEL = re.compile(r"[A-ZÀ-Þ][\w .'/-]{0,30}:(?:\s|$)")


class Page(NamedTuple):
    """`scans` are the numbers of the pages that have a picture and no text."""

    html: str
    scans: list[int]


def as_page(body: bytes, first: int = 1, last: int | None = None) -> Page:
    """Read the pages from `first` to `last`, which count from 1. Raises RequestError."""
    try:
        pages, scans = _read(body, first, last)
    except OutOfTime:
        reason = f"the PDF takes more than the limit of {SECONDS_A_PAGE} s for a page, or {MAX_SECONDS} s in all"
        raise RequestError(reason, id="pdf-too-large", hint="page_range") from None
    blocks = _with_tables_joined(margins.as_paragraphs(pages))
    main = max((block for block in blocks if isinstance(block, Table)), key=lambda table: table.size, default=None)
    parts = [_table(block, block is main) if isinstance(block, Table) else _paragraph(block) for block in blocks]
    return Page("<!doctype html>\n" + "\n".join(parts), scans)


def _read(body: bytes, first: int, last: int | None) -> tuple[list[list[Block]], list[int]]:
    end = time.thread_time() + MAX_SECONDS
    with time_limit(SECONDS_A_PAGE):
        file = File(body, first, last)
    pages = []
    scans = []
    known = unknown = 0
    for number, page in enumerate(file.pages, first):
        if time.thread_time() > end:
            raise OutOfTime
        with time_limit(SECONDS_A_PAGE):
            drawing = file.draw(page)
            pages.append(layout.blocks_of(drawing))
        unknown += sum(glyph.text == UNKNOWN for glyph in drawing.glyphs)
        known += sum(glyph.text != UNKNOWN for glyph in drawing.glyphs)
        if drawing.has_picture and not pages[-1]:
            scans.append(number)
    if not any(pages):
        raise RequestError(
            "the PDF has no text", "it may be a scan, which needs an OCR program first", id="pdf-without-text"
        )
    if unknown > known:
        detail = "its fonts do not say which letters they draw, so it needs an OCR program first"
        raise RequestError("the PDF has no text that can be read", detail, id="pdf-without-text")
    return pages, scans


def _with_tables_joined(pages: list[list[Block]]) -> list[Block]:
    """Make one table of one that runs over several pages, and paragraphs of what is no evident table."""
    blocks: list[Block] = []
    latest: Table | None = None
    lines_since = 0
    for page in pages:
        unfinished = latest
        latest = None
        is_announced = False
        for block in page:
            if not isinstance(block, Table):
                blocks.append(block)
                lines_since += len(block)
                is_announced = is_announced or _CONTINUED.search(block[-1].text) is not None
                continue
            # On its own page, a table goes on only with what comes right after it, as in the next column.
            before = unfinished if lines_since else latest or unfinished
            is_close = lines_since <= _MOST_LINES_BETWEEN
            if before and tables.extend(before, block, is_close=is_close, is_announced=is_announced):
                latest = before
            elif block.is_evident:
                blocks.append(block)
                latest = block
            else:
                blocks += layout.paragraphs(block.lines)
                lines_since += len(block.lines)
                continue
            unfinished = None
            is_announced = False
            lines_since = 0
    return blocks


def _table(table: Table, is_main: bool) -> str:
    def row(texts: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    # In a form, the first row has a label and its value, as every row has.
    is_form = table.header and any(text.endswith(":") for text in table.header)
    head = ""
    rows = table.all_rows
    if table.header and not is_form and (table.is_headed or len(table.header) > 2):
        head = f"<thead>{row(table.header, 'th')}</thead>"
        rows = table.rows
    elif table.header is None:
        # Without this, the first row would be taken for the header, and be lost as an item.
        head = f"<thead>{row([''] * len(rows[0]), 'th')}</thead>"
    body = "\n".join(row(texts, "td") for texts in rows)
    start = '<table class="main">' if is_main else "<table>"
    return f"{start}{head}<tbody>\n{body}\n</tbody></table>"


def _paragraph(lines: Paragraph) -> str:
    return f"<p>{'<br>'.join(joined(map(_line, run)) for run in _wrapped(lines))}</p>"


def _wrapped(lines: Paragraph) -> Iterator[list[Line]]:
    """The runs of lines that were broken only for want of room."""
    right = max(line.right for line in lines)
    run = [lines[0]]
    for above, line in pairwise(lines):
        word = line.words[0]
        is_full = above.right + 2 * line.size + word.right - word.left > right and len(above.words) > 4
        is_plain = len(above.phrases) == len(line.phrases) == 1 and not _LABEL.match(line.text)
        if not (is_plain and (is_full or line.text[0].islower())):
            yield run
            run = []
        run.append(line)
    yield run


def _line(line: Line) -> str:
    if len(line.phrases) == 1:
        return escape(line.text)
    return " ".join(f"<span>{escape(phrase.text)}</span>" for phrase in line.phrases)
