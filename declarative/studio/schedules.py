"""Runs the folder's schedules while the studio is open, unless `serve` does."""

import math
from pathlib import Path
from threading import Event, Thread
from typing import Any

from declarative.app import AlreadyServed, Schedules, Site, check_outputs, last_misfire, next_run
from declarative.studio import folder, passwords
from declarative.studio.runs import Runs
from declarative.studio.trust import Trust
from rubberneck.errors import RubberneckError, UsageError

_SECONDS_BETWEEN_LOOKS = 2


class Keeper:
    """It leaves the folder alone until a definition there has a schedule."""

    def __init__(self, trust: Trust, runs: Runs) -> None:
        self._trust = trust
        self._schedules = Schedules(
            lambda standing: None, load=self._load, start=runs.start_scheduled, is_busy=runs.is_going
        )
        self._stopping = Event()
        self._is_served_elsewhere = False
        self._fault: str | None = None
        self._thread = Thread(target=self._keep, name="schedules", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def facts(self, site: Site) -> dict[str, Any] | None:
        """Give the next run of a site that has a schedule, in seconds since 1970, and what keeps it from running."""
        if site.rules.schedule is None:
            return None
        entry = self._schedules.timetable.entries.get(site.path)
        obstacle = self._fault or (entry.problem if entry else None)
        due = next_run(site.rules) or 0
        if entry and entry.site and entry.due < math.inf and not self._is_served_elsewhere:
            # A run that the user has stopped waits for its next turn.
            due = max(due, entry.due)
        misfire = last_misfire(site.rules)
        return {
            "misfire": misfire.problem.partition("\n")[0] if misfire else None,
            "next": due,
            "isElsewhere": self._is_served_elsewhere,
            "obstacle": None if self._is_served_elsewhere else obstacle,
        }

    def _keep(self) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_LOOKS):
            self._schedules.timetable.refresh()
            if not self._schedules.count:
                continue
            try:
                self._schedules.keep(self._stopping, self._took_over)
            except AlreadyServed:
                self._is_served_elsewhere = True
            except RubberneckError as error:
                self._fault = str(error)

    def _took_over(self) -> None:
        self._is_served_elsewhere = False
        self._fault = None

    def _load(self, path: Path) -> Site:
        """A schedule may do nothing for which a click on Run would have to ask."""
        site = folder.site(path.as_posix())
        if site.rules.schedule:
            check_outputs(site)
            try:
                self._trust.check(site.programs(), agreed=False)
                passwords.ask_if_needed(site)
            except UsageError:
                raise UsageError("it needs your consent or its password; run it once by hand") from None
        return site
