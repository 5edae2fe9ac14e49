import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from rubberneck import Response
from rubberneck.web.tree import deep, html, parsel, xml
from rubberneck.web.tree.elements import as_lxml
from tests.support.pages import tree

PAGE = "<!DOCTYPE html><html><head><title>t</title></head><body>{}</body></html>"
MENDED = {
    "<table><tr><td>7</table>": "<table><tbody><tr><td>7</td></tr></tbody></table>",
    "<table><tr><td>7</td></tr></table>": "<table><tbody><tr><td>7</td></tr></tbody></table>",
    "<table><b>a</b></table>": "<b>a</b><table/>",
    "<table><form><tr></tr></form></table>": "<table><form/><tbody><tr/></tbody></table>",
    "<h1>a</h1></body></html><h1>b</h1>": "<h1>a</h1><h1>b</h1>",
    "<h1><p>x</p></h1>": "<h1><p>x</p></h1>",
    "<ul><li><div>a</li><li>b</li></ul>": "<ul><li><div>a</div></li><li>b</li></ul>",
    "<p><span><div>a</div></span></p>": "<p><span/></p><div>a</div><p/>",
    "<b>a<i>b</b>c</i>": "<b>a<i>b</i></b><i>c</i>",
    "<div/>a": "<div>a</div>",
    "<video><source>a<wbr>b</video>": "<video><source/>a<wbr/>b</video>",
    "<input checked>": '<input checked=""/>',
    "<pre>\na</pre>": "<pre>a</pre>",
    "a\0b": "ab",
    "<svg viewBox='1'><path/><g/></svg>": '<svg viewbox="1"><path/><g/></svg>',
    "<template><td>a</td></template>": "<template><td>a</td></template>",
    "<noscript><!--c--><img src=a></noscript>": '<noscript><!--c--><img src="a"/></noscript>',
    "<p title='&amp;lt;'>&amp;amp;": '<p title="&amp;lt;">&amp;amp;</p>',
}
LEAVES = ["x", " ", "&amp;", "&copy=1", "\r\n", "<!-- <b> -->", "a < b", "é", "<br>", "<img alt='a'>", "<hr>"]


def inside(element):
    markup = etree.tostring(as_lxml(element), encoding="unicode", with_tail=False)
    return re.sub(r"\A<[^>]*>|</\w+>\Z", "", markup)


def random_markup(rng, depth, tags):
    parts = []
    for _ in range(rng.randint(0, 3)):
        tag = rng.choice(tags.split())
        if depth and rng.random() < 0.6:
            parts.append(f"<{tag}>{random_markup(rng, depth - 1, tags)}" + f"</{tag}>" * (rng.random() < 0.95))
        else:
            parts.append(rng.choice(LEAVES))
    return "".join(parts)


@pytest.mark.parametrize("around", ["{}", PAGE], ids=["bare", "in a page"])
@pytest.mark.parametrize("markup", MENDED)
def test_the_tree_is_the_browsers(markup, around):
    root = tree(around.format("<br>" + markup))
    assert inside(root.find("body")) == "<br/>" + MENDED[markup]


def test_a_page_read_in_parts_has_the_tree_of_one_read_whole(monkeypatch):
    monkeypatch.setattr(deep, "_TAGS_PER_PART", 3)
    rng, nesting = random.Random(1), "div span ul li dl dd h1 pre script textarea x-y"
    for _ in range(500):
        page = PAGE.format("<br>" + random_markup(rng, 4, nesting))
        assert deep.parse(page).html == tree(page).node.html, page


@pytest.mark.parametrize(
    "row",
    ["<div class=row>{}", "<div class=row>{}<div>x</div>", "<font><p class=row>{}</p>", "<table><tr><td class=row>{}"],
)
def test_every_row_of_a_list_with_unclosed_tags_is_read(row):
    rows = "\r\n".join(row.format(f"<a href=/{n}>é <b>{n}</b></a>") for n in range(1500))
    root = tree(PAGE.format(f"<section>{rows}</section><h2>end</h2>"))
    found = [(one.find("a").get("href"), one.find("a/b").text) for one in root.xpath("//*[@class='row']")]
    assert found == [(f"/{n}", str(n)) for n in range(1500)]
    assert root.xpath("string(//h2)" if "table" in row else "string(/html/body/h2|/html/body/font//h2)") == "end"


def test_parsel_gets_the_same_tree():
    page = Response("http://h/", body="<table><td :price='5' {{x}}=1>a<!-- b--c -->d\x0b<fb:like/><i class=x>e</i>")
    assert page.css("table > tr > td::text").getall() == ["a", "d "]
    assert page.css("td").attrib[":price"] == "5" and page.xpath("//comment()").get() == "<!-- b--c -->"
    assert page.css(".x:first-of-type:not(a, b)::text").get() == page.xpath("//i[.=$v]/text()", v="e").get() == "e"


SELECTED = (
    "<ul id=u><li class='a b' :x='1\x0b'>one<!--c--> <a href='/é x'>t&amp;wo</a></li><li>3</ul>"
    '<script>{"a": [1, "b"]}</script><svg viewBox=1><a href=/s /></svg><noscript><img src=/n></noscript>'
)


@pytest.mark.parametrize(
    "read",
    [
        lambda page: page.css("li, a, img").getall(),
        lambda page: page.css("li::text, a::attr(href), li ::text").extract(),
        lambda page: [(li.attrib, li.css("a").extract_first(), li.xpath("../@id").get()) for li in page.css("li")],
        lambda page: [page.xpath(query).get() for query in ("count(//li)", "boolean(//b)", "string(//li)", "name()")],
        lambda page: page.xpath("//li/node()").getall(),
        lambda page: page.xpath("//li[re:test(., '^\\d$')] | //li[has-class('b')]").re(r">(\w+)"),
        lambda page: page.css("script").jmespath("a[1]").getall() + page.css("script::text").jmespath("a").getall(),
        lambda page: [
            (repr(one).partition(" ")[2], bool(one), one.root.tag, one.root.getparent().tag) for one in page.css("a")
        ],
        lambda page: [page.css("li")[0].css("a").drop(), page.css("ul").get(), page.css("li a").getall()],
    ],
)
def test_parsel_gives_the_same_on_the_pages_own_tree_as_on_lxml(read):
    in_lxml = parsel.Selector(root=as_lxml(tree(SELECTED)), type="html")
    assert read(Response("http://h/", body=SELECTED).selector) == read(in_lxml)


@pytest.mark.parametrize("around", ["{}", PAGE], ids=["bare", "in a page"])
def test_nothing_is_lost_however_deep(around):
    root = tree(around.format("<span>" * 2100 + "<h1>a</h1>" + "</span>" * 2100 + "<h1>b</h1>"))
    assert [(h1.text, len(list(h1.iterancestors("span")))) for h1 in root.iter("h1")] == [("a", 2100), ("b", 0)]


def test_xhtml_is_html():
    page = '<?xml version="1.0" encoding="koi8-r"?><html xmlns="http://www.w3.org/1999/xhtml"><body><h1>é</h1></body>'
    assert tree(page + "</html>").find("body/h1").text == "é"


@given(st.lists(st.sampled_from([*MENDED, "<", ">", '"', "<frameset>", "<a:b", "\x01", "\ud800"]) | st.text()))
def test_any_text_gives_a_tree(pieces):
    root = tree("".join(pieces))
    assert root.tag == "html" and root.find("head") is not None and root.find("body") is not None
    assert as_lxml(root).tag == "html"
    assert html.parse_fragment("".join(pieces)).tag in ("fragment", "html")


@pytest.mark.parametrize("snippet", ["a<b>b</b>c", "<tr><td>a</td></tr>", "<li>a</li>", "<!--c--><b>a</b>", ""])
def test_a_fragment_is_kept_as_it_is(snippet):
    assert inside(html.parse_fragment(snippet)) == snippet


@pytest.mark.parametrize(
    ("markup", "base"),
    [
        ('<!-- <base href="/old/"> --><base target=_top><base href="../new/"><base href="/late/">', "http://h/new/"),
        ("<template><base href=/no/></template>", "http://h/a/b"),
        ('<base href="http://[x">', "http://h/a/b"),
        ('<base href="javascript:0">', "http://h/a/b"),
    ],
)
def test_base_url(markup, base):
    assert Response("http://h/a/b", body=markup).base_url == base


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        ('<meta content="0; url=/next" http-equiv="refresh">', "/next"),
        ("<META HTTP-EQUIV=Refresh CONTENT=\"2.5,URL='/a?b=1&amp;c&copy=2'\">", "/a?b=1&c&copy=2"),
        ('<meta http-equiv="refresh" content="0;/bare">', "/bare"),
        ('<meta http-equiv="refresh" content="5">', None),
        ('<meta http-equiv="refresh" content="900; url=/logout">', None),
        ('<noscript><meta http-equiv="refresh" content="0; url=/no-js"></noscript>', None),
        ('<!-- <meta http-equiv="refresh" content="0; url=/old"> -->', None),
    ],
)
def test_meta_refresh(markup, link):
    assert html.refresh(markup) == (link or "")
    assert not link or (html.may_refresh(markup.encode()) and html.may_refresh(markup.encode("utf-16")))


def test_xml_loses_its_namespaces_and_keeps_its_case():
    root = xml.parse('\n<?xml version="1.0"?><a xmlns="urn:a" xmlns:m="urn:m"><m:pubDate m:x="1"/><u:b/></a>')
    assert etree.tostring(root) == b'<a><pubDate x="1"/><b/></a>'


def test_xml_as_feeds_write_it():
    assert xml.parse("<a>R&D&nbsp;&amp;\x0b<![CDATA[&lt;]]></a>").text == "R&D\xa0& &lt;"


def test_xml_reads_no_external_entity(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE a [<!ENTITY in "own"><!ENTITY out SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    assert xml.parse(doctype + "<a>&in; &out;</a>").text == "own &out;"


def test_xml_entities_cannot_multiply():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(xml.BadXml):
        xml.parse(f'<!DOCTYPE a [<!ENTITY e0 "text">{entities}]><a>&e9;</a>')


@pytest.mark.parametrize("text", ["\n<a><b></a>", "\n<a><b>cut", "<a/>\n<a/>"])
def test_xml_that_would_lose_data_is_refused_at_its_line(text):
    with pytest.raises(xml.BadXml, match="line 2"):
        xml.parse(text)
