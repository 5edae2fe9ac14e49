import json

import pytest


def block(data):
    return f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'


@pytest.mark.parametrize(
    "wrapping",
    ["%s;", "//<![CDATA[\n%s\n//]]>", "/*<![CDATA[*/%s/*]]>*/", "<!-- %s -->", "[%s,]", '{"@graph": [%s]}', "{} %s"],
)
def test_json_ld_as_sites_wrap_it(value, wrapping):
    body = block("{broken") + block(wrapping % '{"@type": ["http://schema.org/Product"], "name": "K&auml;r\nmug"}')
    assert value(body, "{structured: Product, json: name}") == "Kär\nmug"


def test_references_are_filled_in_across_blocks_and_may_be_circular(value):
    brand = {"@type": "Brand", "@id": "#b", "url": "/?a&copy=1", "makes": {"@id": "#p"}}
    body = block({"@type": "Product", "@id": "#p", "brand": {"@id": "#b"}}) + block(brand)
    assert value(body, "{structured: Product, json: brand}") == brand
    assert len(value(body, "{structured: Brand, many: true}")) == 1


def test_references_cannot_multiply_without_end(value):
    graph = [{"@type": f"T{n}", "@id": f"{n}", "to": [{"@id": f"{n + 1}"}] * 9} for n in range(30)]
    assert len(json.dumps(value(block(graph), "{structured: T0}"))) < 1_000_000


def test_objects_inside_others_are_found(read):
    listed = [{"item": {"@type": kind, "name": kind}} for kind in ("Book", "Shop", "Movie")]
    body = block({"@type": "ItemList", "itemListElement": listed})
    assert read(body, "each: {structured: [Book, Movie]}\nfields: {n: name}").items == [{"n": "Book"}, {"n": "Movie"}]


def test_microdata(value):
    body = """<div itemscope itemtype="https://schema.org/Product" itemref=far><b itemprop="name">Mug</b>
        <img itemprop=image src=/1><img itemprop=image src=/2>
        <p itemprop=offers itemscope itemtype="http://schema.org/Offer"><i itemprop=price content=4.50>£4½</i></p>
        </div><time id=far itemprop=releaseDate datetime=2026-01-02>then</time>"""
    assert value(body, "{structured: all, many: true}") == [
        {
            "@type": "Product",
            "name": "Mug",
            "image": ["http://shop.test/1", "http://shop.test/2"],
            "offers": {"@type": "Offer", "price": "4.50"},
            "releaseDate": "2026-01-02",
        }
    ]


def test_open_graph(value):
    body = '<meta property="og:title" content="A mug"><meta property="product:price:amount" content="4">'
    assert value(body, "{structured: OpenGraph}") == {
        "@type": "OpenGraph",
        "title": "A mug",
        "product:price:amount": "4",
    }
    assert value(body, """{structured: OpenGraph, json: '"og:title"'}""") == "A mug"


def test_a_broken_block_is_noted_when_the_value_is_missing(read):
    result = read(block("{broken"), "fields: {name: {structured: Product, json: name}}")
    assert [note.example for note in result.notes("unreadable")] == ["{broken"]


@pytest.mark.parametrize(
    "wrapping", ["<!-- plugin -->\n%s", "<!-- [1] --><!-- {b} --> %s <!-- end -->", "<!-- a --><!-- %s -->"]
)
def test_comments_around_json_ld(value, wrapping):
    assert value(block(wrapping % '{"@type": "Product", "name": "Mug"}'), "{structured: Product, json: name}") == "Mug"


def test_a_value_object_is_its_value(value):
    names = [{"@value": "Mug", "@language": "en"}, {"@value": 0}]
    assert value(block({"@type": "Product", "name": names}), "{structured: Product, json: name}") == ["Mug", 0]


def test_objects_with_one_id_are_one(value):
    parts = [
        {"@type": "WebPage", "@id": "#p", "name": "Shop"},
        {"@type": "Product", "@id": "#p", "name": "Mug", "sku": ""},
        {"@type": "Review", "of": {"@id": "#p", "color": "red"}},
        {"@type": "Product", "@id": "#p", "sku": "7"},
    ]
    whole = {"@type": "Product", "@id": "#p", "name": "Mug", "sku": "7", "color": "red"}
    assert value("".join(map(block, parts)), "{structured: Product, many: true}") == [whole]
    assert value(block(parts), "{structured: Review, json: of.sku}") == "7"
    assert len(value(block(parts), "{structured: all, many: true}")) == 2


def test_references_back_to_a_long_list_leave_room_for_each_products_own(read):
    numbers = range(400)
    graph = [{"@type": "Product", "@id": f"#{n}", "isPartOf": {"@id": "#all"}, "brand": {"@id": "#b"}} for n in numbers]
    graph += [{"@id": "#b", "name": "Kettle"}, {"@id": "#all", "itemListElement": [{"@id": f"#{n}"} for n in numbers]}]
    body = f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    assert read(body, "each: {structured: Product}\nfields: {brand: brand.name}").items == [{"brand": "Kettle"}] * 400
