"""What day 2 costs with `incremental`: in requests, and in memory.

python -m benchmarks.incremental shop [PRODUCTS]
python -m benchmarks.incremental known [ITEMS]
"""

import json
import random
import sys
from pathlib import Path

from benchmarks.measure import COMMAND, digest, nginx, scratch, timed

PER_PAGE = 20
_ROWS = 1000
_LOGGED = "access_log requests.log;"
_SHOP = """
start_urls: [SITE/list/0.html]
pages:
  listing: {each: li, fields: {code: b, price: {css: i, type: int}}, detail: {css: a, to: product}, next: a.next}
  product: {fields: {story: p}}
incremental: {key: [code]}
"""
_KNOWN = """
start_urls: [SITE/list/0.html]
pages:
  listing: {each: li, fields: {code: b, price: {css: i, type: int}}, next: {css: a.next, until: known}}
incremental: {key: [code]}
"""


def write_list(folder: Path, number: int, rows: list[tuple[int, int]], following: int | None) -> None:
    cards = "".join(f"<li><b>c{code}</b><i>{price}</i><a href=/p/{code}.html>see</a></li>" for code, price in rows)
    onward = "" if following is None else f"<a class=next href=/list/{following}.html>next</a>"
    (folder / "site/list").mkdir(parents=True, exist_ok=True)
    (folder / f"site/list/{number}.html").write_text(f"<html><body><ul>{cards}</ul>{onward}</body></html>")


def stock(folder: Path, prices: dict[int, int], changed: dict[int, int]) -> int:
    """Write the list, and the pages of the `changed` products. Gives how many pages the list has."""
    rows = list(prices.items())
    pages = -(-len(rows) // PER_PAGE)
    for number in range(pages):
        following = number + 1 if number + 1 < pages else None
        write_list(folder, number, rows[number * PER_PAGE : (number + 1) * PER_PAGE], following)
    (folder / "site/p").mkdir(exist_ok=True)
    for code, price in changed.items():
        (folder / f"site/p/{code}.html").write_text(f"<html><body><p>{code} at {price}</p></body></html>")
    return pages


def shop(products: int = 10_000) -> None:
    """One product in a hundred changes: half of those are new, at the top, and half have another price."""
    prices = {code: 100 + code % 900 for code in range(products)}
    half = products // 200
    new = dict.fromkeys(range(products, products + half), 50)
    repriced = {code: prices[code] + 1 for code in random.Random(1).sample(range(products), half)}
    later = new | prices | repriced
    with scratch() as folder, nginx(folder, _LOGGED) as url:
        (folder / "site.yaml").write_text(_SHOP.replace("SITE", url))
        counted = 0
        for day, (listed, changed) in enumerate([(prices, prices), (later, new | repriced)], 1):
            # With robots.txt.
            fewest = stock(folder, listed, changed) + len(changed) + 1
            cost = timed([COMMAND, "run", "site.yaml", "-q"], folder)
            requests = len((folder / "requests.log").read_bytes().splitlines()) - counted
            counted += requests
            print(f"day {day}: {requests:,} requests, {requests / fewest:.2f} times the fewest, {fewest:,};{cost}")
        items = map(json.loads, (folder / "site.jsonl").read_bytes().splitlines())
        found = [(item["code"], item["price"], item["story"]) for item in items]
    if found != [(f"c{code}", price, f"{code} at {price}") for code, price in later.items()]:
        sys.exit("day 2's output is not the shop")
    if requests > 1.05 * fewest:
        sys.exit("day 2 made too many requests")


def known(items: int = 1_000_000) -> None:
    """Day 2 has one page of new items, and its output all. The same with a tenth of the items shows the growth."""
    for pages in (max(items // _ROWS // 10, 2), items // _ROWS):
        with scratch() as folder, nginx(folder) as url:
            (folder / "site.yaml").write_text(_KNOWN.replace("SITE", url))
            for name, newest, options in (("day 1", 0, []), ("day 2", -1, []), ("--full", -1, ["--full"])):
                for number, page in enumerate(range(newest, pages)):
                    rows = [(code, 100 + code % 900) for code in range(page * _ROWS, (page + 1) * _ROWS)]
                    write_list(folder, number, rows, number + 1 if page + 1 < pages else None)
                cost = timed([COMMAND, "run", "site.yaml", "-q", *options], folder)
                if (found := digest(folder / "site.jsonl")[0]) != (pages - newest) * _ROWS:
                    sys.exit(f"the output of {name} has {found} items")
                print(f"{name:7}{found:>10,} items{cost}", flush=True)


if __name__ == "__main__":
    jobs = {"shop": shop, "known": known}
    for job in sys.argv[1:2] or jobs:
        jobs[job](*map(int, sys.argv[2:]))
