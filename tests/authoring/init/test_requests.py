"""Definitions that go on to other pages: an API's next one, the items' own, and one that a browser fills in."""

import json
import shutil
from pathlib import Path

import pytest

from declarative import compile_site
from declarative.authoring.init import Example, Source, draft
from rubberneck.errors import RubberneckError
from tests.authoring.init.pages import CARD, MAKERS, NAMES, ROWS, each, page
from tests.support.server import Reply

SITE = Path("site.yaml")
FAST = {"rate": "1000"}


def init(url, detail=False, **values):
    with Source([url], FAST) as source:
        found = draft(
            SITE, source.read(), source, [Example(name, (one,)) for name, one in values.items()], detail=detail
        )
    SITE.write_text(found.text, encoding="utf-8")
    return found


def run():
    compile_site(SITE, settings={"rate": 1000}).run(output="out.json")
    return json.loads(Path("out.json").read_bytes())


# The first query, the parameter that says where to begin, and what an answer says of the next.
APIS = {
    "link": ("", "from", lambda at: {"links": {"prev": "/api?from=0", "next": at and f"/api?from={at}"}}),
    "cursor": ("", "cursor", lambda at: {"meta": {"next_cursor": at and str(at)}}),
    "end cursor": ("", "after", lambda at: {"pageInfo": {"endCursor": str(at or 8), "hasNextPage": bool(at)}}),
    "token": ("", "pageToken", lambda at: {"nextPageToken": at and str(at)}),
    "page": ("?page=1", "page", lambda at: {}),
    "page in the answer": ("", "page", lambda at: {"page": 1}),
    "offset": ("?offset=0&limit=50", "offset", lambda at: {}),
}


def serve_api(web, paging):
    query, name, onward = APIS[paging]

    def answer(hit):
        at = 3 * int(hit.query.get(name, 1)) - 3 if name == "page" else int(hit.query.get(name, 0))
        pots = [{"title": title, "price": price, "shop": "Pots"} for title, price in ROWS[at : at + 3]]
        return {"data": {"pots": pots}, **onward(at + 3 if at + 3 < len(ROWS) else None)}

    web["/api"] = answer
    return f"{web.url}/api{query}"


@pytest.mark.parametrize("paging", APIS)
def test_an_api_is_read_to_its_end(web, paging):
    found = init(serve_api(web, paging))
    assert run() == [{"title": title, "price": price, "shop": "Pots"} for title, price in ROWS], found.text


def test_examples_work_on_json(web):
    init(serve_api(web, "link"), pot="Oak Tray", cost="12.50")
    assert run() == [{"pot": title, "cost": price} for title, price in ROWS]


@pytest.fixture
def shop(web):
    web["/"] = page(each(CARD.replace("<h3>", "<a href=/help>Help</a><h3>")))
    for n in range(8):
        web[f"/p/{n}"] = page(each("<h1>{name}</h1><p>£{price}</p><dl><dt>Maker<dd>{maker}<dt>Sold<dd>{day}</dl>", [n]))
    return web


def test_detail_adds_what_three_items_pages_say(shop):
    init(shop.url, detail=True)
    assert shop.targets() == ["/", "/p/0", "/p/1", "/p/2"]
    last = {"title": NAMES[7], "url": f"{shop.url}/p/7", "price": 17.5, "maker": MAKERS[7], "sold": 20}
    assert run()[7] == last


def test_a_detail_page_that_cannot_be_opened_is_a_doubt(web):
    web["/"] = page(each(CARD))
    found = init(web.url, detail=True)
    assert not found.page_type.details and found.doubts[0].id == "link-unopened"


def test_an_example_is_looked_for_behind_its_items_link(shop):
    init(shop.url, title=NAMES[4], by=MAKERS[4])
    assert shop.targets()[:2] == ["/", "/p/4"] and len(shop.targets()) == 4
    assert run() == [{"title": title, "by": maker} for title, maker in zip(NAMES, MAKERS, strict=True)]
    with pytest.raises(RubberneckError, match="behind the item's link was tried too"):
        init(shop.url, title=NAMES[4], by="Nobody Known")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_page_that_scripts_fill_in_is_rendered(web):
    web["/"] = '<main></main><script src="/app.js"></script>'
    web["/app.js"] = Reply(
        f"document.querySelector('main').innerHTML = {json.dumps(each(CARD))}", type="text/javascript"
    )
    found = init(web.url)
    assert found.page_type.render and [(item["title"], item["price"]) for item in found.items] == ROWS
