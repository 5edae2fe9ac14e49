"""`format: pdf`, on small files that are drawn here."""

import zlib
from itertools import accumulate, product
from random import Random

import pytest

from declarative.practice.documents import drawn, drawn_row, pdf
from rubberneck.errors import RequestError
from rubberneck.web.pdf import file, markup

TABLE = "format: pdf\neach: {table: table.main}"
XS = (60, 220, 340)
HEAD = ["Berth", "Vessel", "Fee"]
FEES = [[f"North quay {n}", f"Petrel {n}", f"{n}.50"] for n in range(1, 9)]
PICTURE = "q 595 0 0 842 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID 00ffff00> EI Q"


def lines(rows, top=100, step=18, xs=XS):
    return "".join(drawn_row(row, xs, top + step * number) for number, row in enumerate(rows))


def rule(x0, y0, x1, y1):
    return f"{x0} {842 - y0} m {x1} {842 - y1} l S\n"


def grid(ys, xs=(55, 215, 335, 450)):
    return "".join([*(rule(xs[0], y, xs[-1], y) for y in ys), *(rule(x, ys[0], x, ys[-1]) for x in xs)])


@pytest.fixture
def table(read):
    def table(*pages, more=""):
        items = read(pdf(pages), f"{TABLE}\n{more}").items
        return [list(items[0]), *([value or "" for value in item.values()] for item in items)]

    return table


@pytest.mark.parametrize(
    "rules",
    ["", grid(range(87, 250, 18)), grid([87, 105, 249]), rule(55, 87, 450, 87) + rule(55, 105, 450, 105)],
    ids=["none", "a grid", "only columns", "only around the header"],
)
@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm\n"], ids=["upright", "sideways"])
def test_a_table_is_the_same_however_it_is_ruled_or_turned(table, rules, turn):
    prose = drawn("These are the fees that the harbour office asks for each night, until the year ends.", 60, 300)
    page = turn + drawn("Fees", 60, 60, 16) + lines([HEAD, *FEES]) + rules
    assert table(page + prose * (not turn)) == [HEAD, *FEES]


@pytest.mark.parametrize("head", [[HEAD], []], ids=["with its header again", "without"])
def test_a_table_goes_on_over_pages_even_for_one_row(table, head):
    foot = drawn("Page", 280, 800)
    pages = [lines([HEAD, *FEES[:4]]) + foot, lines([*head, *FEES[4:7]]) + foot, lines([*head, FEES[7]]) + foot]
    assert table(*pages) == [HEAD, *FEES]


def test_another_table_on_the_next_page_is_not_joined(read):
    other = [["Tide", "Time", "Height"], ["High", "06:10", "5.1"], ["Low", "12:20", "0.9"]]
    body = pdf([lines([HEAD, *FEES]), lines(other)])
    assert len(read(body, TABLE).items) == len(FEES)
    assert [item["Tide"] for item in read(body, "format: pdf\neach: {table: 'table:not(.main)'}").items] == [
        "High",
        "Low",
    ]


def test_a_table_with_no_header_loses_no_row(table):
    pages = lines([HEAD, *FEES[:4]]), lines(FEES[4:])
    assert table(*pages, more="page_range: 2..") == [["column 1", "column 2", "column 3"], *FEES[4:]]


def test_wrapped_cells_and_headings_are_joined(table):
    page = lines([["", "Name of", "Fee"], ["Berth", "vessel", "a night"]], 88, 12) + lines(FEES[:2], 118)
    page += drawn_row(["Long pier by the", "Tern", "9.00"], XS, 154) + drawn("old lighthouse", 60, 166)
    head, *rows = table(page + lines(FEES[2:4], 184))
    assert head == ["Berth", "Name of vessel", "Fee a night"]
    assert rows == [*FEES[:2], ["Long pier by the old lighthouse", "Tern", "9.00"], *FEES[2:4]]


def wrapped(number, top, drop):
    """A row whose first cell has three lines. Its other cells stand `drop` points below the first of them."""
    parts = [f"Pier {number} by", "the old", "lighthouse"]
    page = "".join(drawn(part, 60, top + 12 * place) for place, part in enumerate(parts))
    return page + drawn_row(["Tern", f"{number}.50"], XS[1:], top + drop)


@pytest.mark.parametrize("drop", [0, 12, 24], ids=["top", "middle", "bottom"])
def test_a_page_may_begin_with_a_wrapped_row_however_it_is_aligned(table, drop):
    first = lines([HEAD]) + "".join(wrapped(number, 120 + 42 * number, drop) for number in range(4))
    second = "".join(wrapped(number, 42 * number - 68, drop) for number in range(4, 8))
    rows = [[f"Pier {number} by the old lighthouse", "Tern", f"{number}.50"] for number in range(8)]
    assert table(first, second) == [HEAD, *rows]


def test_centred_rows_need_no_space_between_them(table):
    names = [["Tern"], ["Star of", "the far", "north"], ["Auk"], ["Pride of", "the west"], ["Bold and", "very", "Free"]]
    page = lines([HEAD], 96)
    top = 120
    for parts in names:
        page += lines([[part] for part in parts], top, 12, XS[1:2])
        page += drawn_row(["Quay", "1.50"], XS[::2], top + 6 * (len(parts) - 1))
        top += 12 * len(parts)
    assert table(page) == [HEAD, *(["Quay", " ".join(parts), "1.50"] for parts in names)]


def test_the_last_rows_text_goes_on_with_wide_leading(table):
    page = lines([HEAD])
    for number in range(4):
        top = 125 + 42 * number
        page += drawn_row([f"Quay {number}", "Tern of the", "1.50"], XS, top) + drawn("north", 220, top + 17)
    assert table(page)[1:] == [[f"Quay {number}", "Tern of the north", "1.50"] for number in range(4)]


def test_a_grids_row_may_have_two_lines_of_numbers(table):
    page = lines([["Berth", "Arrives", "Leaves"]]) + grid([87, *range(105, 230, 30)])
    for number in range(4):
        both = [[f"Pier {number} by", "04/03/2026", "05/03/2026"], ["the light", "09:30", "10:45"]]
        page += lines(both, 118 + 30 * number, 12)
    assert table(page)[1:] == [[f"Pier {n} by the light", "04/03/2026 09:30", "05/03/2026 10:45"] for n in range(4)]


@pytest.mark.parametrize("count", [1, 2])
def test_a_pages_head_and_foot_in_two_parts_are_no_rows(table, count):
    def page(number, rows):
        head = drawn_row(["4/3/26, 09:30", "Harbour fees"], (60, 340), 30)
        return head + lines([HEAD, *rows]) + drawn_row(["harbour.test/fees", f"{number}/2"], (60, 340), 810)

    pages = [page(1, FEES[:4]), page(2, FEES[4:])]
    assert table(*pages[:count]) == [HEAD, *FEES[: 4 * count]]


def test_a_cell_that_rows_share_is_in_each(table):
    rows = [HEAD, ["North", "Tern", "1.00"], ["", "Skua", "2.00"], ["South", "Auk", "3.00"]]
    found = table(lines(rows) + grid([87, 105, 141, 159]) + rule(215, 123, 450, 123))
    assert [row[0] for row in found] == ["Berth", "North", "North", "South"]


def test_empty_cells_keep_their_columns(table):
    rows = [["Day", "Out", "In"], ["Mon", "1.00", ""], ["Tue", "", "2.00"], ["Wed", "3.00", ""], ["Thu", "", "4.00"]]
    assert table(lines(rows)) == rows


def test_a_footnotes_mark_does_not_change_a_number(table):
    assert table(lines([HEAD, *FEES]) + drawn("2", 359.5, 114, 6))[1][2] == "1.50 2"


def test_two_columns_of_prose_are_read_one_after_the_other(read):
    left = [f"and so the left column goes on {n}" for n in range(7)]
    right = [f"and then the right column has {n}" for n in range(7)]
    body = pdf([lines(zip(left, right, strict=True), step=12, xs=(60, 240))])
    assert read(body, "format: pdf\nfields: {text: {css: p, many: true}}").items == [
        {"text": [" ".join(left), " ".join(right)]}
    ]


def test_labels_are_found_in_lines_and_in_forms_and_text_stays_text(read):
    page = drawn("Case: 26/114", 60, 60) + drawn("Officer: <b>Ann</b> & Bo", 60, 72)
    page += drawn_row(["Received: 4 May", "Ward: East"], (60, 300), 130)
    page += lines([["Applicant", "Mill Ltd"], ["Agent", "None"], ["Decision", "Granted"]], 200, xs=(60, 220))
    names = ("Case", "Officer", "Received", "Ward", "Applicant", "Decision")
    (item,) = read(pdf([page]), f"format: pdf\nfields: {{{', '.join(f'{n}: {{label: {n}}}' for n in names)}}}").items
    assert list(item.values()) == ["26/114", "<b>Ann</b> & Bo", "4 May", "East", "Mill Ltd", "Granted"]


def test_scanned_pages_among_others_are_noted(read):
    (note,) = read(pdf([drawn("Notice", 60, 60), PICTURE]), "format: pdf\nfields: {text: p}").notes("notice")
    assert (note.id, note.example) == ("pdf-partly-scanned", "page 2")


def packed(commands):
    data = zlib.compress(commands)
    body = pdf(["x" * len(data)]).replace(b"x" * len(data), data)
    return body.replace(b"<</Length", b"<</Filter/FlateDecode/Length")


@pytest.mark.parametrize(
    "body, more, id",
    [
        (pdf([PICTURE]), "", "pdf-without-text"),
        (b"<h1>Not found</h1>", "", "bad-pdf"),
        (pdf([drawn("a", 60, 60)] * 501), "", "pdf-too-large"),
        (pdf([drawn("a", 60, 60)]), "page_range: 2..3", "pdf-lacks-page"),
        (packed(b" " * 2000), "", "pdf-too-large"),
    ],
    ids=["a scan", "no PDF", "too many pages", "past its end", "packed"],
)
def test_what_cannot_be_read_fails_with_its_reason(read, monkeypatch, body, more, id):
    monkeypatch.setattr(file, "MAX_UNPACKED", 1000)
    with pytest.raises(RequestError) as caught:
        read(body, f"{TABLE}\n{more}")
    assert caught.value.id == id


def test_a_range_of_a_long_file_can_be_read(read):
    body = pdf([drawn(f"page {n}", 60, 60) for n in range(1, 503)])
    assert read(body, "format: pdf\npage_range: 502\nfields: {text: p}").items == [{"text": "page 502"}]


def test_a_page_that_takes_too_long_is_given_up(read, monkeypatch):
    monkeypatch.setattr(markup, "SECONDS_A_PAGE", 0.1)
    with pytest.raises(RequestError, match="takes more than the limit"):
        read(packed(b"q Q " * 5_000_000), TABLE)


@pytest.mark.parametrize("seed", [0, 5, 14])
def test_no_word_is_lost_however_a_page_is_laid_out(seed):
    random = Random(seed)
    for _ in range(10):
        pages, words = [], set()
        for _ in range(2):
            xs = sorted(random.sample(range(40, 560, 65), random.randint(1, 6)))
            ys = list(accumulate(random.choices([5, 12, 12, 12, 18, 40], k=random.randint(1, 14)), initial=60))
            page = ""
            for x, y in product(xs, ys):
                if random.random() < 0.75:
                    words.add(word := f"{random.choice(['', '', 'ab', 'Cd'])}{7000 + len(words)}")
                    page += drawn(word, x + random.choice([0, 0, 0, 14]), y)
            if random.random() < 0.6:
                walls = [x - random.choice([3, 3, 8]) for x in xs if random.random() < 0.8]
                page += grid([y - 9 for y in ys if random.random() < 0.7] or [50], [30, *walls, 590])
            pages.append(page + drawn("End", 60, 800))
        found = markup.as_page(pdf(pages)).html
        assert [word for word in words if word not in found] == []
