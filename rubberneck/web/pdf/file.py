"""What is drawn on each page of a PDF. pdfminer reads the file, and tells a device of ours what to draw."""

import io
import logging
import math
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, resolve1
from pdfminer.utils import Matrix, apply_matrix_pt, apply_matrix_rect

from rubberneck.errors import RequestError

MAX_PAGES = 500
MAX_UNPACKED = 64 * 2**20
UNKNOWN = "\ufffd"
# A filled shape that is no thicker than this is a rule.
_THIN = 2.5

# It warns of every harmless fault, and without a handler Python would print those.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


class Glyph(NamedTuple):
    """A character, at the start of its baseline. Its text runs so many quarter `turns` clockwise from upright."""

    text: str
    x: float
    y: float
    width: float
    size: float
    turns: int
    is_bold: bool


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(slots=True)
class Drawing:
    """One page. `strokes` are thin lines, and `fills` are areas with their colours, the last on top."""

    glyphs: list[Glyph] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)
    fills: list[tuple[Box, object]] = field(default_factory=list)
    has_picture: bool = False


def turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point as it is seen by someone for whom text with so many turns is upright."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[turns % 4]


class File:
    """An open PDF. `pages` are those from `first` to `last`."""

    def __init__(self, body: bytes, first: int, last: int | None) -> None:
        self._resources = PDFResourceManager()
        with _naming_faults():
            document = PDFDocument(_Parser(io.BytesIO(body)))
            stated = resolve1(resolve1(document.catalog.get("Pages", {})).get("Count"))
            if isinstance(stated, int):
                _check_length(min(stated, last or stated) - first + 1)
            end = min(last or first + MAX_PAGES, first + MAX_PAGES)
            self.pages = list(islice(PDFPage.create_pages(document), first - 1, end))
        _check_length(len(self.pages))
        if not self.pages and first > 1:
            raise RequestError(
                f"the PDF has no page {first}", f"it has {stated}", id="pdf-lacks-page", hint="page_range"
            )

    def draw(self, page: PDFPage) -> Drawing:
        """Draw a page, turned so that most of its text is upright."""
        device = _Device(self._resources)
        with _naming_faults():
            PDFPageInterpreter(self._resources, device).process_page(page)
        return _upright(device.drawing)


def _check_length(pages: int) -> None:
    if pages > MAX_PAGES:
        raise RequestError(
            f"the PDF has more than the limit of {MAX_PAGES} pages", id="pdf-too-large", hint="page_range"
        )


@contextmanager
def _naming_faults() -> Iterator[None]:
    try:
        yield
    except RequestError:
        raise
    except PDFEncryptionError as error:
        raise RequestError("the PDF needs a password to open", id="pdf-locked") from error
    except Exception as error:
        # pdfminer lets through whatever a damaged file leads to.
        raise RequestError("the page is not a PDF, or is a damaged one", str(error)[:200], id="bad-pdf") from error


class _Stream(PDFStream):
    """A stream that refuses to be unpacked into far more than any page needs."""

    def decode(self) -> None:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        with suppress(zlib.error):
            for name, _ in self.get_filters():
                if name not in LITERALS_FLATE_DECODE:
                    break
                data = zlib.decompressobj().decompress(data, MAX_UNPACKED + 1)
                if len(data) > MAX_UNPACKED:
                    reason = f"a part of the PDF unpacks to more than the limit of {MAX_UNPACKED >> 20} MB"
                    raise RequestError(reason, id="pdf-too-large")
        super().decode()


class _Parser(PDFParser):
    def push(self, *objs: Any) -> None:
        for place, value in objs:
            is_stream = type(value) is PDFStream
            super().push((place, _Stream(value.attrs, value.rawdata, value.decipher) if is_stream else value))


class _Device(PDFTextDevice):
    """Keeps what is drawn, with `y` growing downwards."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.drawing = Drawing()
        self._paper = Box(0, 0, 0, 0)

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        left, low, right, high = apply_matrix_rect(ctm, page.mediabox)
        self._paper = Box(left - 10, -high - 10, right + 10, -low + 10)

    def render_image(self, name: str, stream: PDFStream) -> None:
        self.drawing.has_picture = True

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *rest: Any
    ) -> float:
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = UNKNOWN
        if "\ufb00" <= text <= "\ufb06":
            text = unicodedata.normalize("NFKC", text)  # a ligature
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, e, f = matrix
        x = e + c * rise
        y = -(f + d * rise)
        size = abs(fontsize) * math.hypot(c, d)
        quarters = (math.atan2(-b, a) / math.pi + (fontsize * scaling < 0)) * 2
        # Slanting text is a watermark, and would fall into the lines that it crosses.
        if size and abs(quarters - round(quarters)) < 0.15 and self._paper.holds(x, y):
            width = abs(advance) * math.hypot(a, b)
            is_bold = "bold" in str(font.fontname).lower()
            self.drawing.glyphs.append(Glyph(text, x, y, width, size, round(quarters) % 4, is_bold))
        return advance

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]
    ) -> None:
        for points in self._shapes(path):
            if stroke:
                sides = (_around(side) for side in pairwise(points))
                self.drawing.strokes += [side for side in sides if _thickness(side) < 1]
            box = _around(points)
            if fill and _thickness(box) <= _THIN:
                self.drawing.strokes.append(box)
            elif fill and all(_thickness(_around(side)) < 1 for side in pairwise(points)):
                self.drawing.fills.append((box, _colour(graphicstate.ncolor)))

    def _shapes(self, path: Sequence[Any]) -> list[list[tuple[float, float]]]:
        """The corners of each part of a path. A curve counts as a line to its end."""
        shapes: list[list[tuple[float, float]]] = []
        for operator, *numbers in path:
            if operator == "m":
                shapes.append([])
            if shapes and numbers and self.ctm:
                x, y = apply_matrix_pt(self.ctm, (numbers[-2], numbers[-1]))
                shapes[-1].append((x, -y))
            elif shapes:
                shapes[-1] += shapes[-1][:1]
        return [points for points in shapes if len(points) > 1]


def _colour(value: object) -> object:
    """A colour, or None for white in grey, RGB or CMYK."""
    return None if value in (1, (1,), (1, 1, 1), (0, 0, 0, 0)) else value


def _around(points: Sequence[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _thickness(box: Box) -> float:
    return min(box.right - box.left, box.bottom - box.top)


def _upright(drawing: Drawing) -> Drawing:
    counts = Counter(glyph.turns for glyph in drawing.glyphs)
    if not (turns := max(counts, key=counts.__getitem__, default=0)):
        return drawing

    def box_turned(box: Box) -> Box:
        return _around([turned(box.left, box.top, turns), turned(box.right, box.bottom, turns)])

    glyphs = []
    for glyph in drawing.glyphs:
        x, y = turned(glyph.x, glyph.y, turns)
        glyphs.append(glyph._replace(x=x, y=y, turns=(glyph.turns - turns) % 4))
    fills = [(box_turned(box), colour) for box, colour in drawing.fills]
    return Drawing(glyphs, list(map(box_turned, drawing.strokes)), fills, drawing.has_picture)
