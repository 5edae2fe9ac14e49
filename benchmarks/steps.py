"""Where a page's processor time goes, in a crawl of the generated shop or of the heavy pages.

python -m benchmarks.steps [shop|heavy [DOWNLOADER]]
"""

import subprocess
import sys
import time
from collections import Counter
from contextlib import chdir
from pkgutil import resolve_name
from typing import Any

from benchmarks import heavy
from benchmarks.measure import HERE, nginx, scratch
from declarative import compile_site

# Each step is the time in a function, less that of the steps that it calls.
STEPS = {
    "the exchange": ("rubberneck.downloader.http.base:HttpDownloader", "fetch"),
    "the tree": ("rubberneck.web.tree.html", "parse"),
    "middlewares": ("rubberneck.engine.stages:Stages", "download", "the exchange"),
    "fields and links": ("rubberneck.engine.stages:Stages", "parse", "the tree"),
    "gate, orders and store": ("rubberneck.engine.loop:Loop", "run"),
    "health and output": ("declarative.runs.finish:Finish", "after"),
}


def _clock(owner: Any, name: str, step: str, spent: Counter[str]) -> None:
    function = getattr(owner, name)

    def clocked(*args: Any, **kwargs: Any) -> Any:
        began = time.thread_time_ns()
        try:
            return function(*args, **kwargs)
        finally:
            elapsed = time.thread_time_ns() - began
            spent[step] += elapsed

    setattr(owner, name, clocked)


def main(job: str = "shop", downloader: str = "session_pool") -> None:
    spent: Counter[str] = Counter()
    for step, (owner, name, *_) in STEPS.items():
        _clock(resolve_name(owner), name, step, spent)
    with scratch() as folder, chdir(folder):
        if job == "heavy":
            heavy.write(folder, 2000)
        else:
            subprocess.run([sys.executable, HERE / "shop.py", folder, "10000"], check=True)
        with nginx(folder) as url:
            site = HERE / ("real.yaml" if job == "heavy" else "shop.yaml")
            pages = compile_site(site, vars={"site": url, "downloader": downloader}).run().pages
    for step, (_, _, *inner) in STEPS.items():
        print(f"{step:24}{(spent[step] - sum(spent[one] for one in inner)) / pages / 1000:5.0f} µs")


if __name__ == "__main__":
    main(*sys.argv[1:])
