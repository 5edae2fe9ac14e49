"""Each kind of address gets the rules that suit it."""

import gzip
import json
from pathlib import Path

import pytest

from declarative import compile_site
from declarative.app import Account, LoginNeeded, examples_of
from rubberneck.errors import RubberneckError
from tests.authoring.init.jobs import POTS, SITE, cards, column, init, prose, run
from tests.authoring.init.pages import page
from tests.authoring.init.test_login import PASSWORD, club
from tests.support.server import Reply


def rss(hit):
    first = 10 * int(hit.query.get("paged", 1)) - 10
    entries = "".join(
        f"""<item><title>{name}</title><link>/pot/{number}</link><dc:creator>Ada</dc:creator><category>Clay</category>
        <pubDate>03 Mar 2025 10:00:00 GMT</pubDate><description>&lt;p>A &lt;b>pot&lt;/b></description></item>"""
        for number, name in list(enumerate(POTS))[first : first + 10]
    )
    return f'<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Pots</title>{entries}</channel></rss>'


def atom(hit):
    first = int(hit.query.get("at", 0))
    entries = "".join(
        f"""<entry><title>{name}</title><link rel="edit" href="/edit"/><link href="/pot/{number}"/>
        <author><name>Ada</name></author><category term="Clay"/><updated>2025-03-03T10:00:00Z</updated>
        <content type="html">&lt;p>A &lt;b>pot&lt;/b></content></entry>"""
        for number, name in list(enumerate(POTS))[first : first + 10]
    )
    onward = f'<link rel="next" href="/?at={first + 10}"/>' if first < 40 else ""
    return f'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">{onward}{entries}</feed>'


@pytest.mark.parametrize("media_type", ["application/xml", "text/html"])
@pytest.mark.parametrize("feed", [rss, atom])
def test_a_feed_and_its_older_pages(web, feed, media_type):
    web["/"] = lambda hit: Reply(feed(hit), type=media_type)
    init(web.url)
    items = run()
    assert column(items, "title") == POTS
    assert items[46] == {
        "title": POTS[46],
        "url": f"{web.url}/pot/46",
        "date": "2025-03-03T10:00:00+00:00",
        "description": "A pot",
        "author": "Ada",
        "categories": ["Clay"],
    }


ROWS = [[number, name] for number, name in enumerate(POTS)]
NAMED_ROWS = {
    "names": {"columns": ["id", "name"], "rows": ROWS},
    "objects": {"meta": {"view": {"columns": [{"name": "id"}, {"name": "name"}]}}, "data": ROWS},
    "a first row": [["id", "name"], *ROWS],
}


@pytest.mark.parametrize("shape", NAMED_ROWS)
def test_rows_that_are_arrays(web, shape):
    web["/"] = NAMED_ROWS[shape]
    assert init(web.url).items == [{"id": number, "name": name} for number, name in ROWS]


# The parameter, the first pot for its value, and what an answer says when more pots begin at some number.
APIS = {
    "a continuation": ("go", int, lambda at: {"continue": {"continue": "-", "go": str(at)}}),
    "links with rel": ("at", int, lambda at: {"links": [{"rel": "next", "href": f"/?at={at}"}]}),
    "an annotation": ("at", int, lambda at: {"@odata.nextLink": f"/?at={at}"}),
    "pages from 0": ("page", lambda text: 10 * int(text), lambda at: {}),
    "pages from 1": ("page", lambda text: 10 * int(text) - 10, lambda at: {}),
    "a nested page": ("paging[page]", lambda text: 10 * int(text) - 10, lambda at: {"paging": {"page": at // 10}}),
    "only a total": ("skip", int, lambda at: {"total": 47}),
}


@pytest.mark.parametrize("paging", APIS)
def test_an_api_is_read_to_its_end(web, paging):
    name, first_of, onward = APIS[paging]

    def answer(hit):
        first = first_of(hit.query[name]) if name in hit.query else 0
        pots = [{"id": number, "title": title} for number, title in ROWS[first : first + 10]]
        return {"pots": pots, **(onward(first + 10) if first < 40 else {})}

    web["/"] = answer
    found = init(web.url)
    assert column(run(), "title") == POTS, found.text


def test_html_in_json_is_made_plain_and_link_objects_are_left_out(web):
    web["/"] = [
        {"title": f"Cup &amp; <i>lid</i> {n}", "size": f"<{n} cm", "_links": {"self": {"href": f"/{n}"}}}
        for n in range(4)
    ]
    assert init(web.url).items[1] == {"title": "Cup & lid 1", "size": "<1 cm"}


def test_an_api_that_shows_browsers_a_view_is_asked_for_its_json(web):
    data = [{"title": title} for title in POTS]
    web["/"] = lambda hit: data if hit.headers["Accept"] == "application/json" else f"<pre>{json.dumps(data)}</pre>"
    init(web.url)
    assert run() == data


@pytest.mark.parametrize("media_type", ["text/csv", "text/plain", "application/octet-stream"])
def test_csv(web, media_type):
    web["/pots.csv"] = Reply("Pot name;2025;Code\nMug;3;007\nJar;12;12\n", type=media_type)
    init(f"{web.url}/pots.csv")
    assert run() == [
        {"pot_name": "Mug", "column_2": 3, "code": "007"},
        {"pot_name": "Jar", "column_2": 12, "code": "12"},
    ]
    assert init(f"{web.url}/pots.csv", examples_of([("what", "Jar")])).items == [{"what": "Mug"}, {"what": "Jar"}]


def test_a_csv_whose_first_row_has_an_empty_cell_raises_no_doubt(web):
    web["/pots.csv"] = Reply("name,note\nMug,\nJar,tall\nJug,wide\n", type="text/csv")
    assert init(f"{web.url}/pots.csv").doubts == []


def sitemap(web, paths, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{web.url}{path}</loc></{entry}>" for path in paths)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


@pytest.mark.parametrize("path", ["/index.xml", "/pots.xml.gz"])
def test_a_sitemap_gives_its_pages(web, path):
    for number in range(12):
        web[f"/pot/{number}"] = page(f"<h1>{POTS[number]}</h1><dl><dt>Kiln<dd>K{number}</dl>")
    listed = sitemap(web, [f"/pot/{number}" for number in range(12)])
    web["/pots.xml.gz"] = Reply(gzip.compress(listed.encode()), type="application/gzip")
    web["/index.xml"] = Reply(sitemap(web, ["/pots.xml.gz"], "sitemapindex", "sitemap"), type="application/xml")
    init(web.url + path)
    assert sum("/pot/" in target for target in web.targets()) == 4
    assert run() == [{"title": POTS[n], "kiln": f"K{n}", "url": f"{web.url}/pot/{n}"} for n in range(12)]


def post(number, more=""):
    return page(f"<meta name=author content='Ada Potts'><article><h1>{POTS[number]}</h1>{prose('It')}{more}</article>")


def test_an_article_is_one_item_whatever_sections_it_has(web):
    web["/"] = post(1, "".join(f"<section><h2>Part {name}</h2>{prose(name)}</section>" for name in "ABCD"))
    (item,) = init(web.url).items
    assert (item["title"], item["author"], item["text"].count("slow wheel")) == (POTS[1], "Ada Potts", 25)


def test_a_blog_of_whole_posts_is_still_a_list(web):
    web["/"] = page("".join(f"<article><h2><a href=/{n}>{POTS[n]}</a></h2>{prose(n)}</article>" for n in range(5)))
    assert column(init(web.url).items, "title") == POTS[:5]


def test_detail_adds_each_posts_text(web):
    web["/"] = page(cards(range(4)))
    web["*"] = lambda hit: post(int(hit.path[5:])) if hit.path.startswith("/pot/") else None
    init(web.url, detail=True)
    assert [item["text"].count("slow wheel") for item in run()] == [5] * 4


@pytest.mark.parametrize("has_a_sitemap", [False, True])
def test_markdown_saves_the_pages_under_the_address(web, has_a_sitemap):
    links = "<a href=/care/wash>Wash</a> <a href=/careers>Jobs</a> <a href=/care/plan.pdf>Plan</a>"
    paths = ["/care", "/care/wash", "/care/unlinked", "/careers"]
    for number, path in enumerate(paths):
        web[path] = post(number, links)
    if has_a_sitemap:
        web["/sitemap.xml"] = Reply(sitemap(web, paths), type="application/xml")
    init(f"{web.url}/care", as_markdown=True)
    compile_site(SITE).run()
    assert sorted(path.stem for path in Path("site").iterdir()) == sorted(POTS[: 3 if has_a_sitemap else 2])


def test_a_login_is_written_without_its_password(web, monkeypatch):
    url = club(web)
    with pytest.raises(LoginNeeded, match="--login"):
        init(url)
    found = init(url, account=Account("ada", PASSWORD))
    assert "otter" not in found.text and list(found.variables) == ["RUBBERNECK_PASSWORD"]
    monkeypatch.setenv("RUBBERNECK_PASSWORD", PASSWORD)
    assert len(run()) == 8


def test_a_run_that_finds_only_a_login_form_says_so(web, cli):
    club(web)
    cli.crawl("start_urls: [SITE/pots]\npages: {pots: {each: li.card, fields: {title: h3}}}", code=1)
    assert "login form" in cli.said


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("cookies", "{session: %s, lang: en}"),
        ("headers", "{X-Key: %s, Accept-Language: de}"),
        ("auth", "{user: ada, password: %s}"),
    ],
)
def test_a_secret_setting_becomes_a_placeholder(web, monkeypatch, name, typed):
    secret = "b4dger-sett"
    web["/"] = page(cards(range(5)).replace("</h3>", f" {secret}</h3>").replace("</a>", ""))
    found = init(web.url, overrides={name: typed % secret, "robots": "false", "timeout": "5s", "max_items": "2"})
    assert "b4dger" not in found.text + repr(found.items) + repr(found.lists)
    (variable,) = found.variables
    monkeypatch.setenv(variable, secret)
    assert len(run()) == 5 and "robots: false" in found.text and f"{name}:" in found.text


def test_a_file_of_another_kind_is_refused(web):
    web["/"] = Reply(b"\x89PNG\r\n\x1a\n\0\0", type="image/png")
    with pytest.raises(RubberneckError, match="not a page"):
        init(web.url)
