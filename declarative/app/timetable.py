"""The scheduled definitions of the working folder, kept up to date as their files change."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from declarative.app.definitions import yaml_files
from declarative.app.several import sites_in
from declarative.app.site import Site
from declarative.app.standing import Standing
from declarative.app.timing import last_run
from declarative.runs.outputs.targets import targets_of
from declarative.spider.session import fresh_run_values
from rubberneck import export, files
from rubberneck.errors import UsageError

_Stamps = dict[Path, tuple[int, ...]]
# A mistake may be in a file that is not watched, such as a base that is missing.
_RETRY_SECONDS = 3


@dataclass
class Entry:
    """One definition. `site` is None while it has a mistake, and `began` is the start of its last run, if it had one.

    `ended` is when the last run that was begun from here came to its end. Times are seconds since 1970.
    """

    path: Path
    site: Site | None = None
    stamps: _Stamps | None = None
    problem: str | None = None
    due: float = math.inf
    began: float | None = None
    ended: float = 0
    outputs: frozenset[Path] = frozenset()

    def begin(self) -> None:
        assert self.site and self.site.rules.schedule
        self.began = time.time()
        self.ended = math.inf
        self.due = self.site.rules.schedule.after(self.began)

    def plan(self) -> None:
        """Work out when it is `due`. A run by hand counts, and one that was interrupted elsewhere goes on now."""
        schedule = self.site.rules.schedule if self.site else None
        if not (self.site and schedule):
            self.due = math.inf
            return
        last = last_run(self.site.rules)
        if last and last.began > self.ended:
            self.began = None if last.was_interrupted and not self.ended else last.began
        self.due = schedule.after(self.began) if self.began else min(self.due, time.time())
        if last and last.is_running:
            self.due = max(self.due, time.time() + _RETRY_SECONDS)


class Timetable:
    """`load` makes a site of a file, or raises. `on_mistake` hears of each mistake once."""

    def __init__(self, load: Callable[[Path], Site], on_mistake: Callable[[Standing], None]) -> None:
        self.entries: dict[Path, Entry] = {}
        self._load = load
        self._on_mistake = on_mistake
        self._listing: _Stamps | None = None
        self._retried_at = -math.inf

    def refresh(self) -> None:
        """Read the files that are new or have changed, and forget those that have gone."""
        listing = _stamps(yaml_files(Path()))
        if listing != self._listing:
            self.entries = {path: self.entries.get(path) or Entry(path) for path in sites_in(Path())}
            self._listing = listing
        retries = time.monotonic() > self._retried_at + _RETRY_SECONDS
        if retries:
            self._retried_at = time.monotonic()
        for entry in self.entries.values():
            if not entry.stamps or entry.stamps != _stamps(entry.stamps) or (retries and entry.site is None):
                self._read(entry)

    def is_still_due(self, entry: Entry) -> bool:
        """Look again, since the site may have been run by hand, or be running."""
        try:
            entry.plan()
        except Exception as error:
            self._set_aside(entry, error)
        return entry.due <= time.time()

    def _read(self, entry: Entry) -> None:
        # Taken before the reading, so that an edit meanwhile is seen next time.
        entry.stamps = _stamps([entry.path])
        try:
            site = self._load(entry.path)
            entry.stamps |= _stamps(site.rules.bases)
            entry.outputs = _files_replaced(site)
            self._refuse_sharing(entry)
            entry.site = site
            if entry.ended < math.inf:
                # As at the start, only stored runs count. The edit may mend what kept the last from beginning.
                entry.began = None
                entry.ended = 0
            entry.plan()
        except Exception as error:
            self._set_aside(entry, error)
        else:
            entry.problem = None

    def _set_aside(self, entry: Entry, error: Exception) -> None:
        standing = Standing.of_error(entry.path, error, entry.site)
        if standing.problem != entry.problem:
            self._on_mistake(standing)
        entry.problem = standing.problem
        entry.site = None
        entry.due = math.inf

    def _refuse_sharing(self, entry: Entry) -> None:
        """Definitions of one name in two folders would replace each other's output, night after night."""
        for other in self.entries.values():
            if other.site and other is not entry and (shared := entry.outputs & other.outputs):
                raise UsageError(f"{other.path} and {entry.path} would both write {min(shared)}; give each its own")


def _files_replaced(site: Site) -> frozenset[Path]:
    if site.rules.schedule is None:
        return frozenset()
    targets = targets_of(site.rules.outputs, None, fresh_run_values())
    paths = [target.path for target in targets if not (target.is_stream or target.item_files)]
    whole = [path for path in paths if not (export.is_server(path) or export.is_database(path))]
    return frozenset(map(files.real_path, whole))


def _stamps(paths: Iterable[Path]) -> _Stamps:
    stamps: _Stamps = {}
    for path in paths:
        try:
            status = path.stat()
        except OSError:
            stamps[path] = ()
        else:
            stamps[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps
