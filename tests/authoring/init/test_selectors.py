"""Each case gives `init` some pages, and checks the definition on a page that it has not seen."""

import json
from pathlib import Path
from textwrap import shorten

import pytest

from declarative.authoring.init import Example, Source, draft, outline
from declarative.definition import load
from declarative.extract import Extractor
from rubberneck.errors import RubberneckError
from rubberneck.model import Response

NAMES = ["Blue Mug", "Tall Green Vase", "Oak Tray", "Linen Cloth", "Brass Lamp", "Clay Pot"]
MAKERS = ["Ada Potts", "Ben Okri-Smith", "Cy Lund", "Di Marsh", "Eve Stone", "Flo Adler"]


def response(html, number=0):
    return Response(f"https://shop.example/{number}", body=html)


class Learned:
    def __init__(self, pages, as_text=False, **examples):
        wanted = [Example(name, tuple(v) if isinstance(v, list) else (v,), as_text) for name, v in examples.items()]
        responses = [response(page, n) for n, page in enumerate([pages] if isinstance(pages, str) else pages)]
        drafted = draft(Path("site.yaml"), list(map(outline, responses)), Source(["page.html"], {}), wanted)
        self.text, self.items = drafted.text, drafted.items
        assert load("site.yaml", text=self.text).warnings == ()
        self.page_type = drafted.page_type

    def on(self, html):
        return [
            record.values for record in Extractor().page(response(html), "p", None, {}).items(self.page_type).records
        ]


def cards(card, count=6):
    return "".join(card(n) for n in range(count))


DETAILS = {
    "two cells": lambda pairs: "<table>" + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in pairs) + "</table>",
    "spacer cells": lambda pairs: (
        "<table>"
        + "".join(f"<tr><td><font><b>{k}</b></font><td>&nbsp;<td><font>{v}</font>" for k, v in pairs)
        + "</table>"
    ),
    "terms": lambda pairs: "<dl>" + "".join(f"<dt>{k}<dd>{v}" for k, v in pairs) + "</dl>",
    "bold runs": lambda pairs: "<p>" + "".join(f"<b>{k}:</b> {v}<br>" for k, v in pairs),
    "plain runs": lambda pairs: "<p>" + "".join(f"{k}: {v}<br>" for k, v in pairs),
    "bold values": lambda pairs: "<p>" + "".join(f"{k}:&nbsp;<b>{v}</b><br>" for k, v in pairs),
    "one line": lambda pairs: "<p>" + " | ".join(f"{k}: <i>{v}</i>" for k, v in pairs),
    "headings": lambda pairs: "".join(f"<div><h4>{k}</h4><div>{v}</div></div>" for k, v in pairs),
    "list": lambda pairs: "<ul>" + "".join(f"<li><span>{k}</span> <span>{v}</span></li>" for k, v in pairs) + "</ul>",
    "columns": lambda pairs: (
        f"<table><tr>{''.join(f'<td><b>{k}</b>' for k, _ in pairs)}<tr>{''.join(f'<td>{v}' for _, v in pairs)}</table>"
    ),
}


@pytest.mark.parametrize("given", [1, 3])
@pytest.mark.parametrize("layout", DETAILS)
def test_captions_outlast_rows_that_come_and_go(layout, given):
    def page(n, *left_out):
        pairs = {"Colour": "Red", "Maker": MAKERS[n], "Seller": MAKERS[n - 1], "Weight": f"{n + 2}0 g", "Sold": "Yes"}
        return f"<h1>{NAMES[n]}</h1>" + DETAILS[layout]([pair for pair in pairs.items() if pair[0] not in left_out])

    learned = Learned([page(0), page(1), page(2, "Maker")][:given], True, name=NAMES[0], by=MAKERS[0], mass="20 g")
    assert learned.on(page(3, "Colour")) == [{"name": NAMES[3], "by": MAKERS[3], "mass": "50 g"}], learned.text
    assert learned.on(page(4, "Maker")) == [{"name": NAMES[4], "by": None, "mass": "60 g"}], learned.text


@pytest.mark.parametrize("layout", DETAILS)
def test_a_table_of_details_is_not_a_list(layout):
    pairs = [("Colour", "Red"), ("Maker", "Ada Potts"), ("Seller", "Cy Lund"), ("Weight", "20 g")]
    assert Learned(DETAILS[layout](pairs), by="Ada Potts").items == [{"by": "Ada Potts"}]


@pytest.mark.parametrize(
    ("template", "example", "expected"),
    [
        ("<title>{name} - The Shop</title><p>Welcome", "Blue Mug", "Linen Cloth"),
        ("<title>Shop: {name}</title><p>Welcome", "Shop: Blue Mug", "Shop: Linen Cloth"),
        ("<h1>{name} <small>({n})</small></h1>", "Blue Mug", "Linen Cloth"),
        ("<h1>The <i>{name}</i> set<small>{maker}</small></h1>", "The Blue Mug set", "The Linen Cloth set"),
        ("<div class=info>{name}<br>{maker}<br>In stock</div>", "Ada Potts", "Di Marsh"),
        ("<p class=by>by {maker} on Monday</p>", "Ada Potts", "Di Marsh"),
        ("<p>{name} | {maker} | {n}</p>", "Ada Potts", "Di Marsh"),
        ("<p><b>Maker</b>: {maker}</p>", ": Ada Potts", ": Di Marsh"),
        ("<p>{name}<br>Maker: {maker}</p>", "Maker: Ada Potts", "Maker: Di Marsh"),
        ('<meta name="author" content="{maker}"><p>Hello', "Ada Potts", "Di Marsh"),
        ('<img src=a.png alt="Logo"><img class=photo src=b.png alt="{name}">', "Blue Mug", "Linen Cloth"),
        ("<h1>{name}’s</h1>", "BLUE MUG's", "Linen Cloth’s"),
        ('<div id="item-{n}00" class="css-x{n}k2a"><p id="p{n}11">{name}</div>', "Blue Mug", "Linen Cloth"),
        ('<script type="application/json" id="state">{{"a": {{"by": "{maker}"}}}}</script>', "Ada Potts", "Di Marsh"),
        (
            "<nav><a href=/>Blue Mug</a><a href=/>Sale</a></nav><div><div><b>{name}</b></div></div>",
            "Blue Mug",
            "Linen Cloth",
        ),
    ],
)
def test_where_a_value_may_be(template, example, expected):
    pages = [template.format(name=NAMES[n], maker=MAKERS[n], n=n + 1) for n in range(4)]
    learned = Learned(pages[:3], True, value=example)
    assert learned.on(pages[3]) == [{"value": expected}], learned.text


def test_a_caption_that_may_be_in_the_plural():
    def page(caption, *makers):
        links = "".join(f"<a href=/>{maker}</a> " for maker in makers)
        return f"<div><h5>Sold by:</h5><a href=/>Us</a></div><div><h5>{caption}:</h5>{links}</div>"

    learned = Learned([page("Maker", MAKERS[0]), page("Makers", *MAKERS[1:3]), page("Maker", MAKERS[3])], by=MAKERS[0])
    assert learned.on(page("Makers", *MAKERS[4:])) == [{"by": MAKERS[4]}]


def test_structured_data_comes_before_positions():
    def page(name, price):
        data = json.dumps({"@type": "Product", "name": name, "offers": {"price": price}})
        return f'<script type="application/ld+json">{data}</script><p>Hi<p>{name}<p>{price}'

    learned = Learned(page("Mug", "4.50"), name="Mug", price="4.5")
    assert "structured: Product" in learned.text
    assert learned.on(page("Pot", "12.00")) == [{"name": "Pot", "price": 12.0}]


@pytest.mark.parametrize(
    ("html", "name", "example", "expected"),
    [
        ("£51.77", "cost", "51.77", 51.77),
        ("£51.77", "cost", "£51.77", 51.77),
        ("1.299,00 €", "cost", "1299", 1299.0),
        ("In stock (22 available)", "stock", "22", 22),
        ("Page 3 of 1,250", "total", "1250", 1250),
        ("Page 3 of 12", "total", "12", 12),
        ("4.5", "rating", "4.5", 4.5),
        ("June 29, 2010", "day", "June 29, 2010", "2010-06-29"),
        ("June 29, 2010", "day", "2010-06-29", "2010-06-29"),
        ("00123", "number", "00123", "00123"),
        ("90210", "zip", "90210", "90210"),
        ("1984", "title", "1984", "1984"),
        ("9780312605391", "number", "9780312605391", "9780312605391"),
        ("Apollo 13 (1995)", "film", "Apollo 13 (1995)", "Apollo 13 (1995)"),
        ('<a href="/a/b">x</a>', "link", "/a/b", "https://shop.example/a/b"),
        ('<img src="b.png">', "picture", "https://shop.example/b.png", "https://shop.example/b.png"),
    ],
)
def test_types(html, name, example, expected):
    ((found,),) = (item.values() for item in Learned(f"<p class=it>{html}</p>", **{name: example}).items)
    assert (found, type(found)) == (expected, type(expected))


def test_text_keeps_the_example_as_it_was_typed():
    assert Learned("<p class=it>£51.70</p>", True, price="51.70").items == [{"price": "51.70"}]


@pytest.mark.parametrize(
    ("values", "expected"), [(["4", "4.5", "3"], [4.0, 4.5, 3.0]), (["4", "12B", "3"], ["4", "12B", "3"])]
)
def test_a_type_has_to_suit_every_item(values, expected):
    html = cards(lambda n: f"<div class=card><h2>{NAMES[n]}</h2><b>{values[n]}</b></div>", 3)
    assert [item["size"] for item in Learned(html, name=NAMES[0], size="4").items] == expected


LISTS = {
    "cards": cards(lambda n: f"<div class='card c{n}0'><h2>{NAMES[n]}</h2><span>£{n + 1}.50</span></div>"),
    "odd and even": cards(
        lambda n: f"<div class={'odd' if n % 2 else 'even'}><b>{NAMES[n]}</b><i>£{n + 1}.50</i></div>"
    ),
    "grid": "".join(
        f"<div class=row>{''.join(f'<div class=tile><b>{NAMES[n]}</b><i>£{n + 1}.50</i></div>' for n in row)}</div>"
        for row in ((0, 1, 2), (3, 4, 5))
    ),
    "table": f"<table><tr><th>No<th>Name<th>Cost{cards(lambda n: f'<tr><td>{n}<td>{NAMES[n]}<td>£{n + 1}.50')}</table>",
    "headed by cells": f"<table><tr><td>Name<td>Price{cards(lambda n: f'<tr><td>{NAMES[n]}<td>£{n + 1}.50')}</table>",
    "no names": f"<ul>{cards(lambda n: f'<li><a href=/{n}>{NAMES[n]}</a> £{n + 1}.50')}</ul>",
    "one text": f"<ol>{cards(lambda n: f'<li>{NAMES[n]} - £{n + 1}.50')}</ol>",
    "siblings": f"<div>{cards(lambda n: f'<h3>{NAMES[n]}</h3><p>Nice</p><p class=cost>£{n + 1}.50</p>')}</div>",
    "terms": f"<dl>{cards(lambda n: f'<dt>{NAMES[n]}<dd>£{n + 1}.50')}</dl>",
    "cut short": cards(
        lambda n: (
            f'<article><a title="{NAMES[n]}">{shorten(NAMES[n], 11, placeholder="...")}</a><p>£{n + 1}.50</article>'
        )
    ),
    "with a badge": cards(
        lambda n: f"<div class=card>{'<span>New</span>' * (n % 2)}<h2>{NAMES[n]}</h2><span>£{n + 1}.50</span></div>"
    ),
    "featured too": f"<aside><b>{NAMES[2]}</b><i>£3.50</i></aside>"
    + cards(lambda n: f"<div class=card><h2>{NAMES[n]}</h2><span>£{n + 1}.50</span></div>"),
}


@pytest.mark.parametrize("which", [0, 2])
@pytest.mark.parametrize("layout", LISTS)
def test_lists(layout, which):
    menu = "<ul><li><a href=/>Home</a><li><a href=/s>Sale</a></ul>"
    html = f"<h1>Shop</h1>{menu}<main>{LISTS[layout]}</main><div><b>Bye</b></div>"
    learned = Learned(html, name=NAMES[which], price=f"{which + 1}.50")
    assert learned.items == [{"name": name, "price": n + 1.5} for n, name in enumerate(NAMES)], learned.text


@pytest.mark.parametrize("layout", ["cards", "grid", "table", "no names"])
def test_one_example_is_enough_for_a_list(layout):
    learned = Learned(f"<ul><li><a href=/>Home</a></ul><main>{LISTS[layout]}</main>", name=NAMES[0])
    assert [item["name"] for item in learned.items] == NAMES, learned.text


def test_a_detail_page_may_list_itself_among_others():
    html = f"<h1>{NAMES[0]}</h1><p class=price>£1.50</p><h3>Seen lately</h3>{LISTS['cards']}"
    assert Learned(html, name=NAMES[0], price="1.50").items == [{"name": NAMES[0], "price": 1.5}]


def test_a_value_above_the_list_goes_into_each_item():
    learned = Learned(f"<h1>Kitchen</h1>{LISTS['cards']}", room="Kitchen", name=NAMES[0], price="1.50")
    assert learned.items[5] == {"room": "Kitchen", "name": NAMES[5], "price": 6.5}


@pytest.mark.parametrize(
    "tags",
    [lambda tags: f"<p>{''.join(f'<a href=/>{tag}</a> ' for tag in tags)}", lambda tags: f"<p>Tags: {', '.join(tags)}"],
)
def test_a_repeated_name_is_a_list(tags):
    lists = [["red", "old", "big"], [], ["new"]]
    html = cards(
        lambda n: f"<div class=card><h2><a href=/>{NAMES[n]}</a></h2>{tags(lists[n]) if lists[n] else ''}</div>", 3
    )
    learned = Learned(html, name=NAMES[0], tags=["red", "old"])
    assert [item["tags"] for item in learned.items] == lists, learned.text


def test_a_value_in_a_class():
    stars = ["Three", "One", "Five"]
    html = cards(lambda n: f"<div class=card><h2>{NAMES[n]}</h2><p class='stars {stars[n]}'></p></div>", 3)
    assert [item["rating"] for item in Learned(html, name=NAMES[0], rating="Three").items] == stars


@pytest.mark.parametrize(
    ("html", "advice"),
    [
        ("<h1>Blue Mugs and Jugs</h1><p>Bleu Mug", "the nearest text is 'Bleu Mug'"),
        ("<p>Hi</p><script>show('Blue Mug')</script>", "in a script"),
        ("<div id=app></div><script src=app.js></script>", "needs render"),
    ],
)
def test_an_example_that_is_not_there(html, advice):
    with pytest.raises(RubberneckError, match=f"name: 'Blue Mug' is not on the page.*{advice}"):
        Learned(html, name="Blue Mug")
