"""The PDFs, calendars and workbook that docs/recipes.md and docs/documents.md read."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from declarative.practice.books import BOOKS, CATEGORIES, Book
from declarative.practice.layout import SHOP, Answer, Visit, link, page

STREETS = {"Heron Walk": "MO", "Mill Lane": "WE", "Quay Street": "FR"}
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FONT = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"


def pdf(pages: Sequence[str]) -> bytes:
    """An A4 PDF with these drawing commands as its pages."""
    kids = " ".join(f"{3 + 2 * place} 0 R" for place in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for commands in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{_FONT}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(commands)}>>\nstream\n{commands}\nendstream")
    parts = ["%PDF-1.4\n", *(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))]
    *starts, end = accumulate(map(len, parts))
    index = "".join(f"{start:010} 00000 n \n" for start in starts)
    parts.append(f"xref\n0 {len(parts)}\n0000000000 65535 f \n{index}")
    parts.append(f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{end}\n%%EOF\n")
    return "".join(parts).encode("cp1252", "replace")


def drawn(text: str, x: float, y: float, size: float = 10) -> str:
    """The commands that draw a text, so many points from the left and from the top."""
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /F {size} Tf {x} {842 - y} Td ({escaped}) Tj ET\n"


def drawn_row(texts: Sequence[str], xs: Sequence[float], y: float) -> str:
    return "".join(drawn(text, x, y) for text, x in zip(texts, xs, strict=True))


def _notices(visit: Visit) -> Answer:
    entries = "".join(f"<li>{link(f'/notices/{book.number}.pdf', book.title)}</li>\n" for book in BOOKS[:3])
    return page("Notices", f'<h1>Auction notices</h1>\n<ul id="notices">\n{entries}</ul>')


def _notice(book: Book, visit: Visit) -> Answer:
    commands = [
        drawn(f"{SHOP}: notice of auction", 60, 80, 16),
        drawn(f"Lot: 30/{book.number:03}", 60, 120),
        drawn(f"Date of sale: {book.number + 10} May 2030", 60, 133),
        drawn("A signed first edition will be sold in the back room of the shop,", 60, 170),
        drawn(f"and bids start at £{book.price:.2f} for this copy.", 60, 183),
    ]
    return Answer(pdf(["".join(commands)]), "application/pdf")


def _price_list(visit: Visit) -> Answer:
    pages = []
    for books in (BOOKS[:10], BOOKS[10:20]):
        rows = [("Title", "Subject", "Price"), *((book.title, book.category, f"£{book.price:.2f}") for book in books)]
        pages.append("".join(drawn_row(row, (60, 380, 490), 100 + 18 * number) for number, row in enumerate(rows)))
    return Answer(pdf(pages), "application/pdf")


def _streets(visit: Visit) -> Answer:
    entries = "".join(f'<option value="{number}">{street}</option>\n' for number, street in enumerate(STREETS, 1))
    return page("Bin days", f'<h1>Bin days near the shop</h1>\n<select id="street">\n{entries}</select>')


def _bins(number: int, weekday: str, visit: Visit) -> Answer:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", f"PRODID:-//{SHOP}//EN"]
    # 7 January 2030 is a Monday.
    first = 5 + 2 * number
    for name, day in (("Paper", first), ("Glass", first + 7)):
        lines += ["BEGIN:VEVENT", f"UID:{name.lower()}-{number}", "DTSTAMP:20300101T000000Z", f"SUMMARY:{name}"]
        lines += [f"DTSTART;VALUE=DATE:203001{day:02}", f"RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY={weekday}", "END:VEVENT"]
    return Answer("\r\n".join([*lines, "END:VCALENDAR", ""]), "text/calendar")


def _stock(visit: Visit) -> Answer:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        for category in CATEGORIES:
            sheet = workbook.add_worksheet(category)
            rows = [(book.title, book.stock) for book in BOOKS if book.category == category]
            for number, row in enumerate([("Stock count",), (), ("Title", "Copies"), *rows]):
                sheet.write_row(number, 0, row)
    return Answer(file.getvalue(), _WORKBOOK)


ROUTES: dict[str, Callable[[Visit], Answer]] = {
    "/notices.html": _notices,
    **{f"/notices/{book.number}.pdf": partial(_notice, book) for book in BOOKS[:3]},
    "/prices.pdf": _price_list,
    "/bins.html": _streets,
    **{f"/bins/{number}.ics": partial(_bins, number, day) for number, day in enumerate(STREETS.values(), 1)},
    "/stock.xlsx": _stock,
}
