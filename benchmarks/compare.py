"""Crawls one generated shop with each contender in turn, and checks every item.

python -m benchmarks.compare [PRODUCTS [ROUNDS [CONTENDER...]]]
"""

import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import COMMAND, HERE, Cost, digest, nginx, scratch, timed

PEERS = ("scrapling", "scrapy")


def compare(products: int, rounds: int, contenders: Sequence[str]) -> dict[str, Cost]:
    """Each contender's median time and greatest memory."""
    costs: dict[str, list[Cost]] = {contender: [] for contender in contenders}
    with scratch() as shop:
        subprocess.run([sys.executable, HERE / "shop.py", shop, str(products)], check=True)
        with nginx(shop) as url:
            for contender in list(contenders) * rounds:
                costs[contender].append(_crawl(contender, url, shop))
    return {
        contender: Cost(statistics.median(cost.seconds for cost in own), max(cost.megabytes for cost in own))
        for contender, own in costs.items()
    }


def _crawl(contender: str, url: str, shop: Path) -> Cost:
    options = ["-q", "-o", "out.jsonl", "--var", f"site={url}", "--var", f"downloader={contender}"]
    command: list[str | Path] = [COMMAND, "run", HERE / "shop.yaml", *options]
    if contender in PEERS:
        command = [sys.executable, HERE / "peers" / f"{contender}_shop.py", url, "out.jsonl"]
    with scratch() as folder:
        cost = timed(command, folder)
        if digest(folder / "out.jsonl") != digest(shop / "expected.jsonl"):
            sys.exit(f"{contender} gave wrong items")
    return cost


def main(products: str = "10000", rounds: str = "3", *contenders: str) -> None:
    costs = compare(int(products), int(rounds), contenders or ("session_pool", "curl", *PEERS))
    for name, cost in costs.items():
        peers = [peer for peer in PEERS if peer in costs and name not in PEERS]
        print(f"{name:14}{cost}", *(f"  {costs[peer].seconds / cost.seconds:.2f} x {peer}" for peer in peers))


if __name__ == "__main__":
    main(*sys.argv[1:])
