"""Crawls each of many made-up shops twice, with a fault, a change or an edit in between, and counts wrong verdicts.

python -m benchmarks.faults [--shops 400] [--seed 1] [--expect '{max_drop: 5%}']
"""

import argparse
import json
import random
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.changing_shop import SHAPES, Shop, number_in
from benchmarks.measure import scratch
from declarative import compile_site
from tests.support.server import Web

LISTS = ("next", "range", "param", "categories")
# Each event, with the shapes of shop in which it can happen.
OF_PAGES = {
    **dict.fromkeys(("status 500", "status 403", "status 404", "block page", "cut connection"), SHAPES),
    **dict.fromkeys(("emptied list", "renamed class"), SHAPES),
    **dict.fromkeys(("fatal error", "cut without a length", "half of the items lost"), LISTS),
    **dict.fromkeys(("redirect to another site", "robots.txt", "required price lost"), (*LISTS, "sitemap")),
}
OF_THE_SITE = {
    **dict.fromkeys(("prices all 0", "prices in cents", "fields swapped"), SHAPES),
    **dict.fromkeys(("template shown", "letters garbled", "field emptied"), SHAPES),
    "one product everywhere": ("sitemap",),
    "next turns back": ("next",),
    "addresses ignored": ("range",),
    "block page in a lookup": ("next", "range"),
}
HARMLESS = {
    **dict.fromkeys(("added", "removed", "reordered", "repriced", "all up by a fifth"), SHAPES),
    **dict.fromkeys(("a new where", "a limit"), SHAPES),
    "another each": ("next", "range", "param"),
    "fewer start URLs": ("range",),
    "a category sells out": ("categories",),
    "items slide": ("next", "param", "api"),
    "endless pager": ("next",),
    "login lost": ("next", "param"),
}
IDLE_EDITS = ("", "", "cache", "max_pages", "a lax where", "a new field")
# A run is damaged if it has lost over this share of the values, which is what `max_failed` puts up with.
_DAMAGED = 0.05


class Trial(NamedTuple):
    """`lost` is the share of the right values that the second run lacks."""

    event: str
    kind: str
    is_healthy: bool
    lost: float
    falsely_gone: int


def change(shop, rng, event):
    """Of up to 30% of the stock."""
    stock = list(shop.stock.items())
    for new in range(500, 500 + rng.randint(1, len(stock) * 3 // 10)):
        place = rng.randrange(len(stock))
        if event == "added":
            stock.insert(place, (new, 9))
        elif event == "removed":
            del stock[place]
        elif event == "reordered":
            stock.insert(0, stock.pop(place))
        elif event == "repriced":
            stock[place] = (stock[place][0], new)
    shop.stock = dict(stock)
    if event == "all up by a fifth":
        shop.stock = {number: round(price * 1.2, 2) for number, price in stock}
    elif event == "a category sells out":
        shop.stock = dict(stock[2:])


def edit(definition, name):
    page = definition["pages"]["list"]
    if name == "cache":
        page["cache"] = "7d"
    elif name in ("max_pages", "a limit"):
        definition["settings"] |= {"max_pages": 100_000} if name == "max_pages" else {"max_items": 20}
    elif name in ("a lax where", "a new where"):
        page["where"] = {"price": {"max": 150 if name == "a new where" else 100_000}}
    elif name == "a new field":
        page["fields"]["again"] = page["fields"]["name"]
    elif name == "another each":
        page["each"] = ".card:nth-of-type(-n+3)"
    elif name == "fewer start URLs":
        definition["start_urls"][0]["for"]["n"] = "1..2"


def spoil(shop, rng, fault):
    """One page, some, all from one on, or all. Gives whether a shop that really has less may look just the same."""
    targets = sorted(set(shop.web.targets()), key=lambda target: (len(target), target))
    products = [target for target in targets if target.startswith("/p/")]
    of_lists = fault in ("emptied list", "fatal error", "cut without a length", "half of the items lost")
    is_of_products = products and not of_lists and (shop.shape == "sitemap" or fault != "required price lost")
    pages = products if is_of_products and rng.random() < 0.6 else [page for page in targets if page not in products]
    extent = rng.choice(("one", "one", "some", "the last", "all"))
    count = {"one": 1, "all": len(pages)}.get(extent) or rng.randint(1, len(pages))
    shop.faults = dict.fromkeys(pages[-count:] if extent == "the last" else rng.sample(pages, count), fault)
    if fault == "renamed class":
        return shop.renamed in ("price", "maker", "about", "more") and 2 * count < len(pages)
    if fault not in ("emptied list", "status 404") or pages is products:
        return False
    last_pages = [f"/list/all/{shop.last_page}", *(page for page in pages if page.endswith(("/2", "/3", "/4")))]
    if shop.shape != "categories":
        del last_pages[1:]
    return shop.shape in ("param", "api") or not shop.faults.keys().isdisjoint(last_pages)


def crawl(definition):
    """Whether it was healthy, the values that it found, and the numbers of the items that are said to be gone."""
    Path("shop.yaml").write_text(json.dumps(definition))
    site = compile_site("shop.yaml", settings={"retries": 0, "retry_wait": 0})
    result = site.run()
    values = {(item["name"], name, value) for item in result.rows() for name, value in item.items() if value}
    gone = {number_in(change["key"]["name"]) for change in site.changes() if change["change"] == "gone"}
    return result.healthy, values, gone


def trial(web, elsewhere, rng, expect):
    events = rng.choice((OF_PAGES, OF_PAGES, OF_THE_SITE, HARMLESS, HARMLESS))
    event = rng.choice(list(events))
    web.hits.clear()
    shop = Shop(web, elsewhere, rng, rng.choice(events[event]))
    shop.has_total = event == "half of the items lost" or (
        event not in HARMLESS and shop.shape in LISTS and rng.random() < 0.2
    )
    shop.has_login = event == "login lost"
    shop.has_lookup = event == "block page in a lookup"
    shop.requires_price = event == "required price lost"
    definition = shop.definition() | {"expect": expect}
    is_healthy, right, _ = crawl(definition)
    assert is_healthy, definition
    is_lookalike = events is OF_PAGES and spoil(shop, rng, event)
    if shop.has_lookup:
        shop.faults = {"/lands/2": "block page"}
    shop.trouble = event
    change(shop, rng, event)
    idle_edit = rng.choice(IDLE_EDITS)
    edit(definition, idle_edit)
    edit(definition, event)
    web.hits.clear()
    is_healthy, found, gone = crawl(definition)
    if event == "items slide":
        shop.stock = dict(list(shop.stock.items())[3:])
    lost = len(right - found) / len(right)
    kind = "damaged" if lost > _DAMAGED else "hardly touched"
    if events is HARMLESS:
        kind = "harmless"
        # In these, nothing has changed but the way to the items.
        assert event not in ("items slide", "endless pager", "login lost") or not (is_healthy and lost), event
    elif is_lookalike:
        kind = "like a real change"
    return Trial(f"{shop.shape}: {event}; {idle_edit or 'no edit'}", kind, is_healthy, lost, len(gone & {*shop.stock}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shops", type=int, default=400)
    parser.add_argument("--first", type=int, default=0, help="the number of the first shop")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--expect", type=yaml.safe_load, default={})
    options = parser.parse_args()
    runs = Counter()
    healthy = Counter()
    false_alerts = Counter()
    with Web() as web, Web("127.0.0.2") as elsewhere:
        for number in range(options.first, options.first + options.shops):
            with scratch() as folder, chdir(folder):
                result = trial(web, elsewhere.url, random.Random(f"{options.seed} {number}"), options.expect)
            runs[result.kind] += 1
            healthy[result.kind] += result.is_healthy
            false_alerts[result.kind] += bool(result.falsely_gone)
            if (result.kind, result.is_healthy) in (("damaged", True), ("harmless", False)) or result.falsely_gone:
                print(f"shop {number}: {result}", flush=True)
    for kind, count in sorted(runs.items()):
        print(f"{kind}: {count} runs, {healthy[kind]} healthy, {false_alerts[kind]} with a false gone")


if __name__ == "__main__":
    main()
