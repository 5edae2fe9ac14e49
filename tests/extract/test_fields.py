from datetime import date
from decimal import Decimal

import pytest

from declarative.definition import model
from declarative.extract.values.converters import TYPES
from declarative.extract.values.transforms import TRANSFORMS


def test_every_type_and_transform_of_the_language_is_built():
    assert set(model.TYPES) == {*TYPES, "exists"} - {None}
    assert {*model.PLAIN_TRANSFORMS, *model.TRANSFORM_KEYS} == {*TRANSFORMS, "python"}


PAGE = """<h1> Blue&nbsp;<b>tea</b>pot <script>x()</script><style>b{}</style><!-- c -->set</h1>
    <address>1 Quay<br>Port<p>North</p><p>Shore</p></address><meta name=sku content=A7><input value=" 3 ">
    <p class=x></p><p class=x>second</p><a href="../p?a=1&amp;b=2" data-id=007 hidden>go</a>
    <h2>Big<div>new</div>pot <small>!</small></h2><ul><li>1<li>n/a<li> <li>3</ul><script id=s>a  = 1</script>"""


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("h1", "Blue teapot set"),
        ("//address", "1 Quay Port North Shore"),
        ("meta[name=sku]", "A7"),
        ("input", "3"),
        ("'#s'", "a  = 1"),
        ("'script#s::text'", "a  = 1"),
        ("h1::text", "Blue"),
        ("p.x", "second"),
        ("a::attr(data-id)", "007"),
        ("{css: a, attr: DATA-ID}", "007"),
        ("{xpath: 'count(//li)', type: int}", 4),
        ("{css: [h5, 'li:nth-child(3)', h1 b]}", "tea"),
        ("{css: [h1, li], type: int}", 1),
        ("{css: [h5, h1 b], many: true}", ["tea"]),
        ("h5", None),
        ("{css: h5, many: true}", []),
        ("{css: h5, join: x}", None),
        ("{css: h5, default: no}", "no"),
        ("{css: h5, default: 0}", 0),
        ("{css: h5, many: true, default: [a]}", ["a"]),
        ("{css: li, many: true}", ["1", "n/a", "3"]),
        ("{css: li, many: true, type: int}", [1, None, 3]),
        ("{css: li, join: ', ', type: int}", "1, 3"),
        ("{css: h2, remove: 'div, small'}", "Big pot"),
        ("{css: h2, remove: div, type: html}", "<h2>Big pot <small>!</small></h2>"),
        ("{css: p.x:empty, type: exists}", True),
        ("{css: a, attr: hidden, type: exists}", True),
        ("{css: h1, regex: Red, type: exists}", False),
        ("{xpath: 'count(//li) > 9', type: exists}", False),
        (r"{css: address, regex: '\d (\w+)'}", "Quay"),
        ("{css: address, regex: '[A-Z]', many: true}", ["Q", "P", "N", "S"]),
        ("{css: address, regex: '(South)|(North)'}", "North"),
        ("{from: address, css: p, join: +}", "North+Shore"),
        ("{value: [1, '${page.status}']}", [1, 200]),
        ("{value: 1.10}", 1.1),
        ("{value: false}", False),
        (
            "{value: '${page.url} ${page.depth} ${page.fetched_at}'}",
            "http://shop.test/a/page 0 2026-06-15T12:00:00+00:00",
        ),
        ("{response_header: content-type}", "text/html"),
    ],
)
def test_steps(value, field, expected):
    got = value(PAGE, field)
    assert (got, type(got)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("options", "cases"),
    [
        ("transform: [lower, {map: {one: 1, '*': 0}}], type: int", {"One": 1, "Other": 0}),
        ("transform: [{map: {1: true}}]", {"1": True, "2": "2"}),
        ("transform: [{split: ','}, upper], many: true", {"a, b,": ["A", "B"]}),
        ("transform: [{split: ','}]", {", a, b": "a"}),
        ("transform: [{query_param: id}, {template: 'sku-${value}-${n}'}]", {"/p?id=7&x=1": "sku-7-0"}),
        ("transform: [title_case]", {"it's the 3RD": "It's The 3rd"}),
        ("transform: [url_decode]", {"th%C3%A9+x": "thé+x", "th%E9": "thé"}),
        ("transform: [{strip: '“”'}, {replace: {a: b, c: ''}}]", {"“ac”": "b"}),
        (r"transform: [{regex_replace: {'(\d)-(\d)': '\2-\1'}}]", {"1-2": "2-1"}),
        ("transform: [{template: '${value}!'}]", {"${page.url}": "${page.url}!"}),
        (r"regex: '(\d+)cm', join: x", {"10cm by 20cm": "10x20"}),
    ],
)
def test_transforms(converts, options, cases):
    converts(options, cases)


def test_python_transforms_give_plain_json_and_their_errors_pass(value, tmp_path):
    (tmp_path / "hooks.py").touch()
    field, top = "{css: h1 b, transform: [{python: f}]}", "python: hooks.py"
    odd = {"f": lambda text: (text, date(2026, 1, 2), Decimal("1.5"), float("nan"))}
    assert value(PAGE, field, top=top, functions=odd) == ["tea", "2026-01-02", 1.5, None]
    with pytest.raises(ValueError, match="tea"):
        value(PAGE, field, top=top, functions={"f": int})


@pytest.mark.parametrize(
    ("markup", "kind", "expected"),
    [
        ("<a href='../p?a=1&amp;b=2'>go</a>", "url", "http://shop.test/p?a=1&b=2"),
        ("<img src=i.png><a href=x></a>", "url", "http://shop.test/a/i.png"),
        ("<a href='mailto:a@shop.test'></a>", "url", "mailto:a@shop.test"),
        ("/in/text", "url", "http://shop.test/in/text"),
        ("Call us", "url", None),
        ("<a href='http://[x'>x</a>", "url", None),
        ("<a href='javascript:go()'>x</a>", "url", None),
        ("<a href=doc.pdf></a>", "file", "http://shop.test/a/doc.pdf"),
        ("<a href=big><img src='data:,' data-src=/lazy.png></a>", "image", "http://shop.test/lazy.png"),
        ("<img srcset='/s,1.png 1x, /l.png 2x'>", "image", "http://shop.test/l.png"),
        ("<img src='data:image/png;base64,AA'>", "image", None),
    ],
)
def test_addresses(read, markup, kind, expected):
    result = read(f"<h1>x</h1><div>{markup}</div>", f"fields: {{n: h1, v: {{css: div, type: {kind}}}}}")
    (record,) = result.found.records
    assert dict(record.files).get(("v",), record.values["v"]) == expected
    assert len(result.notes("unreadable")) == (expected is None)


def test_files_wait_at_their_places(read):
    body = "<h1><img src=/logo></h1><li><img src=/1><p><img src=/2></p><p><img src=/3></p></li>"
    (record,) = read(body, """
        page_fields: {logo: {css: h1, type: image}}
        each: li
        fields:
          all: {css: p img, type: image, many: true}
          parts: {css: p, many: true, fields: {pic: {type: image}, _hidden: {type: image}}}
    """).found.records  # fmt: skip
    assert record.values == {"logo": None, "all": [None, None], "parts": [{"pic": None}, {"pic": None}]}
    assert [(place, url.removeprefix("http://shop.test/")) for place, url in record.files] == [
        (("logo",), "logo"),
        *[(("all", 0), "2"), (("all", 1), "3")],
        *[(("parts", 0, "pic"), "2"), (("parts", 1, "pic"), "3")],
    ]


def test_nested_fields_and_placeholders(read):
    body = "<h1>Pots</h1><div class=p data-id=7><ul><li><b>S</b><u>3</u><li><b>L</b><li><u>9</u><li></ul></div>"
    result = read(body, """
        page_fields: {section: h1}
        each: div.p
        fields:
          _id: {attr: data-id}
          own: {css: div.p, attr: class}
          sizes:
            css: li
            many: true
            fields:
              _size: {css: b, required: true}
              code: {value: '${section}-${_id}${_size}'}
              left: {css: u, type: int}
          first: {fields: {size: b}}
          none: {css: ul, fields: {size: h5}}
    """)  # fmt: skip
    sizes = [{"code": "Pots-7S", "left": 3}, {"code": "Pots-7L", "left": None}]
    assert result.items == [
        {"section": "Pots", "_id": "7", "own": "p", "sizes": sizes, "first": {"size": "S"}, "none": None}
    ]
    assert len(result.notes("dropped")) == 1


def test_an_unreadable_value_is_noted_once_and_only_if_it_is_lost(read):
    body = "<p>a dozen</p><p>some</p><b>n/a</b><b>5</b>"
    result = read(body, "fields: {stock: {css: p, type: int}, other: {css: b, type: int}}")
    assert result.items == [{"stock": None, "other": 5}]
    assert [(note.kind, note.reason, note.example, note.url) for note in result.page.notes] == [
        ("unreadable", "main: 'stock' is not readable as int", "a dozen", "http://shop.test/a/page")
    ]


def test_the_tree_is_left_as_it_was(read):
    body = "<h2>A<small>x</small></h2>t<p><b>Size:</b> 1\x01 <i>m</i></p><h2>B</h2>"
    result = read(body, "each: {css: h2, siblings: true}\nfields: {a: {css: h2, remove: small}, b: {label: Size}}")
    assert result.items == [{"a": "A", "b": "1 m"}, {"a": "B", "b": None}]
    assert result.response.html.node.html == result.response.replace().html.node.html
