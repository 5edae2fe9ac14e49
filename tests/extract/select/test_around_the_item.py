"""Selectors that look beside an item, past what is hidden, and at XML's prefixes."""

import json

import pytest

XML = "application/xml"
POSTS = "<table><tr class=post><td><a>A</a></tr><tr><td><b>3</b></tr><tr class=post><td><a>B</a></tr><tr><td><i>x</i>"


@pytest.mark.parametrize(
    ("css", "found"),
    [
        ("> td > a", ["A", "B"]),
        ("> a", [None, None]),
        ("+ tr b", ["3", None]),
        ("~tr i", ["x", "x"]),
        ("u, + tr", ["3", "x"]),
    ],
)
def test_css_may_begin_with_a_combinator(read, css, found):
    assert [item["v"] for item in read(POSTS, f"each: .post\nfields: {{n: a, v: '{css}'}}").items] == found


@pytest.mark.parametrize("type", ["text/html", XML])
@pytest.mark.parametrize(
    ("xpath", "found"),
    [
        ("preceding::h1[1]", ["May", "May", "June"]),
        ("./h2/preceding::h2[1]", [None, "A", "B"]),
        (".//p/ancestor::section/@id", [None, "hall", "yard"]),
        ("../@id", ["hall", "hall", "yard"]),
        ("./p/preceding-sibling::h2", [None, "B", "C"]),
    ],
)
def test_a_group_of_siblings_sees_the_page_around_it(read, type, xpath, found):
    body = """<main><section id="hall"><h1>May</h1><h2>A</h2><h2>B</h2><p>b</p></section>
        <section id="yard"><h1>June</h1><h2>C</h2><p>c</p></section></main>"""
    result = read(body, f"each: {{css: h2, siblings: true}}\nfields: {{n: h2, v: {{xpath: '{xpath}'}}}}", type=type)
    assert [item["v"] for item in result.items] == found and len(result.page.elements("h2")) == 3


FEED = """<rss xmlns:media="urn:m" xmlns:dc="urn:d"><title>feed</title>
    <item><media:group><media:title>picture</media:title></media:group>
    <title>story</title><dc:rights>free</dc:rights><x:id>7</x:id><id>8</id></item></rss>"""


@pytest.mark.parametrize(
    ("field", "found"),
    [
        ("title", "story"),
        ("media|title", "picture"),
        (r"'media\:title::text'", "picture"),
        (".//media:title", "picture"),
        ("{xpath: 'string(./media:*)'}", "picture"),
        ("group title", "picture"),
        ("rights", "free"),
        ("dcterms|rights", "free"),
        ("dc|title", None),
        ("other|id", "7"),
        ("{css: 'title, rights', join: ' '}", "story free"),
        ("{remove: rights, fields: {a: media|title, b: id}}", {"a": "picture", "b": "8"}),
    ],
)
def test_xml_prefixes(read, field, found):
    assert read(FEED, f"each: item\nfields:\n  n: id\n  v: {field}", type=XML).items == [{"n": "8", "v": found}]


def test_a_prefix_that_a_feed_lacks_stands_for_its_default_namespace(value):
    assert value('<feed xmlns="urn:atom"><title>a</title></feed>', "atom|title", type=XML) == "a"
    assert value("<rss><title>a</title></rss>", "media|title", type=XML) is None


@pytest.mark.parametrize(
    ("field", "found"),
    [
        ("{css: p, visible: true, many: true}", ["b d", "e"]),
        ("{css: p, many: true}", ["a", "b c d", "x", "e"]),
        ("{css: p, visible: true, attr: id}", "2"),
    ],
)
def test_visible(value, field, found):
    body = '<p id=1 hidden>a<p id=2>b <i style="color: red; DISPLAY:none">c </i><template hidden>t</template>d'
    body += "<div hidden><p>x</div><p>e"
    assert value(body, field) == found


@pytest.mark.parametrize(
    ("body", "rules", "found"),
    [
        ({"id": 7, "note": "in 12 days"}, r"fields: {v: {json: note, regex: '\d+'}}", "12"),
        (
            [{"id": 7, "note": ["a 1", "b 2"]}],
            "each: '@'\nfields: {v: {json: note, regex: '\\d', many: true}}",
            ["1", "2"],
        ),
        ('call({"note": "open"})', r"fields: {v: {regex: '\((.*)\)', json: note}}", "open"),
        ({"script": 'a = {"note": "open"};'}, "fields: {v: {from: script, regex: '= (.*);', json: note}}", "open"),
    ],
)
def test_the_order_of_regex_and_json(read, body, rules, found):
    assert read(body, f"format: json\n{rules}").items == [{"v": found}]


@pytest.mark.parametrize(
    ("flat", "found"),
    [
        ([["Reactive", 1], {"a": 2, "b": 2, "c": -1}, [3, 4], "x", 7], {"a": ["x", 7], "b": ["x", 7], "c": None}),
        (
            [{"at": 1, "tags": 2, "me": 0}, ["Date", "2026-03-01"], ["Set", 3], "a"],
            {"at": "2026-03-01", "tags": ["a"], "me": None},
        ),
        ([[1, 4], ["Map", 2, 3], "k", True, ["null", "n", 3]], [{"k": True}, {"n": True}]),
        ([{"a": 9}], None),
        ([*([n + 1] * 2 for n in range(60)), 1], None),
    ],
    ids=["shared", "tagged", "maps", "broken", "huge"],
)
def test_nuxt(value, monkeypatch, flat, found):
    monkeypatch.setattr("declarative.extract.select.nuxt.MAX_VALUES", 1000)
    assert value(f"<script>{json.dumps(flat)}</script>", "{css: script, json: 'nuxt(@)'}") == found
