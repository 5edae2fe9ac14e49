"""Crawls each of many made-up shops twice, with a fault or a harmless change in between, and counts wrong verdicts.

python -m benchmarks.faults [--shops 400] [--seed 1] [--expect '{max_drop: 5%}']
"""

import argparse
import random
from collections import Counter
from contextlib import chdir
from pathlib import Path

from benchmarks.changing_shop import FAULTS, Shop
from benchmarks.measure import scratch
from declarative import compile_site
from tests.support.command import read_items
from tests.support.server import Web

CHANGES = ("added", "removed", "reordered", "repriced")
# A run is damaged if it has lost over this share of the values.
_DAMAGED = 0.05


def change(shop, rng):
    """Of up to 30% of the stock."""
    kind, stock = rng.choice(CHANGES), list(shop.stock.items())
    count = rng.randint(1, len(stock) * 3 // 10)
    for new in range(500, 500 + count):
        place = rng.randrange(len(stock))
        if kind == "added":
            stock.insert(place, (new, 9))
        elif kind == "removed":
            del stock[place]
        elif kind == "reordered":
            stock.insert(0, stock.pop(place))
        else:
            stock[place] = (stock[place][0], new)
    shop.stock = dict(stock)
    return f"{shop.shape}: {kind}"


def spoil(shop, rng):
    """One page, some, all from one on, or all: of the list pages or of the products' pages."""
    fault, targets = rng.choice(FAULTS), sorted(set(shop.web.targets()), key=lambda target: (len(target), target))
    products = [target for target in targets if target.startswith("/p/")]
    where = "products" if products and fault != "emptied list" and rng.random() < 0.4 else "lists"
    pages = products if where == "products" else [target for target in targets if target not in products]
    extent = rng.choice(("one", "one", "some", "the last", "all"))
    count = {"one": 1, "all": len(pages)}.get(extent) or rng.randint(1, len(pages))
    shop.faults = dict.fromkeys(pages[-count:] if extent == "the last" else rng.sample(pages, count), fault)
    return f"{shop.shape}: {fault}{f' {shop.renamed}' * (fault == 'renamed class')} on {extent} of the {where}"


def crawl():
    """Whether it was healthy, and the values that it found."""
    summary = compile_site("shop.yaml", settings={"retries": 0, "retry_wait": 0}).run()
    items = read_items(summary.outputs[0])
    return summary.healthy, {(item["name"], name) for item in items for name, value in item.items() if value}


def trial(web, rng, expect):
    """What happened to the shop, what kind of run that made, whether it was called healthy, and its share lost."""
    web.hits.clear()
    shop = Shop(web, rng)
    Path("shop.yaml").write_text(f"{shop.definition()}\nexpect: {expect}\n")
    is_healthy, before = crawl()
    assert is_healthy, shop.definition()
    if rng.random() < 0.4:
        return change(shop, rng), "harmless", crawl()[0], 0
    event = spoil(shop, rng)
    is_healthy, after = crawl()
    lost = len(before - after) / len(before)
    return event, "damaged" if lost > _DAMAGED else "hardly touched", is_healthy, lost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shops", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--expect", default="{}")
    options = parser.parse_args()
    runs, healthy = Counter(), Counter()
    with Web() as web:
        for number in range(options.shops):
            with scratch() as folder, chdir(folder):
                event, kind, is_healthy, lost = trial(web, random.Random(f"{options.seed} {number}"), options.expect)
            runs[kind] += 1
            healthy[kind] += is_healthy
            if (kind, is_healthy) in (("damaged", True), ("harmless", False)):
                print(f"shop {number}, {event}: {f'replaced the output, {lost:.0%} lost' if lost else 'false alarm'}")
    for kind, count in sorted(runs.items()):
        print(f"{kind}: {count} runs, {healthy[kind]} healthy, {count - healthy[kind]} unhealthy")


if __name__ == "__main__":
    main()
