"""How items become tables, on any SQL database."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rubberneck.errors import OutputError
from rubberneck.export.dataset import Columns, Dataset, IncompleteRow, Table, TableRules
from rubberneck.export.formats.database import RUN, SITE, Column, Database
from rubberneck.export.formats.merging import Merge, unread_mask
from rubberneck.export.notes import Notes

# About how many bytes of values are held before they are sent.
BATCH_BYTES = 2 * 2**20
_NO_KEY: tuple[Any, ...] = (None, "", [], {})


@dataclass
class _Batch:
    """The rows of one table that wait to be sent. `columns` and `types` are those of the fields."""

    table: str
    columns: list[str]
    types: list[str]
    merge: Merge | None = None
    rows: list[list[Any]] = field(default_factory=list)


class Tables:
    """The tables of one output."""

    def __init__(self, database: Database, rules: TableRules, notes: Notes) -> None:
        self._database = database
        self._rules = rules
        self._notes = notes

    def check(self, columns: Columns) -> None:
        """Raise if `write` is bound to fail. The caller rolls back what this tries out."""
        for item_type, table in self._names(columns).items():
            self._database.lock(table)
            existing = self._database.columns(table)
            self._database.check_rights(table, existing is not None, merges=bool(self._rules.merge))
            if columns[item_type]:  # a Python spider's fields are not known yet
                self._columns_for(table, existing, columns[item_type])
            else:
                self._keep_history(table, existing or ())

    def write(self, dataset: Dataset) -> None:
        own = self._own_values(dataset.run, dataset.site)
        batches: dict[str, _Batch] = {}
        for item_type, table in self._names(dataset.tables).items():
            items = dataset.tables[item_type]
            if self._rules.merge and not any(name in items.columns for name in self._rules.merge):
                self._notes.keyless += items.count
            else:
                batches[item_type] = self._set_up(table, items, own, len(batches))
        size = 0
        for item_type, item in dataset.rows():
            batch = batches.get(item_type)
            if batch is None:
                continue
            if batch.merge and all(item.get(name) in _NO_KEY for name in self._rules.merge):
                self._notes.keyless += 1
                continue
            row = [
                None if value is None else self._database.storable(value, name, self._notes, column_type)
                for (name, value), column_type in zip(item.items(), batch.types, strict=True)
            ]
            size += 64 + sum(len(value) + 32 if type(value) is str else 32 for value in row)
            row += own.values()
            if batch.merge:
                row.append(unread_mask(item, item.unread) if isinstance(item, IncompleteRow) else None)
            batch.rows.append(row)
            if size >= BATCH_BYTES:
                self._send(batches.values(), own)
                size = 0
        self._send(batches.values(), own)
        for batch in batches.values():
            if batch.merge:
                self._notes.repeated += batch.merge.finish()

    def drop(self, item_types: Collection[str]) -> None:
        for table in self._names(item_types).values():
            if self._database.columns(table) is not None:
                self._database.drop(table)

    def _own_values(self, run: str = "", site: str = "") -> dict[str, str]:
        """The columns that are no field's, each with its value."""
        own = {}
        if self._rules.append:
            own[RUN] = run
        if self._rules.is_shared:
            own[SITE] = site
        return own

    def _names(self, item_types: Collection[str]) -> dict[str, str]:
        """Each item type's table."""
        naming = self._database.table_names
        chosen = self._rules.table
        if chosen is None:
            return naming.assign(item_types, self._notes, ending=self._database.table_ending)
        if len(item_types) > 1:
            raise OutputError(
                f"'table' names one table, and there are several item types: {', '.join(item_types)}; "
                "remove it, and each type gets a table of its own name"
            )
        name = naming.assign([chosen], self._notes, ending=self._database.table_ending)[chosen]
        return dict.fromkeys(item_types, name)

    def _columns_for(
        self, table: str, existing: Mapping[str, Column] | None, fields: Collection[str]
    ) -> dict[str, str]:
        """Each field's column. Raises if the table cannot take them."""
        self._keep_history(table, existing or ())
        if existing and SITE in existing and SITE not in fields and not self._rules.is_shared:
            raise OutputError(
                f"the table {table!r} is shared by several sites, whose rows would be lost; "
                "give this output 'table' with 'merge' or 'append', or choose another table"
            )
        kept = existing if existing and self._rules.keeps_rows else {}
        own = self._own_values()
        names = self._database.column_names.besides(own).assign(fields, self._notes, kept)
        filled = {*names.values(), *own}
        self._database.check_width(table, len(filled.union(kept)))
        for name, column in kept.items():
            if column.required and name not in filled:
                raise OutputError(
                    f"the column {name!r} of the table {table!r} needs a value, and no field has that name; "
                    "give the column a default, or choose another item_type"
                )
        return names

    def _keep_history(self, table: str, existing: Collection[str]) -> None:
        if RUN in existing and not self._rules.append:
            raise OutputError(
                f"the table {table!r} holds the rows of earlier runs, which would be lost; "
                "give this output 'append: true', choose another output, or drop the table"
            )

    def _set_up(self, table: str, items: Table, own: Mapping[str, str], number: int) -> _Batch:
        """Make a table ready for this run's rows."""
        database = self._database
        database.lock(table)
        existing = database.columns(table)
        names = self._columns_for(table, existing, items.columns)
        if items.count and not (names or own):
            self._notes.add(f"the items of {items.name!r} have no fields, so there are no rows to write")
        if existing is None:
            types = {column: self._new_type(items, name) for name, column in names.items()}
            if types or own:
                database.create(table, types | dict.fromkeys(own, database.text_type))
        elif self._rules.keeps_rows:
            self._extend(table, existing, items, names, own)
        else:
            self._empty(table, existing, items, names)
        columns = database.columns(table) or {}
        batch = _Batch(table, list(names.values()), [columns[column].type for column in names.values()])
        if self._rules.merge:
            key = [names[name] for name in dict.fromkeys(self._rules.merge) if name in names]
            batch.merge = Merge(database, table, [*batch.columns, *own], key, own.get(SITE), number)
        return batch

    def _new_type(self, items: Table, name: str) -> str:
        return self._database.column_type(items, name, self._rules.keeps_rows, self._notes)

    def _extend(
        self, table: str, existing: Mapping[str, Column], items: Table, names: Mapping[str, str], own: Mapping[str, str]
    ) -> None:
        """Make room for this run's rows beside those that stay."""
        database = self._database
        added = {column: self._new_type(items, name) for name, column in names.items() if column not in existing}
        database.add_columns(table, existing, added | dict.fromkeys(own, database.text_type))
        if RUN in own:
            earlier = f"{RUN} = {database.literal(own[RUN])}"
            if SITE in own:
                # Two sites may begin their runs in the same second.
                earlier += f" AND ({SITE} = {database.literal(own[SITE])} OR {SITE} IS NULL)"
            database.execute(f"DELETE FROM {database.address(table)} WHERE {earlier}")
        for name, column in names.items():
            if column in existing and items.columns[name]:
                database.widen(table, column, existing[column].type, items, name, self._notes)

    def _empty(self, table: str, existing: Mapping[str, Column], items: Table, names: Mapping[str, str]) -> None:
        """Remove a table's rows, and fit it to this run's."""
        database = self._database
        has_view = database.has_view(table)
        types = {}
        for name, column in names.items():
            old = existing.get(column)
            if old and (has_view or _says_nothing(items, name)) and database.holds(old.type, items, name):
                types[column] = old.type
            else:
                types[column] = self._new_type(items, name)
        # Unlike a new table, this keeps the indexes, views and grants that the user has added.
        database.execute(f"DELETE FROM {database.address(table)}")
        if types and [(name, column.type) for name, column in existing.items()] != list(types.items()):
            database.reshape(table, existing, types)

    def _send(self, batches: Iterable[_Batch], own: Collection[str]) -> None:
        for batch in batches:
            if batch.merge:
                batch.merge.add(batch.rows)
            elif batch.rows and (batch.columns or own):
                self._database.insert(self._database.address(batch.table), [*batch.columns, *own], batch.rows)
            batch.rows.clear()


def _says_nothing(items: Table, name: str) -> bool:
    """Whether a field has no values, and its type leaves open what they would be, as that of a time without a zone."""
    return not items.columns[name] and items.declared.get(name) in (None, "datetime")
