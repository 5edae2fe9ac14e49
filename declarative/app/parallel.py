"""Runs several sites at once, each in a process of its own."""

import signal
import time
from collections import deque
from collections.abc import Callable, Sequence

from declarative.app.process import RunProcess
from declarative.app.site import Site
from declarative.app.standing import Standing
from declarative.runs.options import RunOptions
from rubberneck.engine import on_signals, sharing_pace
from rubberneck.errors import RubberneckError

_GLANCE = 0.05


def run_together(
    sites: Sequence[Site], options: RunOptions, at_once: int, on_end: Callable[[Site, Standing], None]
) -> int | None:
    """Run sites that are ready. A signal leaves those under way to be resumed, begins no other, and is returned."""
    task = {name: getattr(options, name) for name in ("outputs", "mode", "accept", "full", "limit", "cluster")}
    task["log"] = str(options.log) if options.log else None
    waiting = deque(sites)
    running: dict[RunProcess, Site] = {}

    def stop(received: list[int]) -> None:
        for process in list(running):
            process.stop(within=2 if len(received) > 1 else None)

    with sharing_pace(), on_signals([signal.SIGINT, signal.SIGTERM], stop) as received:
        while running or (waiting and not received):
            while waiting and len(running) < at_once and not received:
                site = waiting.popleft()
                running[site.start(**task)] = site
            time.sleep(_GLANCE)
            for process, site in list(running.items()):
                if not process.is_running:
                    del running[process]
                    on_end(site, standing_after(site, process))
                elif received and not process.was_stopped:
                    process.stop()
    return received[0] if received else None


def standing_after(site: Site, process: RunProcess) -> Standing:
    """Tell how a child's run went, once it has ended."""
    outcome = process.result()
    assert outcome
    if process.was_stopped and outcome["error"] and outcome["error"]["id"] == "process-died":
        return Standing(file=site.path, name=site.name, state="unfinished", problem="interrupted")
    try:
        return Standing.of_child(site, outcome)
    except RubberneckError as error:
        return Standing.of_error(site.path, error, site)
