"""What link rules, pagination and login ask of a page."""

import subprocess
import sys

import pytest

from declarative.extract import describe


@pytest.fixture
def ask(read):
    """A page, with a field to put to it."""

    def ask(body, field, **options):
        result = read(body, "follow: [a]", **options)
        return result.page, read("{}", f"fields:\n  v: {field}").type.fields[0]

    return ask


NAV = """<base href=/b/><nav><a href=1>x</a><a>no</a><a href="mailto:a@b.test"></a><a href="http://[x"></a>
    <p><a href=" //other.test/2#f "></a></p><a href="javascript:go()"></a></nav><i data-to=3>4</i>"""


@pytest.mark.parametrize(
    ("body", "field", "paths"),
    [
        (NAV, "nav", ["http://shop.test/b/1", "http://other.test/2#f"]),
        (NAV, "{css: [i, p a]}", ["http://other.test/2#f"]),
        (NAV, "i::attr(data-to)", ["http://shop.test/b/3"]),
        ({"to": ["/1", None, 5, ""]}, "{json: to}", ["http://shop.test/1"]),
    ],
)
def test_links(ask, body, field, paths):
    page, field = ask(body, field)
    assert page.links(field.selection) == paths


def test_only_malformed_links_are_noted(ask):
    page, field = ask(NAV, "a")
    page.links(field.selection)
    assert [(note.kind, note.example) for note in page.notes] == [("skipped", "http://[x")]


@pytest.mark.parametrize("selector", ["item", "link"])
def test_links_in_xml(ask, selector):
    feed = "<rss><item><title>t</title><link> /1 </link></item><item><link href='/2'/></item></rss>"
    page, field = ask(feed, selector, type="text/xml")
    assert page.links(field.selection) == ["http://shop.test/1", "http://shop.test/2"]


def test_scalars(ask):
    page, field = ask({"ids": [0, "a b", None, ""]}, "{json: ids}")
    assert [(one, type(one)) for one in page.scalars(field.selection)] == [(0, int), ("a b", str)]
    page, field = ask("<a href=/x>one</a><a>two</a>", "a")
    assert page.scalars(field.selection) == ["/x", "two"]


@pytest.mark.parametrize(
    ("body", "field", "holds"),
    [
        ("<a class=more></a>", "a.more", True),
        ("<a></a>", "a.more", False),
        ("<a data-more=false></a>", "a::attr(data-more)", False),
        ("<a>No</a>", "{css: a, type: bool}", False),
        ("<a>last</a>", "{css: a, regex: next}", False),
        ("<a></a>", "{xpath: 'not(//a)'}", False),
        ({"more": True}, "{json: more}", True),
        ({"more": False}, "{json: more}", False),
        ({"more": []}, "{json: more}", False),
        ("<p>not JSON</p>", "{json: error}", False),
    ],
)
def test_holds(ask, body, field, holds):
    page, field = ask(body, field)
    assert page.holds(field) is holds


def test_a_record_of_other_fields(ask):
    page, field = ask("<form><h1>a</h1></form><form></form>", "{css: h1, required: true}", values={"city": "Oslo"})
    first, second = page.elements("form")
    assert page.record([field], first).values == page.record([field], page.root).values == {"v": "a"}
    assert page.record([field], second) is None
    assert (page.values["city"], dict(page.values)["page.status"]) == ("Oslo", 200)


def test_describe(ask):
    assert describe(ask("", "h1 a")[1].selection) == "h1 a"
    assert describe(ask("", "{from: {json: html}, css: [a, b]}")[1].selection) == "from: {json: html}, css: a or b"


def test_heavy_libraries_wait_until_they_are_needed():
    code = """if True:
        import sys
        from datetime import UTC, datetime
        from declarative.extract.select import jsontext
        from declarative.extract.select import jsonpaths
        from declarative.extract.values import dates
        dates.Calendar().read("March 14, 1879", datetime.now(UTC))
        jsonpaths.compile_path("a.b")(jsontext.parse_text('x = {"a": 1}'))
        print({"dateparser"} & set(sys.modules))
    """
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
