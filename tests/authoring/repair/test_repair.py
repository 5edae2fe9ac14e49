"""Each case runs a definition, changes the site, and repairs the definition."""

import codecs
import io
import json
from pathlib import Path
from textwrap import dedent, indent

import openpyxl
import pytest

from declarative import compile_site
from declarative.app import Site as LoadedSite
from declarative.practice import PracticeSite, books_definition
from tests.support.command import PROJECT
from tests.support.server import Reply

NAMES = ["Blue Mug", "Tall Vase", "Oak Tray", "Linen Cloth", "Brass Lamp", "Clay Pot", "Tin Whistle", "Wool Rug"]
MAKERS = ["Ada Potts", "Ben Okri", "Cy Lund", "Di Marsh", "Eve Stone", "Flo Adler", "Gus Hart", "Hal Ives"]
SITE = Path("site.yaml")
OLD = "<div class=card><h2>{name}</h2><i class=by>{maker}</i><b class=price>£{price}</b></div>"
NEW = "<li class=tile><h3>{name}</h3><p><span class=amount>£{price}</span> <cite>{maker}</cite></li>"
RULES = """
    each: div.card
    fields:
      name: h2
      maker: i.by
      price: {css: b.price, type: price}
"""


def filled(template, n, **changes):
    return template.format(**{"n": n, "name": NAMES[n], "maker": MAKERS[n], "price": f"{n + 10}.50"} | changes)


def cards(template, numbers=range(6)):
    return "".join(filled(template, n) for n in numbers)


class Shop:
    def __init__(self, web):
        self.web = web

    def define(self, rules, more=""):
        pages = indent(dedent(rules).strip("\n"), "    ") + "\n" + indent(dedent(more).strip("\n"), "  ")
        SITE.write_text(f"start_urls: [{self.web.url}/]\npages:\n  main:\n{pages}\n", encoding="utf-8")

    def run(self):
        compile_site(SITE).run(output="out.json")
        return json.loads(Path("out.json").read_bytes())

    def before(self, page, rules=RULES, more=""):
        self.web["/"] = page
        self.define(rules, more)
        return self.run()

    def repair(self, page=None, guess=False):
        """The names of what was changed, and of what it was not sure."""
        if page is not None:
            self.web["/"] = page
        self.proposal = LoadedSite(SITE).repair(guess=guess)
        self.proposal.write()
        diagnoses = self.proposal.diagnoses
        self.said = "\n".join(map(str, diagnoses))
        return [one.name for one in diagnoses if one.new], [
            one.name for one in diagnoses if not (one.new or one.is_harmless)
        ]

    def mended(self, page=None):
        """The items of a run after a repair that was sure of everything."""
        changed, unsure = self.repair(page)
        assert changed and not unsure, self.said
        Path("out.json").unlink()
        return self.run()


@pytest.fixture
def shop(web):
    return Shop(web)


@pytest.mark.parametrize(
    "page",
    [
        cards(NEW),
        "<table><tr><th>Cost<th>Thing<th>By" + cards("<tr><td>£{price}<td>{name}<td>{maker}") + "</table>",
        cards("<h4>{name}</h4><p>{maker}</p><div>£{price}</div>"),
        cards('<div class=box><a title="{name}">See...</a><p>Made by {maker}</p><p data-price="{price}"></div>'),
        cards("<div class=box>{name}<br>{maker}<br>£{price}</div>"),
        f"<aside>{cards('<p><a>{name}</a></p>', range(3))}</aside><ul>{cards(NEW)}<li class=ad>Buy now</ul>",
    ],
    ids=["tiles", "table", "siblings", "attributes", "text nodes", "with a sidebar"],
)
def test_a_list_in_new_markup(shop, page):
    assert shop.before(cards(OLD)) == shop.mended(page)


def test_items_were_added_moved_and_repriced(shop):
    shop.before(cards(OLD))
    prices = {1: "99.00", 4: "5.25"}
    order = [7, 5, 4, 6, 1, 0, 3]
    page = "".join(filled(NEW, n, price=prices.get(n, f"{n + 10}.50")) for n in order)
    assert shop.mended(page) == [
        {"name": NAMES[n], "maker": MAKERS[n], "price": float(prices.get(n, n + 10.5))} for n in order
    ]
    assert "finds 3 of 5 known values" in shop.said


def test_a_price_that_is_struck_out_is_not_the_price(shop):
    shop.before(cards(OLD))
    on_sale = NEW.replace("<p>", "<p><del>£{price}</del>").replace("amount>£{price}", "amount>£1.00")
    assert [item["price"] for item in shop.mended(cards(on_sale, [0, 1]) + cards(NEW, range(2, 6)))][1:3] == [1.0, 12.5]


def test_what_works_is_left_alone(shop):
    shop.before(cards(OLD))
    assert shop.repair(cards(OLD.replace("class=by", "class=from"))) == (["main.maker"], [])
    assert "name: h2\n" in SITE.read_text() and "each: div.card\n" in SITE.read_text()


@pytest.mark.parametrize("page", [cards(OLD), cards(OLD.replace("£", "£1")), cards(OLD, [6, 7])])
def test_new_data_needs_no_repair(shop, page):
    shop.before(cards(OLD))
    assert shop.repair(page) == ([], [])


def test_a_selector_that_finds_the_wrong_thing(shop):
    items = shop.before(cards(OLD))
    assert shop.mended(cards(OLD.replace("<i class=by>", "<i class=by>Free delivery</i><i class=who>"))) == items


def test_some_items_keep_the_old_markup(shop):
    items = shop.before(cards(OLD))
    other = "<div class=card><h2>{name}</h2><b class=price>£{price}</b><u class=who>{maker}</u></div>"
    assert shop.mended(cards(OLD, range(3)) + cards(other, range(3, 6))) == items


def test_values_that_are_gone(shop):
    shop.before(cards(OLD))
    assert shop.repair(cards(NEW.replace("{maker}", ""))) == (["main.each", "main.name", "main.price"], ["main.maker"])
    assert "maker: i.by" in SITE.read_text()


def test_one_match_in_six_is_too_few(shop):
    shop.before(cards(OLD))
    moved = OLD.replace("class=price", "class=cost")
    assert shop.repair(cards(moved, [0]) + cards(moved.replace("£", "£7"), range(1, 6))) == ([], ["main.price"])
    assert "too few" in shop.said


def test_two_places_that_do_equally_well(shop):
    shop.before(cards(OLD))
    twice = OLD.replace("<b class=price>£{price}</b>", "<b class=net>£{price}</b><b class=gross>£{other}</b>")
    page = "".join(filled(twice, n, other=f"{n + 10}.50" if n < 6 else "3.00") for n in range(8))
    assert shop.repair(page) == ([], ["main.price"])
    assert "b.net" in shop.said and "b.gross" in shop.said


def test_a_page_with_nothing_known_on_it(shop):
    shop.before(cards(OLD))
    assert shop.repair("<h1>Back soon</h1>") == ([], ["main.each"])


HASHED = "<div class=x1f3a><h2>{name}</h2><i class=x9c2b>{maker}</i><b class=x7d4e>£{price}</b></div>"


@pytest.mark.parametrize(
    "junk",
    [
        "<div class=x5e6f><h2>Join our club</h2><i class=x9c2b>Free post</i><b class=x7d4e>£0.00</b></div>",
        "<div class=x1f3a><h2>Join our club</h2><i class=x9c2b>Free post</i><b class=x7d4e>Sign up</b></div>",
        "<div class=x1f3a><h2>Kitchen</h2></div>",
        "<footer><div class=x1f3a><h2>Gift Card</h2><i class=x9c2b>The Shop</i><b class=x7d4e>£5.00</b></div></footer>",
    ],
    ids=["another class", "no price", "a heading", "in the footer"],
)
def test_rows_of_another_kind_are_not_taken_in(shop, junk):
    items = shop.before(cards(OLD))
    changed, unsure = shop.repair(cards(HASHED, range(3)) + junk + cards(HASHED, range(3, 6)))
    assert (changed and shop.run() == items) or (not changed and "main.each" in unsure), shop.said


@pytest.mark.parametrize("former", ["<s>£{price}</s>", "<b class=x2a8c>£{price}</b>", "<b class=x7d4e>£{price}</b>"])
@pytest.mark.parametrize("reduced", [2, 6])
def test_the_price_before_a_sale_is_not_taken(shop, former, reduced):
    shop.before(cards(OLD))
    on_sale = HASHED.replace("<b class=x7d4e>£{price}", former + " <b class=x7d4e>£9.00")
    changed, unsure = shop.repair(cards(on_sale, range(reduced)) + cards(HASHED, range(reduced, 6)))
    if "main.price" in changed:
        assert [item["price"] for item in shop.run()] == [9.0 if n < reduced else n + 10.5 for n in range(6)]
    else:
        assert "main.price" in unsure


def test_when_all_items_are_new_a_repair_is_a_guess(cli, web):
    web["/"] = cards(OLD, range(4))
    cli.crawl("start_urls: [SITE/]\npages:\n  main:" + RULES.replace("      maker: i.by\n", ""))
    web["/"], text = f"<ul>{cards(NEW, range(4, 8))}</ul>", SITE.read_text()
    cli("repair", "site.yaml", "--write", code=1)
    assert "li.tile is a guess" in cli.said and "--guess" in cli.said and SITE.read_text() == text
    cli("repair", "site.yaml", "--write", "--guess")
    assert cli.run() == [{"name": NAMES[n], "price": n + 10.5} for n in range(4, 8)]


def test_there_is_no_guess_without_a_column_for_every_field(shop):
    shop.before(cards(OLD, range(4)))
    page = cards("<li class=tile><h3>{name}</h3><cite>{maker}</cite>", range(4, 8))
    assert shop.repair(page, guess=True) == ([], ["main.each"])


def test_a_workbook_is_left_alone(shop):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Name", "Maker"), *zip(NAMES, MAKERS, strict=True)]:
        book.active.append(row)
    book.save(file)
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    assert len(shop.before(Reply(file.getvalue(), type=kind), "format: xlsx\nfields: {name: {column: Name}}")) == 8
    assert shop.repair() == ([], [])


def test_every_kind_of_field(shop):
    rules = """
        page_fields: {room: h1}
        each: div.card
        fields:
          name: {css: h2, transform: [upper]}
          code: {css: h2, attr: data-code}
          tags: {css: a.tag, many: true}
          words: {css: a.tag, join: ' + '}
          size: {label: Size, type: int}
          day: {css: .day, type: date}
          sale: {css: .sale, type: exists}
          note: {css: .note, default: none}
          photo: {css: img.photo, type: image}
          maker: {css: .by, fields: {name: a, page: {css: a, type: url}}}
          both: {value: '${name} ${size}'}
    """
    old = (
        "<div class=card><h2 data-code=c{n}x>{name}</h2><a class=tag>t{n}</a><a class=tag>all</a>{sale}{note}"
        "<p><b>Size:</b> {n}2 cm<p class=day>March {n}, 2020<p class=by><a href=/m{n}>{maker}</a>"
        "<img class=photo src=/{n}.png></div>"
    )
    new = (
        "<section data-sku=c{n}x><img src=/logo.png><picture><img src=/{n}.png></picture><h3>{name}</h3>{sale}{note}"
        "<ul><li>t{n}<li>all</ul><dl><dt>Height<dd>{n}2 cm</dl><time datetime=2020-03-0{n}>then</time>"
        "<address><span><a href=/m{n}>{maker}</a></span></address></section>"
    )

    def page(template, sale, note):
        extras = [{"sale": sale * (n % 2), "note": note.format(n) * (n > 2)} for n in range(7)]
        return "".join(filled(template, n, **extras[n]) for n in range(1, 7))

    shop.web["*"] = b"picture"
    items = shop.before("<h1>Kitchen</h1>" + page(old, "<u class=sale></u>", "<q class=note>Only {} left</q>"), rules)
    redesigned = "<header><p class=room>Kitchen</header>" + page(
        new, "<em class=flag></em>", "<small>Only {} left</small>"
    )
    assert shop.mended(redesigned) == items


def test_a_table_with_other_headers_and_then_no_table(shop):
    rules = "each: {table: table.stock}\nfields:\n  name: Name\n  price: {column: Price, type: price}"
    items = shop.before(f"<table class=stock><tr><th>Name<th>Price{cards('<tr><td>{name}<td>£{price}')}</table>", rules)
    assert shop.mended(f"<table id=all><tr><th>Cost<th>Thing{cards('<tr><td>£{price}<td>{name}')}</table>") == items
    assert "name: Thing" in SITE.read_text() and "{table: '#all'}" in SITE.read_text()
    assert shop.mended(cards(NEW)) == items


def test_links_details_and_carried_values(shop):
    def build(menu, heading, card, pager, detail):
        shop.web["/"] = "<a href=/about>About</a>" + "".join(menu.format(room) for room in ("hall", "study"))
        for first, room in ((0, "hall"), (4, "study")):
            for number in (1, 2):
                turn = pager.format(f"/rooms/{room}?p=2", "Next") if number == 1 else f"<a href=/rooms/{room}>Back</a>"
                start = first + 2 * (number - 1)
                shop.web[f"/rooms/{room}" + "?p=2" * (number - 1)] = cards(card, [start, start + 1]) + turn
        shop.web["/"] = heading + shop.web.routes["/"]
        for n in range(8):
            shop.web[f"/thing/{n}"] = filled(detail, n)

    rules = "follow:\n  - css: a.room\n    to: room\n    carry: {shop: h1}"
    more = """
        room:
          each: div.card
          fields: {name: h2}
          detail: {css: a.more, to: thing}
          next: a.next
        thing:
          fields: {maker: {label: Maker}}
    """
    card = "<div class=card><h2>{name}</h2><a class=more href=/thing/{n}>More</a></div>"
    build(
        "<a class=room href=/rooms/{0}>{0}</a>",
        "<h1>The Shop</h1>",
        card,
        "<a class=next href={}>{}</a>",
        "<b>Maker:</b> {maker}",
    )
    shop.define(rules, more)
    items = shop.run()
    card = "<article><a href=/basket>Buy</a><h3><a href=/thing/{n}>{name}</a></h3></article>"
    build(
        "<nav><a href=/rooms/{0}>{0}</a></nav>",
        "<p class=brand>The Shop</p>",
        card,
        "<a href={}>{}</a>",
        "<h1>{name}</h1><p class=who>{maker}",
    )
    assert shop.mended() == items and len(items) == 8


def test_one_of_two_rules_to_the_same_page_type(shop):
    for n in range(6):
        shop.web[f"/thing/{n}"] = f"<h1>{NAMES[n]}</h1>"
    page = cards("<a class=top href=/thing/{n}>x</a>", [0, 1]) + cards(
        "<a class=rest href=/thing/{n}>x</a>", range(2, 6)
    )
    items = shop.before(page, "follow: [{css: a.top, to: thing}, {css: a.rest, to: thing}]", "thing: {fields: {a: h1}}")
    assert shop.mended(page.replace("rest", "others")) == items
    assert "[{css: a.top, to: thing}, {css: a.others, to: thing}]" in SITE.read_text()


@pytest.mark.parametrize("follow", ["[a.room]", "[{css: a.room}]"])
def test_each_way_to_write_a_follow_rule(shop, follow):
    for n in range(6):
        shop.web[f"/thing/{n}"] = f"<h1>{NAMES[n]}</h1>"
    page = cards("<a class=room href=/thing/{n}>x</a>") + "<a href=/about>About</a>"
    items = shop.before(page, f"fields: {{name: h1}}\nfollow: {follow}")
    assert shop.mended(page.replace("room", "door")) == items
    assert f"follow: {follow.replace('room', 'door')}" in SITE.read_text()


def test_items_that_have_moved_to_another_page(shop):
    shop.web["/2"] = cards(OLD, range(3, 6))
    shop.before(cards(OLD, range(3)) + "<a class=next href=/2>Next</a>", RULES + "    next: a.next")
    shop.web["/2"] = cards(NEW, range(3))
    items = shop.mended(cards(NEW, range(3, 6)) + "<a href=/2>Next</a>")
    assert [item["maker"] for item in items] == MAKERS[3:6] + MAKERS[:3]


def test_an_anchor_that_other_keys_share(shop):
    rules = "each: div.card\nfields:\n  name: &name h2\n  upper: {css: *name, transform: [upper]}\n  maker: &by i.by"
    shop.before(cards(OLD), rules)
    changed, unsure = shop.repair(cards(OLD.replace("h2", "h3").replace("class=by", "class=who")))
    assert (changed, unsure) == (["main.maker"], ["main.name", "main.upper"])
    assert "anchor" in shop.said and "&name h2" in SITE.read_text() and "&by i.who" in SITE.read_text()


@pytest.mark.parametrize(
    ("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")]
)
def test_the_file_keeps_its_encoding_line_ends_and_mode(shop, mark, encoding):
    shop.before(cards(OLD))
    text = "# Café ☕\r\n" + SITE.read_text().replace("\n", "\r\n")
    SITE.write_bytes(mark + text.encode(encoding))
    SITE.chmod(0o640)
    shop.repair(cards(OLD.replace("class=by", "class=who")))
    assert SITE.read_bytes() == mark + text.replace("i.by", "i.who").encode(encoding)
    assert SITE.stat().st_mode & 0o777 == 0o640


def test_json_pages_are_checked_but_not_repaired(shop):
    shop.before(
        [{"name": name, "by": by} for name, by in zip(NAMES, MAKERS, strict=True)],
        "format: json\neach: '@'\nfields: {name: name, by: by}",
    )
    assert shop.repair() == ([], [])
    assert shop.repair([{"name": name} for name in NAMES]) == ([], ["main.by"])


def test_the_command_shows_a_diff_and_writes_only_when_asked(cli, web):
    web["/"] = cards(OLD)
    cli.write("start_urls: [SITE/]\npages:\n  main:" + RULES)
    cli("repair", "site.yaml", code=1)
    assert "no healthy run and no recordings" in cli.said
    items, text = cli.run(), SITE.read_text()
    cli("repair", "site.yaml")
    assert "Nothing to repair" in cli.said and not cli.out
    web["/"] = cards(NEW)
    cli("repair", "site.yaml")
    assert "-    each: div.card\n+    each: li.tile\n" in cli.out and "finds 6 of 6 known values" in cli.out
    assert SITE.read_text() == text
    cli("repair", "site.yaml", "--write")
    assert cli.run() == items
    web["/"] = None
    cli("repair", "site.yaml", code=1)
    assert "HTTP 404" in cli.said


@pytest.mark.parametrize("source", ["run", "record"])
def test_the_books_definition_on_the_redesigned_practice_site(cli, source):
    SITE.write_text(books_definition(), encoding="utf-8")
    with PracticeSite() as first, PracticeSite(redesigned=True) as second:
        if source == "record":
            cli("record", "site.yaml", "--var", f"site={first.url}")
        else:
            second.redesigned = False
            cli.run("--var", f"site={second.url}")
            second.redesigned = True
        cli("repair", "site.yaml", "--write", "--var", f"site={second.url}")
        manual = (PROJECT / "docs/repair.md").read_text(encoding="utf-8")
        shown = manual.partition("```text\n")[2].partition("```")[0].splitlines()
        assert source == "record" or set(shown) <= set(cli.out.splitlines())
        repaired = cli.run("--var", f"site={second.url}")
        SITE.write_text(books_definition(), encoding="utf-8")
        second.redesigned = False
        assert repaired == cli.run("--var", f"site={second.url}")


POSTS = """
    each: li.story
    fields: {name: h2.name a, url: {css: h2.name a, type: url}}
"""
STORY = "<li class=story><h2 class=name><a href=/s/{n}>{name}</a></h2></li>"
POST = "<article class=post><h2><a href=/s/{n}>{name}</a></h2><p>Written by {maker}.</p></article>"


def test_the_next_each_is_tried_when_the_best_takes_in_comments(shop):
    shop.before(cards(STORY), POSTS)
    comments = cards("<li><article><footer>A reader on <a href=/s/{n}#c>{name}</a></footer></article></li>", [4, 5, 1])
    shop.repair(f"<div>{cards(POST, [7, 6, 0, 1, 2, 3])}</div><aside><ol>{comments}</ol></aside>")
    assert [item["name"] for item in shop.run()] == [NAMES[n] for n in (7, 6, 0, 1, 2, 3)]


def test_a_headings_link_comes_before_text_for_screen_readers(shop, web):
    before = shop.before(cards(STORY), POSTS)
    more = "<a class=more href=/s/{n}>Read on <span class=sr-only>{name}</span></a></article>"
    shop.repair(cards(POST.replace("</article>", more)))
    web["/"] = cards(POST)
    assert shop.run() == before


def test_rows_that_are_never_closed_need_no_repair(shop):
    shop.before(cards(OLD.removesuffix("</div>")))
    assert shop.repair() == ([], [])


@pytest.mark.parametrize("name", ["card", "tile"])
def test_rows_that_have_lost_their_end_tags_are_found_again(shop, name):
    rules = RULES.replace("div.card", "main > div.card")
    items = shop.before(f"<main>{cards(OLD)}</main>", rules)
    assert shop.mended(f"<main>{cards(OLD.removesuffix('</div>').replace('card', name))}</main>") == items
    assert f"each: div.{name}\n" in SITE.read_text(encoding="utf-8")
