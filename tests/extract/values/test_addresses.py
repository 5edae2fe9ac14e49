"""Pictures, `xml:base` and Markdown. The page is http://shop.test/a/page."""

import pytest

from declarative.definition.model import Selection

FEED = """<feed xml:base="/news/"><entry><link href="x"/><id>one.html</id><b href="only"/></entry>
    <entry xml:base="old/"><link href="x"/><id xml:base="//far.test/">two.html</id></entry></feed>"""


@pytest.mark.parametrize(
    ("markup", "url", "picture"),
    [
        ("<img src='data:,' data-src=/lazy>", "/lazy", "/lazy"),
        ("<img srcset='/1 1x, /2 2x'>", "/2", "/2"),
        ("<img src='data:,' data-src=/lazy><img src=/icon>", "/lazy", "/lazy"),
        ("<picture><source srcset=/wide><img src='data:,'></picture>", "/wide", "/wide"),
        ("<img src=/small data-src=/lazy>", "/lazy", "/lazy"),
        ("<img src='data:,' data-src=/lazy><a href=/tea>tea</a>", "/tea", "/lazy"),
        ("<i style='BACKGROUND: linear-gradient(rgb(0,0,0), red), url( /back ) center'></i>", "/back", "/back"),
        ("<i style='cursor: url(/hand); background-image:url(\"/b(1);\")'></i>", "/b(1);", "/b(1);"),
        ("<i data-bg=/lazy style='background: url(data:image/gif;base64,AA)'></i>", "/lazy", "/lazy"),
        ("<i style='background: url(/back)'><img src=/front></i>", "/front", "/front"),
        ("<a href=/tea style='background: url(/back)'></a>", "/tea", "/back"),
        ("<a href=/full.jpg style='background: url(/back)'></a>", "/full.jpg", "/full.jpg"),
    ],
)
def test_pictures(read, markup, url, picture):
    rules = "fields: {url: {css: div, type: url}, picture: {css: div, type: image}}"
    (record,) = read(f"<div>{markup}</div>", rules).found.records
    assert record.values["url"] == f"http://shop.test{url}"
    assert record.files == [(("picture",), f"http://shop.test{picture}")]


def test_an_embedded_picture_is_its_own_url(value):
    assert value("<img src='data:,x'>", "{css: img, type: url}") == "data:,x"


def test_links_obey_xml_base(read):
    rules = "each: entry\nfields: {a: {css: link, type: url}, b: {css: id, type: url}, c: {xpath: b/@href, type: url}}"
    result = read(FEED, rules, type="application/xml")
    assert result.items == [
        {"a": "http://shop.test/news/x", "b": "http://shop.test/news/one.html", "c": "http://shop.test/news/only"},
        {"a": "http://shop.test/news/old/x", "b": "http://far.test/two.html", "c": None},
    ]
    assert result.page.links(Selection(css=("link",))) == [item["a"] for item in result.items]


def test_a_text_under_two_bases_is_unclear(read):
    result = read(FEED, "fields: {a: {xpath: string(//link/@href), type: url}}", type="application/xml")
    assert "xml:base" in result.notes("unreadable")[0].reason


def test_another_attribute_named_base_is_no_base(value):
    assert value('<r base="/usd/"><a href="x"/></r>', "{css: a, type: url}", type="text/xml") == "http://shop.test/a/x"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<h2>Tea</h2><ul><li><b>hot</b><ol><li>1*2</ol></ul>", "## Tea\n\n- **hot**\n  1. 1\\*2"),
        ("<a href=../b>b</a> <a href='javascript:x()'>c</a> <a href='http://[x'>d</a>", "[b](http://shop.test/b) c d"),
        ("<img alt=Pot src='data:,' data-src=p><noscript><img src=p></noscript>", "![Pot](http://shop.test/a/p)"),
        ("a<script>x()</script><style>b{}</style><template>c</template><svg><title>d</title></svg>", "a"),
        ("<pre>a\n  b</pre>", "```\na\n  b\n```"),
        ("<table><tr><th>A<tr><td>1</table>", "| A |\n| --- |\n| 1 |"),
        ("$<!-- -->5 &lt;b&gt;", "$5 \\<b>"),
        (" ", None),
    ],
)
def test_markdown(value, markup, markdown):
    assert value(f"<main>{markup}</main>", "{css: main, type: markdown}") == markdown


def test_markdown_of_html_in_json_or_a_feed(value):
    assert value({"a": "<p>Hot <i>tea</i></p>"}, "{json: a, type: markdown}") == "Hot *tea*"
    assert value("<r><a>&lt;b>Tea&lt;/b></a></r>", "{css: a, type: markdown}", type="text/xml") == "**Tea**"


def test_an_attribute_obeys_its_elements_xml_base(value):
    found = value(FEED, "{css: link, attr: href, type: url, many: true}", type="application/xml")
    assert found == ["http://shop.test/news/x", "http://shop.test/news/old/x"]


def test_a_transform_before_markdown_works_on_the_markup(value):
    assert value("<p><b>a</b></p>", "{css: p, transform: [{replace: {a: c}}], type: markdown}") == "**c**"
