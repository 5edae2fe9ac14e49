"""Crawls saved real pages with each contender in turn, and checks that all give the same items.

python -m benchmarks.real FOLDER [PAGES [ROUNDS [CONTENDER...]]]

The `.htm` and `.html` files anywhere in FOLDER repeat under distinct URLs. No link in them is followed.
"""

import sys
from itertools import cycle
from pathlib import Path

from benchmarks.compare import EVERYONE, contest, show
from benchmarks.measure import scratch

_PER_INDEX = 100


def write_site(pages: list[bytes], site: Path, count: int) -> None:
    site.mkdir()
    names = [f"page-{number}.html" for number in range(count)]
    for name, page in zip(names, cycle(pages)):
        (site / name).write_bytes(page)
    indexes = {f"index-{first}.html": names[first : first + _PER_INDEX] for first in range(0, count, _PER_INDEX)}
    for name, links in indexes.items():
        (site / name).write_text("".join(f'<a class="page" href="{link}">{link}</a>' for link in links))
    (site / "index.html").write_text("".join(f'<a class="index" href="{link}">{link}</a>' for link in indexes))


def main(saved: str, pages: str = "2000", rounds: str = "3", *contenders: str) -> None:
    with scratch() as folder:
        found = [path.read_bytes() for path in sorted(Path(saved).rglob("*.htm*"))]
        write_site(found or sys.exit(f"{saved} has no pages"), folder / "site", int(pages))
        show(contest("real", folder, int(rounds), contenders or EVERYONE))


if __name__ == "__main__":
    main(*sys.argv[1:])
