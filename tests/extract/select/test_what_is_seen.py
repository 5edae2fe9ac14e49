"""A field gives what a person sees, and only then what else the markup holds."""

import json

import pytest

ROW = "<template id=row><p><b>$0</b><a href=/unset>Size: none</a></p><table><tr><td>x</table></template>"
PAGE = f"<div>{ROW}<noscript><b>$1</b><u>$2</u></noscript><p><b>$15</b><a href=/tea>Size: L</a></p></div>"


@pytest.mark.parametrize(
    ("field", "found"),
    [
        ("{css: b, many: true}", ["$15"]),
        ("{css: 'b::text', many: true}", ["$15"]),
        ("{css: '.template, b', many: true}", ["$15"]),
        ("{css: 'a::attr(href)'}", "/tea"),
        ("{xpath: '(//b)[1]'}", "$15"),
        ("{xpath: '//@href'}", "/tea"),
        ("{xpath: '//div//text()'}", "$15"),
        ("{xpath: 'count(//b)', type: int}", 1),
        ("{xpath: '//b[1]', many: true}", ["$15"]),
        ("{xpath: '/descendant::b[text()][1]'}", "$15"),
        ("{xpath: '/descendant::b[last() = 1]'}", "$15"),
        ("{xpath: '/descendant::b[contains(., 5) + 0]'}", "$15"),
        ("{xpath: '//p/preceding::b', type: exists}", True),
        ("{xpath: '//div[.//td]', type: exists}", False),
        ("{css: 'div:has(td)', type: exists}", False),
        ("{css: td, type: exists}", False),
        ("{label: Size}", "L"),
        ("{css: div, type: url}", "http://shop.test/tea"),
        ("{css: div, type: price}", 15),
        ("u", "$2"),
        ("u::text", "$2"),
        ("noscript b", "$1"),
        ("template b", "$0"),
        ("'#row b'", "$0"),
        ("{from: template, css: b}", "$0"),
        ("{xpath: //template//tr/td}", "x"),
    ],
)
def test_templates_and_noscript(value, field, found):
    assert value(PAGE, field) == found


@pytest.mark.parametrize("levels", range(7))
@pytest.mark.parametrize("tag", ["template", "noscript"])
@pytest.mark.parametrize("field", ["css: b", "xpath: '//text()'", "css: '[id]::attr(id)'"])
def test_what_is_hidden_stays_so_at_any_depth(value, field, tag, levels):
    body = f"<div><{tag}>{'<span>' * levels}<b id=no>no</b></{tag}><b id=yes>yes</b></div>"
    assert value(body, f"{{{field}, many: true}}") == ["yes"]


def test_a_group_of_siblings_does_not_see_the_pages_templates(read):
    body = "<h1>Teas</h1><template><h1>Unset</h1></template><h2>Sencha</h2>"
    rules = (
        "each: {css: h2, siblings: true}\nfields: {all: {xpath: //h1, many: true}, last: {xpath: 'preceding::h1[1]'}}"
    )
    assert read(body, rules).items == [{"all": ["Teas"], "last": "Teas"}]


def test_noscript_counts_where_the_other_match_gives_no_value(value):
    body = "<img src='data:,'><noscript><img src=/tea.jpg></noscript>"
    assert value(body, "{css: img, attr: src, regex: '^/.*', many: true}") == ["/tea.jpg"]


def test_the_item_itself_comes_last(read):
    body = "<div class=a id=x>North<div>High St</div></div><div class=a id=y>South<div></div></div>"
    rules = "each: .a\nfields: {el: div, text: 'div::text', id: 'div::attr(id)', own: '::text', scope: ':scope'}"
    assert [list(item.values()) for item in read(body, rules).items] == [
        ["High St", "High St", "x", "North", "North High St"],
        ["South", "South", "y", "South", "South"],
    ]


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("<select><option>S<option selected>M</select>", "M"),
        ("<select><option disabled>Pick<optgroup><option>S<option>M</select>", "S"),
        ("<select multiple><option selected>S<option>M<option selected>L</select>", "S, L"),
        ("<input type=hidden value=7><span><input value=M></span>", "M"),
        ("<input value=40> cm", "40"),
        ("M <input type=submit value=Change>", "M"),
    ],
)
@pytest.mark.parametrize("layout", ["<table><tr><th>Size<td>{}</table>", "<dl><dt>Size<dd>{}</dl>"])
def test_a_label_finds_what_a_control_shows(value, layout, cell, found):
    assert value(layout.format(cell), "{label: Size}") == found


def test_some_attributes_match_in_any_letter_case(value):
    body = "<form method=POST id=Order></form>"
    assert value(body, "'form[method=post]::attr(id)'") == "Order"
    assert value(body, "'form[id=order]::attr(id)'") is None


def test_a_repeated_header_is_no_row(read):
    body = "<table><tr><th>Inn ▲<th>Town<tr><td>Inn<td>York<tr><td>inn<td>Town<tfoot><tr><th>Inn<th>Town</table>"
    assert read(body, "each: {table: table}").items == [{"Inn": "Inn", "Town": "York"}]


def test_a_lazy_pictures_url(value):
    assert value("<p><img src=/wait.gif data-lazy-src=/tea.jpg>", "{css: p, type: url}") == "http://shop.test/tea.jpg"


def test_hidden_email_addresses(value):
    digits = bytes([7, *(byte ^ 7 for byte in b"tea@shop.test")]).hex()
    body = f"""<p><a href="/cdn-cgi/l/email-protection#{digits}"><span data-cfemail={digits}>[email]</span></a>
        <i data-cfemail=0>or</i> call</p>"""
    assert value(body, "p") == value({"html": body}, "{from: {json: html}, css: p}") == "tea@shop.test or call"
    assert value(body, "{css: a, type: url}") == "mailto:tea@shop.test"


@pytest.mark.parametrize("quote", ["&quot;", "&#34;", "&#x22;"])
def test_json_ld_with_escaped_quotes(value, quote):
    block = json.dumps({"@type": "Product", "name": "Tea &amp; cake"}).replace('"', quote)
    assert (
        value(f"<script type=application/ld+json>{block}</script>", "{structured: Product, json: name}") == "Tea & cake"
    )


@pytest.mark.parametrize("text", ["under <6", "a < b <= c", "I <3 tea", "x <y", "Vec<T> & more"])
def test_a_feed_with_a_bare_less_than_sign(read, text):
    feed = f"<rss><item><title>{text}</title><d><![CDATA[<b>1 < 2]]></d><e>3 < 4</e></item></rss>"
    items = read(feed, "each: item\nfields: {title: title, d: d, e: e}", type="application/rss+xml").items
    assert items == [{"title": text, "d": "<b>1 < 2", "e": "3 < 4"}]
