"""`expand`, `lines`, `first`, `when`, `calc`, `article`, and lookups and dates within a page."""

import base64
import json

import pytest

SIZES = "<div><h2>Mug</h2><p><b>S</b><i>4</i><p><b>L</b><i>6</i></p><u>clay</u></div><div><h2>Pot</h2></div>"


def rows(result):
    return [list(item.items()) for item in result.items]


def test_expand_puts_an_objects_keys_in_the_fields_place(read):
    fields = "{name: h2, sizes: {css: p, many: true, fields: {size: b, cost: {css: i, type: int}}}, stuff: u}"
    result = read(SIZES, f"each: div\nfields: {fields}\nexpand: sizes\nwhere: {{size: {{exclude: S}}}}")
    assert rows(result) == [
        [("name", "Mug"), ("size", "L"), ("cost", 6), ("stuff", "clay")],
        [("name", "Pot"), ("size", None), ("cost", None), ("stuff", None)],
    ]


def test_expand_of_plain_values(read):
    result = read(SIZES, "each: div\nfields: {name: h2, size: {css: b, many: true}}\nexpand: size")
    assert [tuple(item.values()) for item in result.items] == [("Mug", "S"), ("Mug", "L"), ("Pot", None)]


def test_expand_goes_through_json_in_json_and_loses_no_namesake(read):
    body = {"id": 1, "days": [{"id": 2, "acts": [{"act": "a"}, {"act": "b"}]}, {"id": 3, "acts": []}]}
    result = read(body, "format: json\nfields: {id: id, days: {json: days, many: true}}\nexpand: [days, acts]")
    assert result.items == [
        {"id": 1, "days_id": 2, "act": "a"},
        {"id": 1, "days_id": 2, "act": "b"},
        {"id": 1, "days_id": 3},
    ]


def test_each_expanded_item_waits_for_its_own_file(read):
    rules = "fields: {all: {css: p, many: true, fields: {picture: {css: img, type: image}}}}\nexpand: all"
    found = read("<p><img src=/1.png><p><img src=/2.png>", rules).found.records
    assert [record.files for record in found] == [[(("picture",), f"http://shop.test/{n}.png")] for n in (1, 2)]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (
            "1 <b>Quay</b>\n Road<br><br> Port <p>North</p>Shore<script>x</script>",
            ["1 Quay Road", "Port", "North", "Shore"],
        ),
        ("<pre>a  b\n<b>c</b></pre>", ["a b", "c"]),
        ("<br>", []),
    ],
)
def test_lines(value, body, lines):
    assert value(f"<div>{body}</div>", "{css: div, lines: true, many: true}") == lines


def test_lines_of_text_and_as_items(read, value):
    assert value({"a": "x\r\n\ny"}, "{from: {json: a}, lines: true, join: +}") == "x+y"
    result = read("<p>Fri: 3<br>Sat: <b>4</b>", "each: {css: p, lines: true}\nfields: {day: {regex: '(.*):'}}")
    assert result.items == [{"day": "Fri"}, {"day": "Sat"}]


@pytest.mark.parametrize(
    ("field", "found"),
    [
        ("{first: [u, b, {label: Cost}], type: price}", 7),
        ("{first: [{structured: Product, json: name}, h1]}", "Mug"),
        ("{first: [u, a], type: url}", "http://shop.test/x"),
        ("{first: [u, {css: i, type: int}], many: true}", [1, 2]),
        ("{first: [{css: b, type: int}, {css: b, transform: [upper]}]}", "ASK US"),
        ("{first: [{css: [u, s]}, {value: none}]}", "none"),
        ("{first: [u, p], fields: {n: i}}", {"n": "1"}),
    ],
)
def test_first(value, field, found):
    assert value("<h1>Mug</h1><b>Ask us</b><dl><dt>Cost<dd>$7</dl><a href=/x>go</a><p><i>1</i><i>2</i>", field) == found


def test_a_field_whose_when_fails_has_no_value(read):
    when = "when: {kind: {equals: a}}"
    fields = f"{{kind: b, x: {{css: i, {when}}}, y: {{css: i, many: true, {when}}}, z: {{css: i, default: d, {when}}}}}"
    assert read("<p><b>a</b><i>1</i><p><b>b</b><i>2</i>", f"each: p\nfields: {fields}").items == [
        {"kind": "a", "x": "1", "y": ["1"], "z": "1"},
        {"kind": "b", "x": None, "y": [], "z": "d"},
    ]


@pytest.mark.parametrize(
    ("calc", "result"),
    [
        ("price * (1 - off / 100)", 60.075),
        ("0.1 + 0.2", 0.3),
        ("-price + fee * 2", -74.1),
        ("round(2.675, 2) + round(0.5)", 3.68),
        ("round(price, -1)", 80),
        ("max(min(price, off), abs(-fee))", 25),
        ("price + none", None),
        ("price / (off - 25)", None),
        ("word * 2", None),
        ("1e308 * 1e308", None),
        ("round(1, 1e9)", None),
    ],
)
def test_calc(read, calc, result):
    fields = f"{{price: {{css: b, type: price}}, off: i, none: u, word: s, v: {{calc: '{calc}'}}}}"
    assert read("<b>$80.10</b><i>25</i><s>x</s>", f"fields: {fields}", top="vars: {fee: 3}").items[0]["v"] == result


def test_article(read):
    story = "".join(
        f"<p>On day {n} the pickers climb, before dawn, and <b>leaves</b> go down to the sheds.</p>" for n in range(9)
    )
    stated = {
        "@type": "NewsArticle",
        "headline": "Harvest",
        "author": [{"name": "Desk"}],
        "datePublished": "2024-03-13",
    }
    body = f"""<meta name=author content=Garden><nav><h1>Tea News</h1><time datetime=2020-01-01></time>
        <a href=/a>Basket</a></nav><article>{story}</article><footer>All rights reserved</footer>"""
    rules = "fields:" + "".join(
        f"\n  {one}: {{article: {one}}}" for one in ("text", "markdown", "title", "author", "date")
    )
    (item,) = read(f"<script type=application/ld+json>{json.dumps(stated)}</script>{body}", rules).items
    assert (item["title"], item["author"], item["date"]) == ("Harvest", "Desk", "2024-03-13")
    assert len(item["text"].split("\n\n")) == item["markdown"].count("**leaves**") == 9 and "Basket" not in item["text"]
    assert read(body, rules).items[0]["author"] == "Garden"


@pytest.mark.parametrize(
    ("field", "found"),
    [
        ("{json: story, transform: [strip_html]}", "Tea & cake 1 < 2"),
        ("{json: packed, transform: [base64]}", "<b>Thé?></b>"),
        ("{json: story, transform: [base64]}", None),
        ("{from: {json: packed, transform: [base64]}, css: b}", "Thé?>"),
    ],
)
def test_text_transforms(value, field, found):
    packed = base64.urlsafe_b64encode("<b>Thé?></b>".encode()).decode().rstrip("=")
    assert value({"story": "<p>Tea &amp; <b>cake</b></p>1 < 2", "packed": packed}, field) == found


@pytest.mark.parametrize(
    ("lookup", "found"),
    [
        ("in: _acts, by: id, get: name", "Trio"),
        ("in: _acts, by: id", {"id": "7", "name": "Trio"}),
        ("in: _acts, by: name", None),
        ("in: days", "Friday"),
        ("in: halls, get: town", "Lund"),
    ],
)
def test_lookup_in_a_field_or_a_var(read, lookup, found):
    body = {"acts": [{"id": "7", "name": "Trio"}], "gigs": [{"n": 7}]}
    field = f"{{json: n, transform: [{{lookup: {{{lookup}}}}}]}}"
    rules = f"format: json\npage_fields: {{_acts: acts}}\neach: gigs\nfields: {{n: n, v: {field}}}"
    result = read(body, rules, top="vars: {days: {7: Friday}, halls: {7: {town: Lund}}}")
    assert result.items[0]["v"] == found and len(result.notes("unmatched")) == (found is None)


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("day+1mo", "2028-02-29"),
        ("day-2w+1d", "2028-01-18"),
        ("day+1y:%d.%m.%Y", "31.01.2029"),
        ("at+1d", "2028-02-01T10:00:00+01:00"),
        ("at:%H:%M", "10:00"),
        ("month+2mo", "2027-01"),
        ("month+1mo-1d", "2026-11-30"),
        ("shop.opened+1d", "2020-01-02"),
        ("print-3d", "own"),
        ("print+1d", None),
        ("day+9999y", None),
    ],
)
def test_dates_in_placeholders(read, written, found):
    body = {"day": "2028-01-31", "at": "2028-01-31T10:00:00+01:00", "shop": {"opened": "2020-01-01"}}
    fields = (
        "{day: day, at: at, shop: shop, print: {value: a}, print-3d: {value: own}, v: {value: '${" + written + "}'}}"
    )
    assert read(body, f"format: json\nfields: {fields}", top="vars: {month: 2026-11}").items[0]["v"] == found
