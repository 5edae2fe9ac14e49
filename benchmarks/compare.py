"""Crawls one generated shop with each contender in turn, and checks every item.

python -m benchmarks.compare [PRODUCTS [ROUNDS [CONTENDER...]]]

A contender may be the path of another installation's rubberneck-yaml, such as one on a free-threaded Python.
"""

import shutil
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import COMMAND, HERE, Cost, digest, nginx, scratch, timed

PEERS = ("scrapling", "scrapy")
EVERYONE = ("session_pool", "curl", *PEERS)


def compare(products: int, rounds: int, contenders: Sequence[str]) -> dict[str, Cost]:
    with scratch() as shop:
        subprocess.run([sys.executable, HERE / "shop.py", shop, str(products)], check=True)
        return contest("shop", shop, rounds, contenders)


def contest(job: str, folder: Path, rounds: int, contenders: Sequence[str]) -> dict[str, Cost]:
    """Each contender's median time and greatest memory. Without `expected.jsonl`, the first one's items are taken."""
    costs: dict[str, list[Cost]] = {contender: [] for contender in contenders}
    expected, found = folder / "expected.jsonl", "out.jsonl"
    with nginx(folder) as url:
        for contender in list(contenders) * rounds:
            with scratch() as own:
                costs[contender].append(timed(_command(job, contender, url, found), own))
                if not expected.exists():
                    shutil.copy(own / found, expected)
                if digest(own / found) != digest(expected):
                    sys.exit(f"{contender} gave other items")
    return {
        contender: Cost(statistics.median(cost.seconds for cost in own), max(cost.megabytes for cost in own))
        for contender, own in costs.items()
    }


def _command(job: str, contender: str, url: str, output: str) -> list[str | Path]:
    if contender in PEERS:
        return [sys.executable, HERE / "peers" / f"{contender}_{job}.py", url, output]
    program, downloader = (Path(contender).resolve(), "session_pool") if "/" in contender else (COMMAND, contender)
    options = ["-q", "-o", output, "--var", f"site={url}", "--var", f"downloader={downloader}"]
    return [program, "run", HERE / f"{job}.yaml", *options]


def show(costs: dict[str, Cost]) -> None:
    for name, cost in costs.items():
        peers = [peer for peer in PEERS if peer in costs and name not in PEERS]
        print(f"{name:14}{cost}", *(f"  {costs[peer].seconds / cost.seconds:.2f} x {peer}" for peer in peers))


def main(products: str = "10000", rounds: str = "3", *contenders: str) -> None:
    show(compare(int(products), int(rounds), contenders or EVERYONE))


if __name__ == "__main__":
    main(*sys.argv[1:])
