"""A list is read to its end, or `init` says why it may not be."""

from types import SimpleNamespace

import pytest

from declarative.app import examples_of
from tests.authoring.init.jobs import POTS, card, cards, column, ids, init, link, prose, run
from tests.authoring.init.pages import MAKERS, page
from tests.support.server import Reply


def serve(web, markup, count=47, first=1):
    """Serve ten pots a page. `markup` gets the page's number and pots, and the numbers of its neighbours."""
    last = first + (count - 1) // 10

    def answer(hit):
        number = int(hit.query.get("page", first))
        start = 10 * (number - first)
        place = SimpleNamespace(number=number, last=last, pots=range(start, min(start + 10, count)))
        place.before = number > first and number - 1
        place.after = number < last and number + 1
        return page(markup(place))

    web["/"] = answer
    return f"{web.url}/"


def plain(place):
    return cards(place.pots) + link(place.after, "Next")


def numbers(place):
    return "".join(link(number, number) for number in range(1, place.last + 1))


PAGERS = {
    "the way back is marked alike": lambda at: (
        link(at.before, "Earlier", "title=Pots") + link(at.after, "Next", "title=Pots")
    ),
    "a likelier link leads elsewhere": lambda at: "<a rel=next href=/join>Next</a>" + link(at.after, "Older posts"),
    "no number is marked as the current": numbers,
    "its words are in another language": lambda at: link(at.before, "Iliyopita") + link(at.after, "Inayofuata"),
    "its only arrow is to the last page": lambda at: link(at.after, "Inayofuata") + link(at.after and at.last, "»"),
    "its arrows are rare signs": lambda at: link(at.after, "⟩") + link(at.after and at.last, "⟫"),
    "the last page links to a copy of itself": lambda at: f"<a href='?page={at.after or at.last}&n={at.number}'>›</a>",
}


@pytest.mark.parametrize("count", [14, 47])
@pytest.mark.parametrize("pager", PAGERS)
def test_every_page_is_read_though(web, pager, count):
    web["/join"] = page("<h1>Join us</h1>")
    found = init(serve(web, lambda place: cards(place.pots) + PAGERS[pager](place), count))
    assert column(run(), "title") == POTS[:count], found.text


def test_pages_that_count_from_zero(web):
    init(serve(web, lambda place: cards(place.pots) + link(place.after, "Inayofuata"), first=0))
    assert column(run(), "title") == POTS


@pytest.mark.parametrize("words", ["⟩", "Inayofuata"])
@pytest.mark.parametrize("path", ["/index{}.html", "/page/{}/"])
def test_pages_that_are_numbered_in_the_path(web, path, words):
    for number in range(1, 6):
        pager = f"<a href={path.format(number + 1)}>{words}</a> <a href={path.format(5)}>⟫</a>" * (number < 5)
        web[path.format(number)] = page(cards(range(10 * number - 10, min(10 * number, 47))) + pager)
    web["/"] = web.routes[path.format(1)]
    init(f"{web.url}/")
    assert column(run(), "title") == POTS


def test_a_value_that_begins_on_the_third_page(web):
    def pots(place):
        noted = (card(pot, more=f"<p class=note>Shelf {pot}</p>" * (pot > 25)) for pot in place.pots)
        return f"<ul class=pots>{''.join(noted)}</ul>" + link(place.after, "Next")

    init(serve(web, pots))
    assert column(run(), "note") == [f"Shelf {pot}" if pot > 25 else None for pot in range(47)]


@pytest.mark.parametrize("cell", ["th", "td"])
def test_a_table_with_titles_of_groups(web, cell):
    def table(place):
        rows = "".join(
            f"<tr><td>{POTS[pot]}<td>open<td><span class={'fresh' if pot < 35 else 'stale'}>{pot} days</span>"
            for pot in place.pots
        )
        header = f"<tr><th>Pot<th>State<th>Age<tr><{cell} colspan=3>Kiln {place.number}"
        return f"<table class=list>{header}{rows}</table>" + link(place.after, "Next")

    init(serve(web, table))
    assert run() == [{"pot": POTS[pot], "state": "open", "age": f"{pot} days"} for pot in range(47)]


def test_a_title_of_a_group_that_is_only_on_a_later_page(web):
    def table(place):
        title = "<tr><th colspan=2>Second kiln <small>(30 pots)</small>"
        rows = "".join(f"{title * (pot == 17)}<tr><td>{POTS[pot]}<td>K-{pot}" for pot in place.pots)
        return f"<table class=list><thead><tr><th>Pot<th>Code<tbody>{rows}</table>" + link(place.after, "Next")

    init(serve(web, table))
    assert column(run(), "pot") == POTS


@pytest.mark.parametrize("count", [8, 14])
def test_a_featured_post_of_a_short_blog(web, count):
    def post(pot, kind="post"):
        heading = f"<h2><a href=/pot/{pot}>{POTS[pot]}</a></h2>"
        return f"<article class={kind}>{heading}<time>2025-03-{pot + 10}</time><p>Fired {pot} times</p></article>"

    def posts(place):
        featured = f"<aside id=featured>{post(0, 'lead')}</aside>" * (place.number == 1)
        others = "".join(f"<li>{post(pot)}" for pot in place.pots if pot)
        return f"{featured}<ol>{others}</ol>" + link(place.after, "Next")

    init(serve(web, posts, count))
    assert column(run(), "title") == POTS[:count]


def test_a_table_whose_names_are_now_words_and_now_figures(web):
    files = [{"mode": "rw", "title": f"f{number}.txt"} for number in range(40)]
    rows = "".join(f"<tr><td>rw<td><a href=/{file['title']}>{file['title']}</a>" for file in files)
    web["/"] = page(f"<table class=list><tr><th>Mode<th>Name{rows}</table>")
    init(f"{web.url}/")
    assert run() == [file | {"url": f"{web.url}/{file['title']}"} for file in files]


def test_a_heading_that_is_built_like_those_of_the_items(web):
    def log(place):
        entries = "".join(
            f"<div class=top><a class=title href=/pot/{pot}><span class=age>long ago</span>{POTS[pot]}</a></div>"
            f"<div class=entry><span class=maker>{MAKERS[pot // 8]}</span> <span class=code>K-{pot}</span></div>"
            for pot in place.pots
        )
        return f"<div class=top><a class=title href=/shed>The shed</a></div>{entries}" + link(place.after, "Next")

    init(serve(web, log))
    assert column(run(), "url") == [f"{web.url}/pot/{pot}" for pot in range(47)]


def test_the_way_up_from_a_folder_is_no_item(web):
    files = "".join(f"<a href='{pot}.txt'>{POTS[pot]}</a>  03-Mar-2025 10:00  {pot}\n" for pot in range(20))
    web["/files/"] = f"<html><h1>Index of /files/</h1><pre><a href=../>../</a>\n{files}</pre>"
    init(f"{web.url}/files/")
    assert column(run(), "title") == POTS[:20]


def test_keys_that_differ_only_after_the_third_page(web):
    rows = [{"name": POTS[pot], "is_sold": pot > 40, "buyer": "Ada" if pot > 40 else None} for pot in range(47)]

    def answer(hit):
        first = int(hit.query.get("at", 0))
        return Reply({"pots": rows[first : first + 10], "next": f"/?at={first + 10}" if first < 40 else None})

    web["/"] = answer
    init(f"{web.url}/")
    assert run() == rows


def test_a_post_has_its_author_and_text_under_those_names(web):
    posts = "".join(
        f"<article><h2><a href=/pot/{pot}>{POTS[pot]}</a></h2><p>Kiln K-{pot}</p>"
        f"<address>By <a href=/maker/{pot % 3}>{MAKERS[pot % 3]}</a></address></article>"
        for pot in range(6)
    )
    web["/"] = page(posts)
    for pot in range(6):
        web[f"/pot/{pot}"] = page(f"<article><h1>{POTS[pot]}</h1>{prose(POTS[pot])}</article>")
    init(f"{web.url}/", detail=True)
    posts = sorted(run(), key=lambda post: post["url"])
    assert column(posts, "author") == MAKERS[:3] * 2
    assert all(f"{post['title']}, try 4" in post["text"] for post in posts)


def test_only_three_pages_are_fetched(web):
    assert init(serve(web, plain)).pages == 3
    assert web.targets() == ["/", "/?page=2", "/?page=3"]


@pytest.mark.parametrize(
    ("after", "doubts"),
    [
        ("<a href='?view=2'>Next</a>", ["next-nothing-new"]),
        ("<button>Load more</button>", ["pager-not-followed"]),
        ("<div class=pager><p class=pager-next><button>less recent</button></div>", ["pager-not-followed"]),
        ("<p>Page 1 / 5</p>", ["pager-not-followed"]),
        ("<p>Page 1 of 1</p>", []),
        ("<p>1–10 of 47</p>", ["fewer-than-stated"]),
        ("<a href=/help>Next steps</a>", []),
        ("<li class=disabled><a href=#>Next</a>", []),
    ],
)
def test_a_list_without_next_is_doubted_if_it_seems_to_go_on(web, after, doubts):
    found = init(serve(web, lambda place: cards(place.pots) + after))
    assert found.page_type.next is None and ids(found) == doubts


@pytest.mark.parametrize("examples", [[], [("title", POTS[1]), ("price", "4.50")]])
def test_a_class_that_only_the_first_pages_rows_have_is_not_relied_on(web, examples):
    def markup(place):
        rows = "".join(card(number, "fresh" if place.number == 1 else "") for number in place.pots)
        return f"<ul>{rows}</ul>{link(place.after, 'Next')}"

    found = init(serve(web, markup), examples_of(examples))
    assert column(run(), "title") == POTS, found.text


def test_a_featured_item_above_the_first_pages_list_is_taken_in(web):
    def markup(place):
        if place.number > 1:
            return plain(place)
        return f"<aside><ol>{card(0, 'star')}</ol></aside>{cards(place.pots[1:])}{link(place.after, 'Next')}"

    init(serve(web, markup))
    assert column(run(), "title") == POTS


@pytest.mark.parametrize("line", ["Posted by {maker} in Kiln {kiln}", "{maker} · Kiln {kiln}"])
def test_values_that_share_a_line_get_a_field_each(web, line):
    lines = [line.format(maker=maker, kiln=number % 3) for number, maker in enumerate(MAKERS)]
    web["/"] = page("".join(card(number, more=f"<small>{text}</small>") for number, text in enumerate(lines)))
    assert {MAKERS[4], "Kiln 1"} <= set(init(web.url).items[4].values())


def test_a_pinned_item_is_kept_once(web):
    init(serve(web, lambda place: cards(dict.fromkeys([0, *place.pots])) + link(place.after, "Next")))
    assert column(run(), "title") == POTS


def test_all_of_a_tables_columns_are_kept(web):
    def row(number):
        late = "Chipped" if number > 40 else ""
        mixed = "<code>NULL</code>" if number % 5 else f"Shelf {number}"
        return f"<tr><td>{POTS[number]}<td>{late}<td><img src=/i.png alt={number % 2 == 0}><td>Kent<td>{mixed}"

    header = "<tr><th>Name<th>Faults<th>Glazed<th>County<th>Kept"
    init(serve(web, lambda place: f"<table>{header}{''.join(map(row, place.pots))}</table>{link(place.after, 'Next')}"))
    assert run()[45] == {"name": POTS[45], "faults": "Chipped", "glazed": "False", "county": "Kent", "kept": "Shelf 45"}


def test_a_date_among_other_words_gets_a_column(web):
    def dated(number):
        return card(
            number, more=f"<small>Fired in kiln {number % 3} by the night shift on {number + 1} May 2025</small>"
        )

    web["/"] = page("".join(map(dated, range(9))))
    assert str(init(web.url).items[2]["date"]) == "2025-05-03"


@pytest.mark.parametrize(
    ("heading", "has_numbers", "is_total"),
    [
        ("47 results", False, True),
        ("<b>47</b> pots", True, True),
        ("Showing {first}–{last} of 47", False, True),
        ("({first}-{last}/47)", False, True),
        ("900 records", True, False),
        ("900 records in all our shops", False, False),
        ("About 50 results", False, False),
        ("Page {number} of 47", False, False),
    ],
)
def test_a_count_that_fits_is_the_total(web, heading, has_numbers, is_total):
    def markup(place):
        said = heading.format(first=place.pots[0] + 1, last=place.pots[-1] + 1, number=place.number)
        return f"<p class=count>{said}</p>{plain(place)}<div>{numbers(place) if has_numbers else ''}</div>"

    assert (init(serve(web, markup)).page_type.total is not None) == is_total


@pytest.mark.parametrize(
    ("stated", "beyond", "doubts"),
    [(47, None, []), (470, None, ["last-page-missing"]), (470, Reply(status=404), ["last-page-missing"])],
)
def test_a_count_is_no_total_if_the_site_has_no_page_for_its_end(web, stated, beyond, doubts):
    address = serve(web, lambda place: f"<p class=count>{stated} results</p>{plain(place)}")
    if beyond:
        web["/?page=47"] = beyond
    found = init(address)
    assert ids(found) == doubts and (found.page_type.total is None) == bool(doubts)
    assert web.targets()[-1] == f"/?page={-(-stated // 10)}" and len(run()) == 47


def test_an_example_is_read_from_the_items_page_before_a_class_name(web):
    kinds = ["Stone Ware", "Raku"] * 4
    web["/"] = page("".join(card(n, f"pot kind-{kind.lower().replace(' ', '-')}") for n, kind in enumerate(kinds)))
    for number, kind in enumerate(kinds):
        web[f"/pot/{number}"] = page(f"<h1>{POTS[number]}</h1><p>Made as <i class=kind>{kind}</i></p>")
    init(web.url, examples_of([("title", POTS[1]), ("kind", "Raku")]))
    assert column(run(), "kind") == kinds


@pytest.mark.parametrize(("first", "is_an_item"), [(("Pot", "Weight"), False), (("Big Jar", "Unknown"), True)])
def test_a_header_that_is_built_like_the_rows_is_no_item(web, first, is_an_item):
    rows = [first, *((POTS[number], 300 + number) for number in range(8))]
    web["/"] = page("".join(f"<div class=row><b class=name>{a}</b><i class=grams>{b}</i></div>" for a, b in rows))
    found = init(web.url, examples_of([("name", POTS[2]), ("grams", "302")]))
    assert column(found.items, "name") == [name for name, _ in rows[0 if is_an_item else 1 :]]
