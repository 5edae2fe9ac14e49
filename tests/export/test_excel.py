import zipfile

import pytest

from rubberneck.errors import OutputError
from rubberneck.export import prepare, write
from rubberneck.export.formats import excel
from tests.export.outputs import mixed, read, sheets, things


def test_text_is_never_a_formula_or_a_link():
    item = {"=a": "=1+cmd()", "b": "{=1}", "c": "https://example.org/", "d": "<r></r></is><f>1</f><is><r></r>"}
    write("out.xlsx", things(item))
    with zipfile.ZipFile("out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet
    assert read("out.xlsx") == [item]


def test_rows_past_the_last_go_on_in_another_sheet(monkeypatch):
    monkeypatch.setattr(excel, "MAX_ROWS", 3)
    written = write("out.xlsx", mixed([*(("a", {"n": n}) for n in range(5)), ("a (2)", {"m": 9})]))
    assert sheets("out.xlsx") == {
        "a": [["n"], [0], [1]],
        "a (2)": [["m"], [9]],
        "a_2 (2)": [["n"], [2], [3]],
        "a (3)": [["n"], [4]],
    }
    assert "goes on in the sheet 'a (3)'" in written.notes[-1]


@pytest.mark.parametrize(("text", "cells"), [("x" * 32_767, 1), ("x" * 32_768, 2), ("🍵" * 40_000, 3)], ids=range(3))
def test_long_text_goes_on_in_more_columns(text, cells):
    written = write("out.xlsx", things({"text": "short", "n": 1}, {"text": text, "n": 2}))
    header, short, long = sheets("out.xlsx")["things"]
    assert header == [*["text", "text (part 2)", "text (part 3)"][:cells], "n"]
    assert ("".join(long[:-1]), long[-1], short[-1]) == (text, 2, 1)
    assert all(len(piece.encode("utf-16-le")) <= 2 * 32_767 for piece in long[:-1])
    assert bool(written.notes) == (cells > 1)


def test_a_number_that_excel_would_round_is_text():
    written = write("out.xlsx", things({"n": 10**15 + 1}))
    assert read("out.xlsx") == [{"n": "1000000000000001"}] and "15 digits" in written.notes[0]


def test_too_many_columns_are_refused():
    names = [f"c{n}" for n in range(16_385)]
    with pytest.raises(OutputError, match="16,385 columns"):
        prepare("out.xlsx", {"things": names})
    with pytest.raises(OutputError, match="16,385 columns"):
        write("out.xlsx", things(dict.fromkeys(names, 1)))
