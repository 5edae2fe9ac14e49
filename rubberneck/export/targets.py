"""Checks, writes or removes the output that a target names."""

from collections.abc import Collection
from typing import Any, NoReturn

from rubberneck.errors import UsageError
from rubberneck.export.dataset import REPLACE, Columns, Dataset, TableRules, Written
from rubberneck.export.destinations import DESTINATIONS, Destination, destination_of, is_server, local, shown
from rubberneck.export.destinations.cloud import PACKAGES
from rubberneck.export.formats import FORMATS, DatabaseFormat, FileFormat, ending_of
from rubberneck.export.notes import Notes
from rubberneck.files import naming_errors


class TargetError(UsageError):
    """A target can never be written."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(f"{cause}; {hint}")
        self.cause = cause
        self.hint = hint


def check_target(target: str, rules: TableRules = REPLACE, also: str = "", *, shown_as: str = "") -> None:
    """Refuse a target that can never be written, without I/O.

    `also` is an ending that the caller writes itself. `shown_as` stands for the target in the message.
    """
    name = shown_as or f"'{shown(target)}'"
    is_callers = bool(also) and target.lower().endswith(also) and not is_server(target)
    if not is_callers and destination_of(target) is None:
        if target.startswith(tuple(PACKAGES)):
            _refuse_object(target, name)
        choices = ", ".join(filter(None, (also, *FORMATS, *DESTINATIONS)))
        raise TargetError(f"unknown output format for {name}", f"choose from: {choices}")
    if "\0" in target:
        raise TargetError(f"the output {shown_as or repr(shown(target))} has a NUL character in its name", "remove it")
    if rules.append and not is_database(target):
        raise TargetError(
            f"cannot append to {name}: only a database (.db, .sqlite or postgresql://) keeps earlier runs",
            "remove 'append', or write to a database",
        )
    if rules != REPLACE and not is_database(target):
        key = "merge" if rules.merge else "table"
        raise TargetError(
            f"'{key}' is for a database (.db, .sqlite or postgresql://), and {name} is none",
            f"remove '{key}', or write to a database",
        )


def _refuse_object(target: str, name: str) -> NoReturn:
    if isinstance(FORMATS.get(ending_of(target) or ""), DatabaseFormat):
        raise TargetError(
            f"{name} is SQLite, which can't be in a cloud store", "use .parquet, or a file on this machine"
        )
    endings = ", ".join(ending for ending, format in FORMATS.items() if isinstance(format, FileFormat))
    raise TargetError(f"{name} names no file in a bucket", f"write it as in s3://BUCKET/shop.csv, ending in: {endings}")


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


def prepare(target: str, columns: Columns, rules: TableRules = REPLACE) -> None:
    """Find out before the crawl whether tables with these columns can be written. Makes missing folders."""
    destination = _checked(target, rules)
    with naming_errors(f"write {shown(target)}"):
        destination.prepare(columns, rules)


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


def write(target: str, dataset: Dataset, rules: TableRules = REPLACE) -> Written:
    """Write the whole dataset, or raise `OutputError` and leave the earlier output as it was."""
    destination = _checked(target, rules)
    notes = Notes()
    with naming_errors(f"write {shown(target)}"):
        paths = destination.write(dataset, rules, notes)
    sentences = [f"{shown(target)}: {note}" for note in notes]
    return Written([shown(path) for path in paths], sentences, notes.repeated, notes.keyless)


def partial_target(target: str) -> str | None:
    """Where an unhealthy run goes instead: out.partial.csv for out.csv, and tables NAME_partial on a server."""
    return _checked(target).partial_target()


def discard(target: str, item_types: Collection[str], rules: TableRules = REPLACE) -> None:
    """Remove the partial output that belongs to `target`, if there is one. `target` itself is left alone."""
    if partial := partial_target(target):
        with naming_errors(f"remove {shown(partial)}"):
            _checked(partial).remove(item_types, rules)


def _checked(target: str, rules: TableRules = REPLACE) -> Destination[Any]:
    check_target(target, rules)
    destination = destination_of(target)
    assert destination is not None
    return destination
