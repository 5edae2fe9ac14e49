from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubberneck.web.tree import html, xml
from rubberneck.web.tree.selectors import BadSelector, compile_css, compile_xpath, is_xpath, translate
from rubberneck.web.tree.xpaths import by_index
from tests.support.pages import tree

ROWS = "<tr><td class='a\tb'>1</td></tr><tr><td class=ab>2</td></tr>"
FEED = '<rss xmlns:m="urn:m"><item><m:content m:url="u"/><pubDate>d</pubDate><atom:link>l</atom:link></item></rss>'


def compiled(selector, **options):
    return (compile_xpath if is_xpath(selector) else compile_css)(selector, **options)


@pytest.mark.parametrize("rows", [ROWS, f"<tbody>{ROWS}</tbody>"], ids=["no tbody", "tbody"])
@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ("table > tbody > tr > td::text", ["1", "2"]),
        ("table > tr > td::text", ["1", "2"]),
        ("#t>tr:nth-child(2)>td::text", ["2"]),
        ("table > tr + tr ::text", ["2"]),
        ("table:has(> tr)::attr(id)", ["t"]),
        ("TD.a.b::text", ["1"]),
        (".ab::text", ["2"]),
        ("td:not(.a)::text", ["2"]),
        ("/html/body/table/tbody/tr/td/text()", ["1", "2"]),
        ("/html/body/table/tr/td/text()", ["1", "2"]),
        ("//*[@id='t']/tr[2]/td/text()", ["2"]),
        ("(//table)[1]/child::tr[1]/td/text()", ["1"]),
        ("//table[tr]/@id", ["t"]),
        ("//td[. div 2 = 1 and . * 1 != 'table/tr']/text()", ["2"]),
        ("//td[has-class('b')]/text()", ["1"]),
        ("//td[re:test(., '^[2-9]$')]/text()", ["2"]),
        ("(re:replace(//td, '1', 'g', 'one'))", ["one"]),
        ("(count(//table/tr))", [2.0]),
    ],
)
def test_html(rows, selector, found):
    assert compiled(selector)(tree(f"<table id=t>{rows}</table>")) == found


@pytest.mark.parametrize(
    ("css", "found"),
    [
        (".a:first-of-type", "12"),
        (".a:nth-of-type(2)", "3"),
        ("p > :nth-last-of-type(2)", "3"),
        (".a:only-of-type", "2"),
        (".a:nth-of-type(n)", "123"),
        ("p > :not(:last-of-type)", "13"),
        ("p > :not(i, [title='x, y)'])", "13"),
        ("b:NOT(.a , :is(u, s)), i", "24"),
    ],
)
def test_css_that_browsers_take_and_cssselect_does_not(css, found):
    page = tree("<p><b class=a>1</b><i class=a>2</i><b class=a>3</b><b title='x, y)'>4</b>")
    assert "".join(element.text for element in compile_css(css)(page)) == found


def test_css_can_match_the_element_itself_and_nothing_outside_it():
    cell = tree(f"<table>{ROWS}</table>").find(".//td")
    assert compile_css("td")(cell) == [cell]


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ("pubDate::text", ["d"]),
        ("pubdate::text", []),
        ("m|content::attr(url)", ["u"]),
        ("m\\:content::attr(m:url)", ["u"]),
        ("item:first-child > atom:link::text", ["l"]),
        ("//m:content/@m:url", ["u"]),
    ],
)
def test_xml(selector, found):
    assert compiled(selector, xml=True)(xml.parse(FEED)) == found


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        (" ", "empty"),
        ("a[", "got the end"),
        ("td:first", ":first is unknown"),
        ("//a[", "at its end"),
        ("//a[contain(., 'x')]", r"did you mean contains\(\)"),
        ("//a[contains(.)]", "takes 2 arguments, not 1"),
        ("//a[@id=$id]", "no variable"),
        ("//o:p", "no prefixes"),
        ("//a[re:test(., '(')]", "regex"),
        ("(count('a'))", "cannot be worked out"),
    ],
)
def test_a_mistake_is_found_before_any_page(selector, message):
    with pytest.raises(BadSelector, match=message):
        compiled(selector)


def test_texts_do_not_keep_their_tree_alive():
    assert type(compile_css("p::text")(tree("<p>a"))[0]) is str


def test_threads_share_a_query():
    def read(number):
        return compile_css("p::text")(tree(f"<html><head></head><body><p>{number}</p></body></html>"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(400))) == [[str(number)] for number in range(400)]


@pytest.mark.parametrize("is_xml", [False, True])
@pytest.mark.parametrize(
    ("selector", "found"),
    [("p ~ p", "246"), ("p + p", "26"), ("p ~ b ~ p, b", "34"), ("p + * ~ *", "34"), ("div > p ~ .x", "4")],
)
def test_siblings(selector, found, is_xml):
    text = "<main><div><p>1</p><p>2</p><b>3</b><p class='x'>4</p></div><div><p>5</p><p>6</p></div></main>"
    root = xml.parse(text) if is_xml else tree(text)
    assert "".join(element.text for element in compile_css(selector, xml=is_xml)(root)) == found


@pytest.mark.parametrize("is_xml", [False, True])
@pytest.mark.parametrize("selector", ["p ~ p", "p + p"])
def test_twenty_thousand_siblings(selector, is_xml):
    text = f"<div>{'<p>a</p>' * 20_000}</div>"
    assert len(compile_css(selector, xml=is_xml)(xml.parse(text) if is_xml else tree(text))) == 19_999


def test_regexes_in_xml():
    root = xml.parse("<a><b>x<c>12</c></b><b>y</b></a>")
    paths = [
        "count(//b[re:test(., 'X1', 'i')])",
        "re:replace(//b, '[0-9]', 'g', '#')",
        "string(re:match(/a, '[0-9]+'))",
    ]
    assert [compile_xpath(path, xml=True)(root) for path in paths] == [[1], ["x##"], ["12"]]


_TAGS = st.sampled_from(
    [
        "<p>",
        "<p class='a b'>",
        "<li class=A id=a>",
        "<b id='a b' class=a-b>",
        "</p>",
        "</b>",
        "x",
        "<table><tr id=a>",
        "<noscript><p class=a>",
        "</noscript>",
        "<template><li>",
        "</template>",
        "<svg class=a><linearGradient id=a>",
    ]
)
_STEPS = st.sampled_from(
    ["p", "li", "html", "tr", "lineargradient", ".a", "#a", "p.b", ".a.b", "li:scope", "b:has(p, li)"]
)
_RESTS = st.sampled_from(
    ["", " p", " > tr", " + *", ":nth-child(2)", "::text", "::attr(id)", "[id='| descendant-or-self::p ']"]
)


@given(st.lists(_TAGS), st.lists(st.tuples(_STEPS, _RESTS), min_size=1, max_size=3))
def test_the_index_changes_no_result(tags, parts):
    root = html.parse("".join(tags)).root
    selectors = list(map("".join, parts))
    query = compile_css(", ".join(selectors))
    for _ in range(2):
        assert query(root) == compile_xpath(" | ".join(f"self::node()/{translate(one)}" for one in selectors))(root)
        root[-1].append(html.parse_fragment("<p id=a class=a>more")[0])


_AXES = st.sampled_from(["//", "/", "/descendant::", "/following::", "/following-sibling::", "/ancestor::"])
_NAMES = st.sampled_from(["*", "p", "li", "b"])
_PREDICATES = st.sampled_from(
    ["[1]", "[last()]", "[@id]", "[@id = 'a']", "[count(*)]", "[p]", "[not(.//p)]", "[@id and position() = 2]"]
)
_PATHS = st.lists(st.tuples(_AXES, _NAMES, st.lists(_PREDICATES, max_size=2).map("".join)), min_size=1, max_size=3)


@given(st.lists(_TAGS, min_size=5), _PATHS)
def test_a_test_on_each_step_finds_what_a_tree_without_those_nodes_gives(tags, steps):
    xpath = "//*" + "".join(map("".join, steps))
    root = html.parse("".join(tags)).root
    found = compile_xpath(xpath, test="not(ancestor::noscript)")(root)
    for hidden in root.node.select("noscript > *"):
        hidden.extract()
    assert [element.node for element in found] == root.node.xpath(xpath)


def test_a_first_step_is_looked_up_by_its_name_id_or_class():
    assert list(by_index(compile_css("h1 a, #top b, .menu i, [lang]").xpath)[1].values()) == [
        "h1",
        '[id~="top"]',
        '[class~="menu"]',
    ]
