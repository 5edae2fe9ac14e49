"""What `init` finds on a page by itself."""

import json

import pytest

from declarative.authoring.init import outline
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.model import Response
from tests.authoring.init.pages import CARD, MAKERS, NAMES, ROWS, SHOP, drafted, each, page, rows

LISTS = {
    "cards": f"<ul>{each(CARD)}</ul>",
    "a grid in rows": "".join(f"<ul class=row>{each(CARD, range(n, n + 4))}</ul>" for n in (0, 4)),
    "sections": "".join(f"<section><h2>Aisle {n}</h2><ul>{each(CARD, range(n, n + 4))}</ul></section>" for n in (0, 4)),
    "whole links": each("<a class=tile href=/p/{n}><div>{name}</div><div>£{price}</div></a>"),
    "no classes": each("<div><a href=/p/{n}>{name}</a><span>£{price}</span></div>"),
    "siblings": "<dl>" + each("<dt><a href=/p/{n}>{name}</a><dd><b>£{price}</b> by {maker}") + "</dl>",
    "a table": "<table><tr><th>Thing<th>Cost" + each("<tr><td><a href=/p/{n}>{name}</a><td>£{price}") + "</table>",
    "with a sale": each(CARD, range(6)) + each(CARD.replace("£", "<del>£99.00</del> £"), [6, 7]),
    "with an advert": f"<ul>{each(CARD, range(4))}<li class=ad><a href=/ad>Buy now</a>{each(CARD, range(4, 8))}</ul>",
    "before related things": f"<ul>{each(CARD)}</ul><h2>You may also like</h2><ul>{each(CARD, [3, 1, 5]) * 4}</ul>",
    "never closed": each("<div class=row><a href=/p/{n}>{name}</a><span>£{price}</span>"),
    "an inner tag never closed": each("<div class=tile><div><a href=/p/{n}>{name}</a><span>£{price}</span></div>"),
    "tables never closed": each("<table class=tile><tr><td><a href=/p/{n}>{name}</a><td>£{price}"),
    "cents apart": each(CARD).replace(".50", "<sup>.50</sup>"),
}


@pytest.mark.parametrize("layout", LISTS)
def test_the_main_list(layout):
    found = drafted(page(LISTS[layout]))
    assert rows(found) == ROWS, found.text
    assert [item["url"] for item in found.items] == [f"{SHOP}/p/{n}" for n in range(8)]


def test_fields_have_plain_names_and_types_and_say_something_of_the_item():
    card = """<article><img src="data:," data-src="/i/{n}.jpg"><h2><a href="/p/{n}">{name}</a></h2>
        <time datetime="2025-03-{day}">Last week</time>
        <p>{name}, made by hand and sent to you in a box within a week.</p>
        <div>£{price}</div><div>Maker: {maker}</div><div><b>Sold:</b> <span>{day}</span></div>
        <div class="note">Free returns</div><button>Add to basket</button></article>"""
    assert drafted(page(each(card))).items[0] == {
        "title": "Blue Mug",
        "url": f"{SHOP}/p/0",
        "image": f"{SHOP}/i/0.jpg",
        "price": 10.5,
        "date": "2025-03-13",
        "description": "Blue Mug, made by hand and sent to you in a box within a week.",
        "maker": "Ada Potts",
        "sold": 13,
    }


def test_columns_are_named_after_their_headers():
    found = drafted(
        page(f"<table><tr><th>Thing<th>Made by<th>In stock{each('<tr><td>{name}<td>{maker}<td>{day}')}</table>")
    )
    assert found.items[1] == {"thing": NAMES[1], "made_by": MAKERS[1], "in_stock": 14} and len(found.items) == 8


def test_a_title_that_is_cut_short_is_read_in_full():
    html = each(CARD.replace(">{name}<", ' title="{name}">{name:.5}...<'))
    assert rows(drafted(page(html))) == ROWS


def test_tags_are_one_column():
    tags = "".join(
        each(CARD.replace("</li>", f"<p class=tags>{'<a class=tag>old</a>' * (n % 3)}<a class=tag>t{n}</a></li>"), [n])
        for n in range(8)
    )
    assert [item["tag"] for item in drafted(page(tags)).items[:3]] == ["t0", "old, t1", "old, old, t2"]


def test_another_list_is_taken_by_its_number():
    html = page(
        f"<ul>{each(CARD)}</ul><aside>{each('<div class=who><h4>{maker}</h4><i>{day} pots</i></div>', range(4))}"
    )
    lists = drafted(html).lists
    assert lists[0].startswith("8 items, such as 'Blue Mug")
    number = next(n for n, line in enumerate(lists, 1) if "Ada Potts" in line)
    assert [item["title"] for item in drafted(html, number=number).items] == MAKERS[:4]
    with pytest.raises(UsageError, match="there is no list 99"):
        drafted(html, number=99)


@pytest.mark.parametrize("has_data", [True, False])
def test_a_page_about_one_thing(has_data):
    data = {"@type": "Product", "name": "Blue Mug", "sku": "M-1", "offers": {"price": "10.50"}}
    html = f"<script type=application/ld+json>{json.dumps(data)}</script>" * has_data + page(
        f"""<h1>Blue Mug</h1><p class=price><s>£12.00</s> <b>£10.50</b></p>
        <table><tr><th>Maker<td>Ada Potts<tr><th>Height<td>9 cm<tr><th>Glaze<td>Salt</table>
        <div class=related><ul>{each(CARD, range(1, 8))}</ul></div>"""
    )
    expected = {"title": "Blue Mug", "price": 10.5, "maker": "Ada Potts", "height": "9 cm", "glaze": "Salt"}
    assert drafted(html).items == [expected | ({"sku": "M-1"} if has_data else {})]


@pytest.mark.parametrize("script", ["<script type=application/json>{}</script>", "<script>window.state = {};</script>"])
def test_a_list_that_is_only_in_a_script(script):
    state = {"shop": {"pots": [{"title": name, "price": price} for name, price in ROWS]}}
    assert rows(drafted(page("<div id=app></div>" + script.format(json.dumps(state))))) == ROWS


def test_a_page_with_nothing_to_read():
    with pytest.raises(RubberneckError, match="name a value that you want"):
        drafted("<p>Back soon</p>")


@pytest.mark.parametrize(
    ("after", "link"),
    [
        ('<div class=pager><span class=on>1</span> <a href="?page=2">2</a> <a href="?page=9">9</a></div>', "?page=2"),
        ('<p><a href="?page=1">1</a> 2 <a href="?page=3">3</a> <a href="?page=4">4</a></p>', "?page=3"),
        ('<nav><a href="?page=2"><span>Next</span> <svg></svg></a> <a href="?page=9">Last »</a></nav>', "?page=2"),
        ('<a class=button href="?page=2">Load more</a>', "?page=2"),
        ('<a href="?cursor=x7">Older posts</a>', "?cursor=x7"),
        ('<a class="arrow-next" href="/privacy">Privacy notice</a>', None),
        ('<a href="/archive/2025/04">Next month</a>', None),
        ('<a href="?page=1">‹ Previous</a> <a href="?page=1">1</a> <b>2</b>', None),
        (
            f"<aside>{each('<p><a href=/news/{n}>A visit to {maker}</a> <i>{day} May</i></p>', range(3))}"
            '<a href="?news_page=2">Next</a></aside>',
            None,
        ),
    ],
)
def test_next(after, link):
    paging = (found := drafted(html := page(f"<ul>{each(CARD)}</ul>{after}"))).page_type.next
    links = paging and outline(Response(f"{SHOP}/list", body=html)).page.links(paging.rule.selection)
    assert links == (link and [f"{SHOP}/list{link}"]), found.text


def test_a_column_is_named_for_what_it_is_and_not_for_where_it_stands():
    footer = "<ul><li class=Card__footerItem data-test=maker>{maker}</ul></li>"
    found = drafted(page(f"<ul>{each(CARD.removesuffix('</li>') + footer)}</ul>"))
    names = [field.name for field in found.page_type.fields]
    assert "maker" in names and "footer" not in names
