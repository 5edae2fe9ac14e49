"""A site whose pages come one after another, so that a run can be stopped at a known place."""

import signal
import threading
import time

from rubberneck.system import IS_WINDOWS
from tests.support.server import links

RULES = "start_urls: [SITE/0]\npages: {main: {fields: {n: {css: h1, type: int}}, next: a}}\n"
ITEMS = [{"n": n} for n in range(6)]


def page(hit):
    number = int(hit.path[1:])
    return f"<h1>{number}</h1>" + (links(f"/{number + 1}") if number < 5 else "")


def interrupted(quick, *args, rules=RULES, site="site.yaml"):
    """Run in this process, with a Ctrl-C while page 2 is in flight."""

    def interrupting(hit):
        del quick.web.routes["/2"]
        if IS_WINDOWS:
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.8)  # a signal ends no wait there, so the engine sees it at its next tick
        else:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.1)
        return page(hit)

    quick.web["*"], quick.web["/2"] = page, interrupting
    quick.write(rules, site)
    quick("run", site, *args, code=130)
    quick.web.hits.clear()
