"""A column's type follows what is declared for it, and not the day's values."""

from datetime import UTC, date, datetime

import openpyxl
import pyarrow.parquet
import pytest

from rubberneck.export import MIXED, REPLACE, Dataset, Table, TableRules, write
from rubberneck.export.formats import excel
from tests.export.outputs import APPEND, DATABASES, formats, read, sql, things

DAY = {
    "int": 1,
    "float": 2,
    "bool": True,
    "text": "2026-03-04",
    "json": ["a"],
    "date": "2026-03-04",
    "datetime": "2026-03-04T20:30:00",
    "instant": "2026-03-04T20:30:00+01:00",
    MIXED: 5,
}


def typed(*items, run="run-1", **declared):
    """Each column is declared as the kind that it is named after, if it is."""
    table = Table("things", declared={name: name for name in DAY} | declared)
    for item in items:
        table.observe(item)
    return Dataset({"things": table}, lambda: (("things", item) for item in items), run)


def types(target):
    if target.endswith(".parquet"):
        return [str(kind) for kind in pyarrow.parquet.read_schema(target).types]
    if target.endswith(".db"):
        return [row["type"] for row in sql(target, "PRAGMA table_info(things)")]
    query = "SELECT data_type FROM information_schema.columns WHERE table_name = 'things' ORDER BY ordinal_position"
    return [row["data_type"] for row in sql(target, query)]


@formats("parquet", *DATABASES)
def test_the_types_are_the_same_with_and_without_values(target):
    write(target, typed(dict.fromkeys(DAY)))
    before = types(target)
    write(target, typed(DAY))
    assert types(target) == before


@formats("parquet", "postgres")
def test_dates_and_times_are_real(target):
    write(target, typed(DAY))
    (row,) = read(target)
    assert (row["text"], row["date"], row["datetime"]) == ("2026-03-04", date(2026, 3, 4), datetime(2026, 3, 4, 20, 30))
    assert row["instant"] == datetime(2026, 3, 4, 19, 30, tzinfo=UTC) and type(row["float"]) is float


@formats("parquet", "xlsx", *DATABASES)
@pytest.mark.parametrize("odd", ["soon", "20260304", "2026-02-30", "0001-01-01T00:00:00+05:00"])
def test_a_value_that_is_no_date_makes_its_column_text(target, odd):
    write(target, typed({"date": "2026-03-04"}, {"date": odd}))
    assert [row["date"] for row in read(target)] == ["2026-03-04", odd]


@formats("parquet", "postgres")
def test_no_zone_is_made_up_for_a_time_without_one(target):
    write(target, typed({"datetime": DAY["datetime"]}, {"datetime": DAY["instant"]}))
    assert [row["datetime"] for row in read(target)] == [DAY["datetime"], DAY["instant"]]


@formats(*DATABASES)
def test_a_column_without_a_declared_kind_or_values_stays_as_it_is(target):
    write(target, things({"n": 1}))
    before = types(target)
    write(target, things({"n": None}))
    assert types(target) == before


@formats(*DATABASES)
def test_an_index_outlives_a_change_of_types_and_a_new_field(target):
    write(target, things({"int": "1", "date": "2026-03-04"}))
    sql(target, "CREATE INDEX mine ON things (int, date)")
    write(target, typed({"int": 1, "date": "2026-03-04", "more": 1}))
    assert types(target) in (["INTEGER", "TEXT", "INTEGER"], ["bigint", "date", "bigint"])
    sql(target, "DROP INDEX mine")


@formats("postgres")
def test_an_index_that_does_not_suit_the_new_type_goes(target):
    write(target, things({"date": "2026-03-04"}))
    sql(target, "CREATE INDEX mine ON things (lower(date))")
    write(target, typed({"date": "2026-03-05"}))
    assert read(target) == [{"date": date(2026, 3, 5)}]


@formats("postgres")
@pytest.mark.parametrize("rules", [REPLACE, APPEND, TableRules(merge=("int",))])
def test_a_table_that_keeps_rows_or_has_a_view_keeps_its_types(target, rules):
    write(target, things(DAY | {"json": "[]", "bool": None, MIXED: "five"}), rules)
    if rules == REPLACE:
        sql(target, "CREATE VIEW mine AS SELECT * FROM things")
    before = types(target)
    write(target, typed(DAY), rules)
    assert types(target) == before and read(target)[0]["instant"] == DAY["instant"]


@formats("postgres")
def test_a_table_with_a_view_takes_a_new_field(target):
    write(target, things({"n": 1}))
    sql(target, "CREATE VIEW mine AS SELECT n FROM things")
    write(target, things({"first": 0, "n": 2}))
    assert read(target) == [{"n": 2, "first": 0}] and read(target, "mine") == [{"n": 2}]


@formats(*DATABASES)
@pytest.mark.parametrize(("kind", "new"), [("date", "soon"), ("datetime", "soon"), ("int", "007")])
def test_a_column_is_widened_for_a_value_that_does_not_fit(target, kind, new):
    write(target, typed({kind: DAY[kind]}, run="a"), APPEND)
    sql(target, f"CREATE INDEX mine ON things ({kind})")
    write(target, typed({kind: new}, run="b"), APPEND)
    assert [str(row[kind]) for row in sql(target, "SELECT * FROM things ORDER BY _run")] == [str(DAY[kind]), new]
    sql(target, "DROP INDEX mine")


def test_a_view_in_sqlite_follows_a_widened_column():
    write("out.db", typed({"int": 1}, run="a"), APPEND)
    sql("out.db", "CREATE VIEW mine AS SELECT int FROM things")
    write("out.db", typed({"int": "007"}, run="b"), APPEND)
    assert read("out.db", "mine") == [{"int": 1}, {"int": "007"}]


@formats("postgres")
def test_a_nul_in_a_list_is_spelled_out(target):
    written = write(target, things({"list": ["a\0", r"\u0000", "\\"]}))
    assert read(target) == [{"list": [r"a\u0000", r"\u0000", "\\"]}] and "NUL" in written.notes[0]


def test_excel_has_real_dates_from_1900_on():
    days = ["1899-12-31", "1900-01-01", "1900-02-28", "1900-03-01", "9999-12-31"]
    written = write("out.xlsx", typed(*({"date": day, "instant": DAY["instant"]} for day in days)))
    assert [row["date"] for row in read("out.xlsx")] == [days[0], *map(datetime.fromisoformat, days[1:])]
    assert read("out.xlsx")[0]["instant"] == datetime(2026, 3, 4, 20, 30)
    assert len(written.notes) == 1 and "before 1900" in written.notes[0]


def test_each_sheet_has_a_filter_over_its_rows(monkeypatch):
    monkeypatch.setattr(excel, "MAX_ROWS", 3)
    write("out.xlsx", things(*[{"a": 1, "b": 2}] * 3))
    assert [sheet.auto_filter.ref for sheet in openpyxl.load_workbook("out.xlsx")] == ["A1:B3", "A1:B2"]
