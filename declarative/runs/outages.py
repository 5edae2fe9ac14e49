"""Tells those who watch of a fault on this side: once if the store can record that, and else each time."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from declarative.definition import Definition
from declarative.folders import site_folder
from declarative.runs.storage.digests import digest, digests_of
from declarative.spider.session import fresh_run_values
from declarative.watch import store
from declarative.watch.addresses import addresses_of, message
from declarative.watch.notify import Outbox
from rubberneck.errors import StoreError
from rubberneck.logger import printable


def tell_of_fault(definition: Definition, problem: str) -> None:
    """As with any outage, nothing is sent before a run has been healthy, unless there is no telling whether one has."""
    folder = site_folder(definition.name, definition.settings, definition.path)
    addresses = addresses_of(definition, fresh_run_values())
    lines = [f"{definition.name}: the run is unhealthy, as it could not be completed.", *problem.splitlines()]
    text = "\n".join(map(printable, lines))
    facts: dict[str, Any] = {"problems": [problem]}
    is_recorded = False
    with suppress(StoreError, OSError):
        if _is_unused(folder):
            return
        with store.writing(folder) as kept:
            with kept.transaction():
                series = kept.series(digests_of(definition)["vars"])
                outbox = Outbox(kept, series.id, addresses, definition.name, None)
                if series.is_healthy:
                    outbox.add("unhealthy", text, **facts)
                    kept.note_run(series.id, series.run, series.started_at, False)
            is_recorded = True
            list(outbox.deliver())
    if is_recorded:
        return
    for address in addresses:
        address.send(message("unhealthy", definition.name, None, text, **facts))
    with suppress(OSError):
        unrecorded_outage(definition, folder).touch()


def unrecorded_outage(definition: Definition, folder: Path) -> Path:
    """An empty file, for which even a full disk has room. It makes the next healthy run send `recovered`."""
    return folder / f"outage-{digest(digests_of(definition)['vars'])}"


def _is_unused(folder: Path) -> bool:
    """Whether the site has no store yet, though it could have one."""
    if (folder / store.FILE_NAME).exists():
        return False
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    return nearest.is_dir() and os.access(nearest, os.W_OK)
