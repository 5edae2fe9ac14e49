"""CSV files and workbooks, as seeds and as pages."""

import io
from datetime import datetime
from pathlib import Path

import pytest
import xlsxwriter

from declarative.inputs import seeds
from rubberneck.errors import UsageError
from tests.support.server import Reply

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def workbook(*rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        first, second = book.add_worksheet(), book.add_worksheet()
        first.set_column(3, 3, None, book.add_format({"num_format": "00000"}))
        for number, row in enumerate(rows):
            first.write_row(number, 0, row)
        second.write(0, 0, "other")
        second.activate()
    return file.getvalue()


@pytest.mark.parametrize(
    "top", ["", "Prices\n\n", "Prices;;\n;;\n", "sep=;\nPrices\n", "Prices, spring\nAs of today\n", "Tea;Money;\n"]
)
def test_rows_above_the_header_are_passed_over(site, top):
    sheet = Reply(f"{top}Name;Cost;Stock\nMug;4,50;2\nPot;9;\n", type="text/csv")
    site.web["/"] = sheet
    assert site.page("format: csv\nfields: {a: name, b: Cost}") == [{"a": "Mug", "b": "4,50"}, {"a": "Pot", "b": "9"}]
    assert "Money" in top or site.page("format: csv")[0] == {"Name": "Mug", "Cost": "4,50", "Stock": "2"}


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("price\n1,50\n2,30\n", {"price": "1,50"}),
        ("name\nSmith, John\nDoe, Jane\n", {"name": "Smith, John"}),
        (",name\nx,Ann\n", {"column 1": "x", "name": "Ann"}),
        ("Growth\nLand,2025,2026\nNO,1,2\n", {"Land": "NO", "2025": "1", "2026": "2"}),
    ],
)
def test_a_short_header_is_no_title(site, text, first):
    site.web["/"] = Reply(text, type="text/csv")
    assert site.page("format: csv")[0] == first


def test_a_downloaded_workbook(site):
    rows = [["Spring"], [], ["Name", "Cost", "Day", "Zip"], ["Mug", 0.1 + 0.2, datetime(2026, 3, 1), 501], ["Pot", 9]]
    site.web["/"] = Reply(workbook(*rows), type=XLSX)
    assert site.page("format: xlsx") == [
        {"Name": "Mug", "Cost": "0.3", "Day": "2026-03-01", "Zip": "00501"},
        {"Name": "Pot", "Cost": "9", "Day": None, "Zip": None},
    ]
    site.web["/"] = Reply(workbook(["Cost"], [1.659], ["1.2345E+03"]), type=XLSX)
    assert site.page("format: xlsx\nfields: {a: {column: 1, type: price, locale: de}}") == [{"a": 1.659}, {"a": 1234.5}]
    site.web["/"] = "<h1>Log in</h1>"
    assert site.page("format: xlsx") == [] and "not an .xlsx workbook" in site.said


@pytest.mark.parametrize("name", ["teas.csv", "teas.XLSX"])
def test_placeholders_find_their_columns_whatever_the_case(site, web, name):
    rows = [["Teas"], [" CODE ", "Kind"], ["007", "green"]]
    Path(name).write_bytes(workbook(*rows) if "X" in name else "\n".join(map(",".join, rows)).encode())
    web["/007"] = "<h1>a</h1>"
    start = f"start_urls: [{{from_file: {name}, url: 'SITE/${{code}}'}}]\n"
    found = site.crawl(start + "pages: {main: {fields: {title: h1, sort: {value: '${kind}'}}}}")
    assert found == [{"title": "a", "sort": "green"}]


def test_headers_that_differ_only_in_case_stay_apart():
    (path := Path("a.csv")).write_text("id,ID\n1,2\n")
    assert list(seeds.seed_rows(path, ["ID", "id"])) == [{"id": "1", "ID": "2"}]
    with pytest.raises(UsageError, match="two columns named 'Id'"):
        list(seeds.seed_rows(path, ["Id"]))


def test_urls_under_a_heading():
    urls = ["http://a.test/1", "http://a.test/2"]
    Path("a.xlsx").write_bytes(workbook(["Name", "Address"], ["one", urls[0]], [], [None, urls[1]]))
    Path("a.txt").write_text("\n".join(["My links", "URL", *urls]))
    assert [list(seeds.listed_urls(Path(name))) for name in ("a.xlsx", "a.txt")] == [urls, urls]


def test_a_workbook_can_be_tried_and_recorded(cli, web):
    Path("tea.xlsx").write_bytes(body := workbook(["Name", "Cost"], ["Mug", 4]))
    web["/"] = Reply(body, type=XLSX)
    Path("site.yaml").write_text(f"start_urls: ['{web.url}/']\npages: {{sheet: {{format: xlsx}}}}\n")
    for arguments in (["try", "site.yaml"], ["try", "site.yaml", "tea.xlsx"]):
        cli(*arguments)
        assert "Mug" in cli.out
    cli("record", "site.yaml")
    cli("test", "site.yaml")
