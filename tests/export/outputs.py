"""Makes datasets, and reads outputs back with other libraries than wrote them, where there is one."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl
import psycopg
import pyarrow.parquet
import pytest

from rubberneck.export.dataset import Dataset, Table, TableRules

APPEND = TableRules(append=True)
FILES = ["jsonl", "json", "csv", "xlsx", "parquet", "db"]
DATABASES = ["db", "postgres"]
ALL = [*FILES, "postgres"]


def formats(*names):
    """Run the test with a `target` of each of these formats."""
    return pytest.mark.parametrize("target", names, indirect=True)


def mixed(rows, run="run-1", columns=None):
    """A dataset of (item type, item) pairs. `columns` names those of types that may have no items."""
    tables = {name: Table(name, {c: set() for c in names}) for name, names in (columns or {}).items()}
    for name, item in rows:
        tables.setdefault(name, Table(name)).observe(item)
    return Dataset(tables, lambda: ((n, dict.fromkeys(tables[n].columns) | item) for n, item in rows), run)


def things(*items, run="run-1"):
    return mixed([("things", item) for item in items], run)


def breaking(dataset, error):
    """Raises after the last row."""

    def rows():
        yield from dataset.rows()
        raise error

    return replace(dataset, rows=rows)


def sql(target, statement):
    """The rows of a query, as dicts."""
    connection = psycopg.connect(target) if "://" in target else sqlite3.connect(target)
    with closing(connection):
        cursor = connection.execute(statement)
        names = [column[0] for column in cursor.description or ()]
        rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []
        connection.commit()
    return rows


def sheets(target):
    """By name, each sheet's rows with its header first."""

    def unescaped(value):
        return re.sub("_x([0-9a-fA-F]{4})_", lambda m: chr(int(m[1], 16)), value) if isinstance(value, str) else value

    book = openpyxl.load_workbook(target)
    return {sheet.title: [[unescaped(value) for value in row] for row in sheet.values] for sheet in book}


def read(target, table="things"):
    """The items of one table. CSV and Parquet have only one."""
    match "db" if "://" in target else target.rpartition(".")[2].lower():
        case "jsonl":
            return [json.loads(line.decode()) for line in Path(target).read_bytes().splitlines()]
        case "json":
            return json.loads(Path(target).read_text(encoding="utf-8"))
        case "csv":
            with Path(target).open(encoding="utf-8-sig", newline="") as file:
                return list(csv.DictReader(file))
        case "parquet":
            return pyarrow.parquet.read_table(target).to_pylist()
        case "xlsx":
            header, *rows = sheets(target)[table]
            return [dict(zip(header, row, strict=True)) for row in rows]
    return sql(target, 'SELECT * FROM "{}"'.format(table.replace('"', '""')))


def listing():
    return sorted(str(path) for path in Path().rglob("*"))
