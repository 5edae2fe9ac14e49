import pytest

from rubberneck.errors import RequestError

DATA = {"n": 0, "no": False, "s": "007", "tags": ["a", "B"], "none": [], "by": {"x": 1}, "at": [59.9, 10.7],
        "offers": [{"p": "1"}, {"p": "2"}], "inner": '{"k": 5}', "html": "<li>A</li><li>B</li>"}  # fmt: skip


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("{json: n, default: 9}", 0),
        ("{json: 'no', required: true}", False),
        ("{json: s}", "007"),
        ("{json: tags}", ["a", "B"]),
        ("{json: tags, transform: [lower]}", ["a", "b"]),
        ("{json: tags, join: ','}", "a,B"),
        ("{json: none}", []),
        ("{json: s, many: true}", ["007"]),
        ("{json: 'offers[].p', type: int, many: true}", [1, 2]),
        ("{json: 'offers[].p', type: int}", 1),
        ("{json: by}", {"x": 1}),
        ("{json: by.x.y}", None),
        ("{json: 'length(gone)'}", None),
        ("{json: 'entries(by)'}", [{"key": "x", "value": 1}]),
        ("{json: offers, fields: {price: p}}", {"price": "1"}),
        ("{json: at, fields: {lat: '[0]'}}", {"lat": 59.9}),
        ("{from: {json: inner}, json: k}", 5),
        ("{from: {json: html}, css: li, many: true}", ["A", "B"]),
        ("{from: {json: s}, regex: '[1-9]'}", "7"),
        ("{json: \"offers[?p == '9']\", type: exists}", False),
    ],
)
def test_values_keep_their_type(value, field, expected):
    got = value(DATA, field)
    assert (got, type(got)) == (expected, type(expected))


def test_a_function_of_the_wrong_type_is_unreadable(read):
    result = read(DATA, "fields: {s: {json: s}, v: {json: 'abs(tags)'}}", type="application/json")
    assert (result.items, len(result.notes("unreadable"))) == ([{"s": "007", "v": None}], 1)


def test_each_takes_an_arrays_elements(read):
    assert read([{"id": 1}, None, {"id": 2}], "each: {json: '@'}\nfields: {id: id}").items == [{"id": 1}, {"id": 2}]
    assert read(["1", "[x]"], "each: {json: '@'}\nfields: {v: '@'}").items == [{"v": "1"}, {"v": "[x]"}]


def test_html_inside_json(read):
    rules = "each: {from: {json: html}, css: li}\nfields: {name: a, url: {css: a, type: url}}"
    result = read({"html": "<base href=/b/><li><a href=x>A</a></li>"}, rules)
    assert result.items == [{"name": "A", "url": "http://shop.test/a/x"}]
    assert "html" not in vars(result.response)


@pytest.mark.parametrize(
    "body", ['\ufeff{"a": 1}', ')]}\',\n{"a": 1}', 'for(;;);{"a": 1}', '/**/ cb_1({"a": 1});', "var x = {a: 1};"]
)
def test_wrapped_bodies(value, body):
    assert value(body, "{json: a}") == 1


def test_json_lines(read):
    assert read('{"a": 1}\n{"a": 2}\n', "each: {json: '@'}\nfields: {a: a}").items == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize(
    "body", ["", "<h1>Error [500]</h1>", '{"a": [1, 2', '{"a": 1}\n{"a"', "[" * 100_000, '{"a": "x']
)
def test_a_body_that_is_not_json_fails(read, body):
    with pytest.raises(RequestError, match="not JSON"):
        read(body, "format: json\nfields: {a: a}")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('window["s"] = {"a": "x  y"}; go()', "x  y"),
        ("var s = {a: [1, 'it\\'s \"\\x41\"', undefined, !0,], /* ] */ b: 2}", [1, 'it\'s "A"', None, True]),
        ("// {old}\nstart({a: 'http://x/'})", "http://x/"),
        ('s = JSON.parse("{\\"a\\": \\"\\u00e9\\"}")', "é"),
        ('{"a": [NaN, 1e999, "\\ud800"]}', [None, None, "\ufffd"]),
    ],
)
def test_scripts(value, script, expected):
    assert value(f"<script>go()</script><script>{script}</script>", "{css: script, json: a}") == expected


def test_a_script_that_is_not_json_is_noted(read):
    result = read("<h1>x</h1><script>s = {a: [</script>", "fields: {n: h1, a: {css: script, json: a}}")
    assert result.items == [{"n": "x", "a": None}]
    assert [note.example for note in result.notes("unreadable")] == ["s = {a: ["]


FEED = """\n<?xml version="1.0"?><feed xmlns="urn:x" xmlns:m="urn:m"><entry><pubDate>a</pubDate><link>/b</link>
    <meta>m</meta><by><first>K</first><last>L</last></by><m:pic m:Url="/p"/>
    <body><![CDATA[<P>Hi <img src=/i></P>]]></body></entry></feed>"""


def test_xml(read):
    rules = """
        each: entry
        fields:
          day: pubDate
          lower: pubdate
          link: {xpath: ./link, type: url}
          meta: meta
          by: by
          pic: {css: pic, attr: 'm:Url'}
          text: {from: body, css: P}
    """
    (item,) = read(FEED, rules, type="application/atom+xml").items
    assert list(item.values()) == ["a", None, "http://shop.test/b", "m", "K L", "/p", "Hi"]


def test_broken_xml_fails(read):
    with pytest.raises(RequestError, match="XML"):
        read("<a><b></a>", "format: xml\nfields: {b: b}")
