"""Sheets and text, and how each kind of document is reached."""

import io
import json
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import xlsxwriter

from declarative.extract import formats
from declarative.practice.documents import drawn, drawn_row, pdf
from declarative.studio.api import Api
from tests.support.server import Reply

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
ROWS = [["Name", "Jobs"], ["Mill", "4"], ["Forge", "9"], ["Kiln", "2"]]


def workbook(hidden=(), **sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return Reply(file.getvalue(), type=XLSX)


def open_document(cells):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="Only">{cells}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return Reply(file.getvalue(), type="application/octet-stream")


EVENTS = "".join(
    f"BEGIN:VEVENT\nSUMMARY:{row[0]}\nDTSTART:2026030{n}\nEND:VEVENT\n" for n, row in enumerate(ROWS[1:], 1)
)
TABLE = "".join(drawn_row(row, (60, 200), 100 + 18 * number) for number, row in enumerate(ROWS))
# By format, a file and the selection that finds its names.
DOCUMENTS = {
    "pdf": (Reply(pdf([TABLE]), type="application/pdf"), "column: Name"),
    "ical": (Reply(f"BEGIN:VCALENDAR\n{EVENTS}END:VCALENDAR\n", type="text/calendar"), "json: summary"),
    "csv": (Reply("\n".join(map(",".join, ROWS)), type="application/vnd.ms-excel"), "column: Name"),
    "xlsx": (workbook(Only=ROWS), "column: Name"),
}
each_format = pytest.mark.parametrize("name", DOCUMENTS)


def linked(site, name, stated):
    site.web["/"], site.web["/file"] = "<a href=/file>x</a>", DOCUMENTS[name][0]
    format = f"format: {name}, " if stated else ""
    site.write(
        "start_urls: [SITE/]\npages:\n  list: {fields: {link: a}, detail: {css: a, to: file}}\n"
        f"  file: {{{format}fields: {{names: {{{DOCUMENTS[name][1]}, many: true}}, first: {{{DOCUMENTS[name][1]}}}}}}}"
    )


@each_format
@pytest.mark.parametrize("stated", [True, False], ids=["stated", "by the server's type"])
def test_a_document_is_a_detail_page(site, name, stated):
    linked(site, name, stated)
    assert site.run() == [{"link": "x", "names": ["Mill", "Forge", "Kiln"], "first": "Mill"}]


@each_format
def test_a_document_is_recorded_and_replayed(cli, site, web, name):
    linked(site, name, stated=False)
    cli("record", "site.yaml")
    assert list(cli.folder.rglob(f"*-file.{name}"))
    cli("try", "site.yaml", f"{web.url}/file", "--page", "file", "--json")
    assert json.loads(cli.out)[0]["first"] == "Mill"
    web.routes.clear()
    cli("test", "site.yaml")


@each_format
def test_a_broad_crawl_skips_documents(site, web, name):
    web["/"], web["/file"] = "<a href=/file>x</a>", DOCUMENTS[name][0]
    assert site.page("fields: {url: {value: '${page.url}'}}\nfollow: [a]") == [{"url": f"{web.url}/"}]
    assert site.note("not a page")


def test_a_document_that_was_skipped_is_not_taken_from_the_cache(site, web):
    linked(site, "pdf", stated=False)
    text = Path("site.yaml").read_text(encoding="utf-8")
    site.page("fields: {link: a}\nfollow: [a]", cache="1h")
    assert site.crawl(text, cache="1h")[0]["first"] == "Mill"


def test_without_the_extra_a_pdf_that_was_not_asked_for_is_skipped(site, monkeypatch):
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    linked(site, "pdf", stated=False)
    assert site.run() == [{"link": "x", "names": None, "first": None}]
    assert site.note("needs the extra 'documents'")


def test_rules_that_are_not_for_rows_still_read_csv_as_one_text(site, web):
    web["/"] = DOCUMENTS["csv"][0]
    assert site.page("fields: {jobs: {regex: 'Forge,(\\d)'}}") == [{"jobs": "9"}]
    assert site.page("fields: {name: Name}") == [] and site.note("needs format: csv")


def test_each_sheet_has_its_own_name_wherever_that_is_used(site, web):
    web["/"], web["*"] = workbook(["C"], A=ROWS[:2], B=ROWS[::2], C=ROWS, Blank=[]), lambda hit: f"<h1>{hit.path}</h1>"
    items = site.crawl("""
        start_urls: [SITE/]
        pages:
          book:
            {format: xlsx, sheet: all, page_fields: {tab: {value: '${page.sheet}'}}, fields: {name: Name},
             detail: {url: '/${page.sheet}', to: more}}
          more: {fields: {path: h1}}
    """)
    assert items == [{"tab": "A", "name": "Mill", "path": "/A"}, {"tab": "B", "name": "Forge", "path": "/B"}]
    assert site.note("hidden sheets were passed over")


@pytest.mark.parametrize("sheet, name", [("2", "b"), ("2024", "c"), ("' south '", "b"), ("'${which}'", "c")])
def test_a_sheet_is_chosen(site, web, sheet, name):
    web["/"] = workbook(North=[["N"], ["a"]], South=[["N"], ["b"]], **{"2024": [["N"], ["c"]]})
    assert site.page(f"format: xlsx\nsheet: {sheet}", top="vars: {which: 3}") == [{"N": name}]


def test_a_sheet_that_is_missing_fails_and_those_that_are_passed_over_are_noted(site, web):
    web["/"] = workbook(North=ROWS, South=ROWS, Blank=[])
    assert len(site.page("format: xlsx")) == 3 and "South" in site.said and "Blank" not in site.said
    site.page("format: xlsx\nsheet: East")
    assert list(site.failures) == ["the workbook has no sheet 'East'"] and "North, South" in site.said


def test_an_open_document_counts_its_rows_from_the_top(site, web):
    def row(cell):
        return f"<table:table-row><table:table-cell/>{cell}</table:table-row>"

    name = '<table:table-cell office:value-type="string"><text:p>Jobs</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="4"/>'
    web["/"] = open_document(row("") + row(name) + row(number))
    assert site.page("format: xlsx\nheader_row: 2") == [{"Jobs": "4"}]
    assert site.page("format: xlsx\nheader_row: none\nfields: {a: {column: 2}}") == [{"a": "Jobs"}, {"a": "4"}]


@pytest.mark.parametrize("top", ["Title\n\n", '"Two\nlines";\n;\n', "sep=;\nTitle, long\n\n"])
def test_header_row_counts_as_a_spreadsheet_does(site, web, top):
    web["/"] = f"{top}A;B\n1,5;2\n"
    assert site.page("format: csv\nheader_row: 3") == [{"A": "1,5", "B": "2"}]


@pytest.mark.parametrize("number", [2, 9])
@pytest.mark.parametrize("name", ["csv", "xlsx"])
def test_a_header_row_that_is_empty_fails(site, web, name, number):
    web["/"] = workbook(Only=[["T"], [], *ROWS]) if name == "xlsx" else "T\n\nA,B\n1,2\n"
    assert site.page(f"format: {name}\nheader_row: {number}") == []
    assert f"row {number}, which header_row names, is empty" in site.said


def test_text_keeps_its_lines_and_spaces(site, web):
    web["/"] = "Wind: <5\r\nB1    2m\r\n\r\nEND"
    fields = r"{wind: {label: Wind}, line: {regex: 'B1.*'}, rest: {regex: '(?s)2m\n(.*)'}}"
    assert site.page(f"format: text\nfields: {fields}") == [{"wind": "<5", "line": "B1    2m", "rest": "END"}]
    rules = "format: text\neach: {lines: true}\nfields: {rest: {regex: '^.{6}(.*)'}}"
    assert site.page(rules) == [{"rest": "<5"}, {"rest": "2m"}]


@pytest.mark.parametrize(
    "reply, first",
    [
        (Reply(DOCUMENTS["pdf"][0].body, type="application/octet-stream"), {"name": "Mill", "jobs": 4}),
        (Reply(pdf([drawn("Closed", 60, 60)]), type="application/pdf"), {"text": "Closed"}),
        (DOCUMENTS["ical"][0], {"summary": "Mill", "start": "2026-03-01", "end": "2026-03-01"}),
        (workbook(North=ROWS, South=ROWS), {"sheet": "North", "name": "Mill", "jobs": 4}),
        (workbook(Cover=[["About"], ["Jobs"]], Data=ROWS), {"name": "Mill", "jobs": 4}),
    ],
    ids=["a table", "no table", "a calendar", "like sheets", "a cover sheet"],
)
def test_init_writes_a_definition(cli, site, web, reply, first):
    web["/file"] = reply
    cli("init", f"{web.url}/file", "-o", "site.yaml")
    assert site.run()[0] == first


@each_format
def test_the_studio_shows_a_documents_rows(web, name):
    web["/"], selection = DOCUMENTS[name]
    each = "each: {table: table.main}, " if name == "pdf" else ""
    text = f"start_urls: [{web.url}/]\npages: {{main: {{format: {name}, {each}fields: {{name: {{{selection}}}}}}}}}\n"
    with ExitStack() as stack:
        assert Api(stack).view("site.yaml", text, {"id": ""})["page"]["rows"] == [["Mill"], ["Forge"], ["Kiln"]]


@each_format
def test_watch_sees_a_new_row_in_a_document(cli, site, web, name):
    reply, selection = DOCUMENTS[name]
    each = "each: {table: table.main}, " if name == "pdf" else ""
    site.write(
        f"start_urls: [SITE/]\npages: {{a: {{{each}fields: {{name: {{{selection}}}}}}}}}\nwatch: {{key: [name]}}"
    )
    web["/"] = reply
    site.run()
    rows = [*ROWS[:3], ["Dyer", "2"]]
    web["/"] = workbook(Only=rows) if name == "xlsx" else Reply(renamed(reply.body), type=reply.type)
    site.run()
    cli("changes", "site.yaml", "--json")
    assert "Dyer" in cli.out and "Forge" not in cli.out


def renamed(body):
    return body.replace(b"Kiln", b"Dyer") if isinstance(body, bytes) else body.replace("Kiln", "Dyer")
