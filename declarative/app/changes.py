"""What `watch` has kept of a site: its changes, and where they are sent."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from declarative.definition import Definition
from declarative.runs.outputs import targets
from declarative.runs.storage.folder import remove_store
from declarative.spider.session import fresh_run_values
from declarative.watch import outputs, store
from declarative.watch.addresses import addresses_of, message
from declarative.watch.secrets import KeptSecrets
from rubberneck.errors import UsageError
from rubberneck.export import Written


@dataclass(frozen=True)
class Delivery:
    """A test message to one address, by its label. `fault` says why it did not arrive."""

    address: str
    fault: str | None


@dataclass(frozen=True)
class History:
    """The changes in a site's `folder`. `vars` has a digest of each var that the runs must have had."""

    folder: Path
    vars: Mapping[str, str]
    definition: Definition | None

    def changes(self, since: float | None, *, newest_first: bool) -> Iterator[store.Change]:
        with store.reading(self.folder) as kept:
            yield from self._read(kept, since, newest_first=newest_first)

    def _read(self, kept: store.WatchStore, since: float | None, *, newest_first: bool) -> Iterator[store.Change]:
        """Masked, since no run may have done that yet."""
        changes = kept.changes_since(kept.series_ids(self.vars), _earliest(since), newest_first=newest_first)
        return map(KeptSecrets(self.definition).masked, changes) if self.definition else changes

    def write(
        self, definition: Definition, paths: Sequence[str], since: float | None, reads: Sequence[Path]
    ) -> list[Written]:
        """`reads` are the files that may not be written over."""
        targets.refuse_clashes(reads, paths, self.folder)
        for path in paths:
            outputs.prepare(path, definition)
        with store.reading(self.folder) as kept:
            changes = partial(self._read, kept, since, newest_first=False)
            return [outputs.write(path, definition, changes) for path in paths]

    def forget(self) -> None:
        path = self.folder / store.FILE_NAME
        if not path.exists():
            return
        if self.vars:
            with store.writing(self.folder) as kept:
                kept.forget(self.vars)
        else:
            with store.lock(self.folder):
                remove_store(path)


def send_test(definition: Definition) -> list[Delivery]:
    definition.check_environment()
    addresses = addresses_of(definition, fresh_run_values())
    if not addresses:
        raise UsageError(f"{definition.path} has no address to test; list some under watch.notify")
    test = message("test", definition.name, None, f"{definition.name}: this is a test. Changes will be sent here.")
    refusals = [(address, address.send(test)) for address in addresses]
    return [Delivery(address.label, refusal.reason if refusal else None) for address, refusal in refusals]


def _earliest(since: float | None) -> str:
    moment = max(time.time() - since, 0) if since else 0
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
