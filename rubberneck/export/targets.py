"""Checks, writes or removes the output that a target names."""

from collections.abc import Collection
from typing import Any

from rubberneck.errors import UsageError
from rubberneck.export.dataset import Columns, Dataset, Written
from rubberneck.export.destinations import DESTINATIONS, Destination, destination_of, is_server, local, shown
from rubberneck.export.formats import FORMATS, DatabaseFormat, FileFormat
from rubberneck.export.notes import Notes
from rubberneck.files import naming_errors


class TargetError(UsageError):
    """A target can never be written."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(f"{cause}; {hint}")
        self.cause = cause
        self.hint = hint


def check_target(target: str, append: bool = False, also: str = "", *, shown_as: str = "") -> None:
    """Refuse a target that can never be written, without I/O.

    `also` is an ending that the caller writes itself. `shown_as` stands for the target in the message.
    """
    name = shown_as or f"'{shown(target)}'"
    is_callers = bool(also) and target.lower().endswith(also) and not is_server(target)
    if not is_callers and destination_of(target) is None:
        choices = ", ".join(filter(None, (also, *FORMATS, *DESTINATIONS)))
        raise TargetError(f"unknown output format for {name}", f"choose from: {choices}")
    if "\0" in target:
        raise TargetError(f"the output {shown_as or repr(shown(target))} has a NUL character in its name", "remove it")
    if append and not is_database(target):
        raise TargetError(
            f"cannot append to {name}: only a database (.db, .sqlite or postgresql://) keeps earlier runs",
            "remove 'append', or write to a database",
        )


def is_database(target: str) -> bool:
    destination = destination_of(target)
    return destination is not None and isinstance(destination.format, DatabaseFormat)


def is_json(target: str) -> bool:
    """Whether the format keeps lists and objects as they are, and items of every shape together."""
    format = _checked(target).format
    return isinstance(format, FileFormat) and format.is_json


def may_exist(target: str, item_types: Collection[str]) -> bool:
    """Whether an earlier output may be there. A server is not asked."""
    return _checked(target).may_exist(item_types)


def prepare(target: str, columns: Columns, append: bool = False) -> None:
    """Find out before the crawl whether tables with these columns can be written. Makes missing folders."""
    destination = _checked(target, append)
    with naming_errors(f"write {shown(target)}"):
        destination.prepare(columns, append)


def check_closed(target: str, item_types: Collection[str]) -> None:
    """Raise if another program keeps the output, or its partial one, from being replaced just now."""
    destination = destination_of(target)
    if destination is None:
        # The caller writes this one itself, as one file.
        local.check_closed(target)
        return
    destination.check_closed(item_types)
    if partial := destination.partial_target():
        _checked(partial).check_closed(item_types)


def write(target: str, dataset: Dataset, append: bool = False) -> Written:
    """Write the whole dataset, or raise `OutputError` and leave the earlier output as it was."""
    destination = _checked(target, append)
    notes = Notes()
    with naming_errors(f"write {shown(target)}"):
        paths = destination.write(dataset, append, notes)
    return Written([shown(path) for path in paths], [f"{shown(target)}: {note}" for note in notes])


def partial_target(target: str) -> str | None:
    """Where an unhealthy run goes instead: out.partial.csv for out.csv, and tables NAME_partial on a server."""
    return _checked(target).partial_target()


def discard(target: str, item_types: Collection[str]) -> None:
    """Remove the partial output that belongs to `target`, if there is one. `target` itself is left alone."""
    if partial := partial_target(target):
        with naming_errors(f"remove {shown(partial)}"):
            _checked(partial).remove(item_types)


def _checked(target: str, append: bool = False) -> Destination[Any]:
    check_target(target, append)
    destination = destination_of(target)
    assert destination is not None
    return destination
