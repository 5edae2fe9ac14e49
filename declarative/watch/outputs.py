"""The history of changes, in each output format."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from declarative.definition import Definition
from declarative.definition.keys.watch import FEED
from declarative.spider.columns import Columns
from declarative.watch import feed
from declarative.watch.rules import WatchedType
from declarative.watch.store import Change
from rubberneck import export, files
from rubberneck.export import Dataset, Naming, Notes, Table, Written

# Gives the changes anew at each call, oldest first.
Changes: TypeAlias = Callable[[], Iterator[Change]]

_OWN = ("change", "at", "run")
_COLUMN_NAMES = Naming("column", reserved=_OWN)


def prepare(target: str, definition: Definition) -> None:
    export.check_target(target, also=FEED)
    if target.lower().endswith(FEED):
        with files.naming_errors(f"write {target}"):
            files.check_writable([target])
    else:
        export.prepare(target, {name: list(_OWN) for name in Columns(definition).tables})


def write(target: str, definition: Definition, changes: Changes) -> Written:
    if target.lower().endswith(FEED):
        files.write_bytes(target, feed.render(definition.name, target, changes()))
        return Written([target], [])
    if export.is_json(target):
        return export.write(target, Dataset({"": Table("")}, lambda: (("", change) for change in changes()), ""))
    notes = Notes()
    written = export.write(target, _as_tables(definition, changes, notes))
    return Written(written.paths, [*(f"{export.shown(target)}: {note}" for note in notes), *written.notes])


def _as_tables(definition: Definition, changes: Changes, notes: Notes) -> Dataset:
    """A table for each item type. It has the definition's fields before any has changed, so that it keeps its shape."""
    declared = Columns(definition).tables or {definition.name: []}
    fields = {name: dict.fromkeys(columns) for name, columns in declared.items()}
    earlier = {name: dict.fromkeys(WatchedType(definition, name, columns).watched) for name, columns in fields.items()}
    for change in changes():
        fields.setdefault(change["type"], {}).update(dict.fromkeys(change["item"]))
        earlier.setdefault(change["type"], {}).update(dict.fromkeys(change["before"]))
    columns = {}
    for name in fields:
        now = _COLUMN_NAMES.assign(fields[name], notes)
        before = _COLUMN_NAMES.besides(now.values()).assign(earlier[name], notes, ending="_before")
        columns[name] = {"item": now, "before": before}

    def rows() -> Iterator[tuple[str, dict[str, Any]]]:
        for change in changes():
            row = {name: change[name] for name in _OWN}
            for part, names in columns[change["type"]].items():
                row |= {column: change[part].get(field) for field, column in names.items()}
            yield change["type"], row

    tables = {
        name: Table(name, {column: set() for column in (*_OWN, *parts["item"].values(), *parts["before"].values())})
        for name, parts in columns.items()
    }
    for name, row in rows():
        tables[name].observe(row)
    return Dataset(tables, rows, "")
