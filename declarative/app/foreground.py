"""Runs in the process of a command, with a person or a timer waiting for them."""

import gc
import logging
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from threading import Event

from declarative.app.site import Site
from declarative.app.watchdog import watchdog
from declarative.runs.options import RunOptions
from declarative.runs.result import Result
from rubberneck.engine import on_signals
from rubberneck.export import abandon
from rubberneck.logger import ProgressLogger


def run_here(site: Site, options: RunOptions, *, shows_progress: bool = False, verbose: bool = False) -> Result:
    """Run a site that is ready. The process is the run's: if it hangs, a second signal kills it."""
    if shows_progress:
        options = replace(options, logger=ProgressLogger(verbose=verbose))
        if "logger" in site.components:
            logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
            logging.getLogger("rubberneck").setLevel(logging.DEBUG if verbose else logging.INFO)
    with watchdog():
        return site.execute(options)


def work(site: Site, say: Callable[[str], None], trace: Callable[[str], None] | None) -> tuple[str, int, int]:
    """Work for the site's run on a cluster. Gives the worker's name, its count of downloads and the exit status."""
    worker = site.worker(say, trace)
    with on_signals([signal.SIGINT, signal.SIGTERM], lambda received: worker.stop(now=len(received) > 1)) as received:
        worker.run()
    return worker.name, worker.done, 128 + received[0] if received else 0


def wait_until(due: float, announce: Callable[[float], None]) -> None:
    """Wait by the clock, which goes on while the machine sleeps. `announce` gets the seconds, if there are any."""
    gc.collect()
    with on_signals([signal.SIGTERM], lambda received: sys.exit(128 + received[0])):
        if due > time.time():
            announce(due - time.time())
        while (left := due - time.time()) > 0:
            time.sleep(min(left, 60))


def until_signal(keep_going: Callable[[Event], None]) -> int:
    """Call a function with an event that Ctrl-C or SIGTERM sets, and give the exit status."""
    stopping = Event()
    with on_signals([signal.SIGINT, signal.SIGTERM], lambda received: stopping.set()) as received:
        keep_going(stopping)
    # A service manager takes anything but 0 after its own SIGTERM for a failure.
    return 130 if signal.SIGINT in received else 0


def abandon_errors() -> None:
    """Stop writing to a standard error that nobody reads."""
    abandon(sys.stderr.buffer)
