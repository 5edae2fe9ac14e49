import re
from dataclasses import replace

import pytest

from declarative.definition.model import Condition
from declarative.extract import accepts


def test_siblings(read):
    body = "<p>intro</p><h2 id=a>A</h2>loose<p>one</p><h2>B</h2><div><h2>C</h2><hr><p>three</p></div>"
    rules = "each: {css: h2, siblings: true}\nfields: {name: h2, text: ./p, id: {attr: id}, all: {remove: h2}}"
    assert [list(item.values()) for item in read(body, rules).items] == [
        ["A", "one", "a", "loose one"],
        ["B", None, None, None],
        ["C", "three", None, "three"],
    ]


def test_an_absolute_xpath_in_a_group_of_siblings_starts_at_the_page(read):
    body = "<h1>Menu</h1><h2>Tea</h2><p>2</p><h2>Milk</h2><p>3</p>"
    rules = "each: {css: h2, siblings: true}\nfields: {menu: //h1, price: p}"
    assert read(body, rules).items == [{"menu": "Menu", "price": "2"}, {"menu": "Menu", "price": "3"}]


def test_a_comment_does_not_split_a_text(read):
    assert read("<p>$<!-- -->12<!-- -->.50</p>", "fields: {price: p}").items == [{"price": "$12.50"}]


def test_where_and_required_drop_and_count(read):
    rows = [("a", 5), ("b", 50), ("", 1), ("", ""), ("c", "")]
    result = read("".join(f"<p><b>{name}</b><i>{price}</i></p>" for name, price in rows), """
        each: p
        fields: {name: {css: b, required: true}, price: {css: i, type: int}}
        where: {price: {max: 10}}
    """)  # fmt: skip
    assert result.items == [{"name": "a", "price": 5}]
    assert (result.found.seen, result.found.dropped) == (4, 3)
    assert [note.example for note in result.notes("dropped")] == ["50", "", ""]


@pytest.mark.parametrize(
    ("condition", "passing", "failing"),
    [
        ({"min": 5, "max": 20}, [5, 20.0, "£7", [1, 6]], [4, 21, None, "x", []]),
        ({"min": "2026-03-01", "max": "2026-03-04"}, ["2026-03-04T10:00:00"], ["2026-03-05", "2026-02-28"]),
        ({"match": (re.compile("a"), re.compile("7"))}, ["cat", 7, ["x", "a"]], ["dog", None]),
        ({"exclude": (re.compile("a"),)}, ["dog", None], ["cat", ["x", "a"]]),
    ],
)
def test_accepts(condition, passing, failing):
    conditions = [Condition(field="v", **condition)]
    assert [one for one in passing + failing if accepts(conditions, {"v": one})] == passing


def test_where_leaves_the_detail_pages_fields_alone(read):
    result = read("<b>1</b>", "fields: {n: b}")
    page_type = replace(result.type, where=(Condition(field="from_detail", min=1),))
    assert len(result.page.items(page_type).records) == 1


def test_a_page_where_nothing_was_found_is_no_item(read):
    fields = "t: h2, url: {value: '${page.url}'}, d: {css: h3, default: x}, e: {css: i, type: exists}"
    result = read("<p>hello</p>", f"page_fields: {{p: p}}\nfields: {{{fields}}}")
    assert (result.items, result.found.seen, result.found.dropped) == ([], 0, 0)
    assert result.found.values["p"] == "hello"
    assert result.notes("unmatched")[0].reason == "main: 't' found nothing with 'h2'"


def test_an_empty_page_that_lacks_a_required_field_counts_as_dropped(read):
    assert read("<p>hello</p>", "fields: {t: {css: h2, required: true}}").found.dropped == 1


def test_fields_that_ask_for_no_content_always_make_an_item(read):
    assert read("", "fields: {s: {value: '${page.status}'}}").items == [{"s": 200}]
    assert read("", "fields: {sale: {css: i, type: exists}}").items == [{"sale": False}]


def test_without_fields_empty_records_are_kept(read):
    result = read("<h1>x</h1><li></li><li></li>", "each: li\npage_fields: {h: {css: h1, many: true}}")
    assert [(record.values, record.empty) for record in result.found.records] == [({"h": ["x"]}, True)] * 2
    assert result.items[0]["h"] is not result.items[1]["h"]


def test_an_each_that_matches_nothing_is_noted(read):
    (note,) = read("<p>hello</p>", "each: div.card\nfields: {title: h2}").page.notes
    assert (note.kind, note.reason) == ("unmatched", "main: each found nothing with 'div.card'")


def test_matches_are_counted_by_place(read):
    result = read("<li><b>1</b><b>2</b><li><b>3</b>", "each: li\nfields: {b: b, i: i}", count=True)
    selections = [result.type.each.selection, *(field.selection for field in result.type.fields)]
    assert [result.page.matches[selection.at] for selection in selections] == [2, 3, 0]


def test_an_unreadable_field_is_not_said_to_have_found_nothing(read):
    result = read("<b>4.5</b>", "fields: {size: {css: b, type: int}, name: h1}")
    assert [note.reason for note in result.notes("unmatched")] == ["main: 'name' found nothing with 'h1'"]


def test_an_empty_element_of_xhtml_does_not_take_in_the_rest(read):
    body = """<html><head><title/><script src="a.js" /></head><body><h1>a<br/>b</h1><p id='x'/>c</body></html>"""
    result = read(body, "fields: {name: {css: h1, type: html}, note: p}", type="application/xhtml+xml")
    assert result.items == [{"name": "<h1>a<br>b</h1>", "note": None}]


def test_a_json_page_without_items_says_what_is_missing(read):
    def said(body, rules):
        return read(body, rules, type="application/json").notes("unmatched")[-1].reason

    assert "needs format: json" in said({"teas": [1]}, "each: teas\nfields: {name: name}")
    assert "add each: '@'" in said([{"name": "a"}], "format: json\nfields: {name: name}")
    assert "found nothing" in said({"teas": []}, "each: {json: teas}\nfields: {name: name}")
