import csv
import io
from itertools import chain, count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubberneck.web.sheets import csv as sheets
from rubberneck.web.sheets.cells import BadSheet

SHEETS = {
    "\ufeffName;Cost\r\nMug;4,50\r\n\r\n": [["Name", "Cost"], ["Mug", "4,50"]],
    "Name, full;Cost, net\nMug, blue;4,50": [["Name, full", "Cost, net"], ["Mug, blue", "4,50"]],
    "a;x,b\n1,2\n3,4": [["a;x", "b"], ["1", "2"], ["3", "4"]],
    "a|x,b,c": [["a|x", "b", "c"]],
    "a\tb\n1,2\t3": [["a", "b"], ["1,2", "3"]],
    "a|b\r1|2\r": [["a", "b"], ["1", "2"]],
    "\ufeffsep=:\na,b:c\n": [["a,b", "c"]],
    '"a;b",c\n"1\n\n""2""",3': [["a;b", "c"], ['1\n\n"2"', "3"]],
    'name\nSmith, Jo\n"Lee; Al"': [["name"], ["Smith, Jo"], ["Lee; Al"]],
    '\n \na, b\n,\n1, "2, 3"': [["a", "b"], ["1", "2, 3"]],
    'a\tb\n"Emma" in print\t12" wide\n1\t2': [["a", "b"], ['"Emma" in print', '12" wide'], ["1", "2"]],
    "a,b\n 1\n1,2,3": [["a", "b"], [" 1"], ["1", "2", "3"]],
    "": [],
}


@pytest.mark.parametrize("to_lines", [io.StringIO, str.splitlines], ids=["with ends", "without"])
@pytest.mark.parametrize("text", SHEETS)
def test_rows(text, to_lines):
    assert list(sheets.rows(to_lines(text))) == SHEETS[text]


def test_a_large_cell():
    assert list(sheets.rows(["a,b", "1," + "x" * 500_000]))[1] == ["1", "x" * 500_000]


def test_reading_is_lazy():
    endless = chain(["n,m"], (f"{number},x" for number in count()))
    assert list(islice(sheets.rows(endless), 2)) == [["n", "m"], ["0", "x"]]


@pytest.mark.parametrize("rest", ["", "\n3,4", '\n3,"4"\n5,6'])
def test_an_open_quote_is_named_and_swallows_no_rows(rest):
    with pytest.raises(BadSheet, match="line 4"):
        list(sheets.rows(io.StringIO('\nsep=,\na,b\n1,"2' + rest)))


@given(st.sampled_from(",;\t|"), st.lists(st.lists(st.text('a ,;\t|"\r\né').map("x".__add__), min_size=2, max_size=2)))
def test_what_csv_writes_is_read_back(delimiter, rows):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([["a", "b"], *rows])
    assert list(sheets.rows(io.StringIO(out.getvalue()))) == [["a", "b"], *rows]
