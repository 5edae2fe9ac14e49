import pytest

from rubberneck.errors import RequestError

TABLES = {
    "merged cells": (
        "<tr><th>Day<th>Act<th>Room<tr><td rowspan=2>Mon<td>Ada<td>1<tr><td colspan=2>Closed",
        [{"Day": "Mon", "Act": "Ada", "Room": "1"}, {"Day": "Mon", "Act": "Closed", "Room": "Closed"}],
    ),
    "a merged last column, and short rows": (
        "<tr><th>A<th>B<th>C<tr><td>1<td>2<td rowspan=0>3<tr><td>4",
        [{"A": "1", "B": "2", "C": "3"}, {"A": "4", "B": None, "C": "3"}],
    ),
    "two header rows": (
        "<tr><th rowspan=2>Team<th colspan=2>Home<th>Away<tr><th>W<th>L<th>W<tr><th>Ash<td>1<td>2<td>3",
        [{"Team": "Ash", "Home W": "1", "L": "2", "Away W": "3"}],
    ),
    "a title, a repeated header and a blank row": (
        "<tr><th colspan=2>Title<tr><th>A<th>B<tr><td>1<td>2<tr><th>A<th>B<tr><td><td><tr><td>3<td>4",
        [{"A": "1", "B": "2"}, {"A": "3", "B": "4"}],
    ),
    "no th": ("<tr><td>A<td>B<tr><td>1<td>2", [{"A": "1", "B": "2"}]),
    "blank and repeated names": (
        "<tr><td><th>A<th>A<th><tr><td>1<td>2<td>3<td><td>5",
        [{"column 1": "1", "A": "2", "A 2": "3", "column 5": "5"}],
    ),
    "a footer first, and a table inside": (
        "<thead><tr><td>A<tfoot><tr><td>sum<tbody><tr><td><table><tr><td>x<tr><td>y</table>",
        [{"A": "x y"}, {"A": "sum"}],
    ),
}


@pytest.mark.parametrize("case", TABLES)
def test_each_column_is_a_field(read, case):
    markup, items = TABLES[case]
    assert read(f"<div><table>{markup}</table></div>", "each: {table: div}").items == items


def test_fields_read_cells(read):
    body = "<table><tr><td>x<td>y<tr><td>Name:<td>2025<tr id=r><td><a href=/m>Mug</a><td>4,5</table>"
    result = read(body, """
        each: {table: table, header_row: 2}
        fields: {a: name, b: {column: 2, type: float}, c: {column: 2025},
                 d: {column: 1, type: url}, e: {attr: id}, f: Z}
    """)  # fmt: skip
    assert result.items == [{"a": "Mug", "b": 4.5, "c": "4,5", "d": "http://shop.test/m", "e": "r", "f": None}]


def test_numbered_columns_lose_no_row_to_a_header_that_is_not_there(read):
    result = read("<table><tr><td>1<tr><td>2</table>", "each: {table: table}\nfields: {n: {column: 1}}")
    assert result.items == [{"n": "1"}, {"n": "2"}]


def test_column_works_in_a_row_that_css_selected(read):
    body = "<table><tr><th>A<th>B<tr><td rowspan=2>1<td>2<tr><td>3</table>"
    assert read(body, "each: tr\nfields: {a: {column: A}, b: {column: 2}}").items == [
        {"a": "1", "b": "2"},
        {"a": "1", "b": "3"},
    ]


def test_a_table_that_spans_too_much_is_refused(read, monkeypatch):
    monkeypatch.setattr("declarative.extract.select.tables.MAX_CELLS", 5000)
    with pytest.raises(RequestError, match="5,000 cells"):
        read("<table><tr><td colspan=99999 rowspan=0>x" + "<tr>" * 10, "each: {table: table}")


def test_csv(read):
    sheet = '\ufeffName;Cost\r\n"Mug\nblue";4,50\r\n\r\nPot\r\n'.encode()
    rules = "format: csv\nfields: {name: Name, cost: {column: Cost, type: price}}"
    assert read(sheet, rules).items == [{"name": "Mug\nblue", "cost": 4.5}, {"name": "Pot", "cost": None}]
    assert read("a,b\n1,2,3\n", "format: csv").items == [{"a": "1", "b": "2", "column 3": "3"}]
    with pytest.raises(RequestError, match="CSV"):
        read('a,b\n"1,2\n3,4\n', "format: csv")


@pytest.mark.parametrize(
    "header", ["id&nbsp;▼", "↑ id", "<div class=sortoptions><span class=sortpriority>2</span></div><div>id</div>"]
)
def test_sorting_does_not_rename_a_column(read, header):
    body = f"<table><tr><th>{header}<th>Votes ▲<th>Votes ▼<tr><td>7<td>8<td>9</table>"
    assert read(body, "each: {table: table}").items == [{"id": "7", "Votes ▲": "8", "Votes ▼": "9"}]
    assert read(body, "each: {table: table}\nfields: {a: id, b: id ▼}").items == [{"a": "7", "b": "7"}]
