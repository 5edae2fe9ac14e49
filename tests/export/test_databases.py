"""What SQLite and PostgreSQL share, and then each one's own."""

import socket
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest

from rubberneck.errors import OutputError
from rubberneck.export import TableRules, discard, partial_target, prepare, write
from rubberneck.export.formats import sqlite
from tests.export.outputs import APPEND, DATABASES, breaking, formats, mixed, read, sql, things
from tests.support.postgres import PASSWORD

both = formats(*DATABASES)


def history(target, column="n"):
    return [(row["_run"], row[column]) for row in sql(target, "SELECT * FROM things ORDER BY _run")]


@both
def test_other_tables_are_left_alone(target):
    sql(target, "CREATE TABLE mine AS SELECT 1 AS x")
    write(target, things({"n": 1}))
    assert read(target, "mine") == [{"x": 1}]


@both
def test_indexes_and_views_outlive_a_run_with_the_same_columns(target):
    write(target, things({"n": 1}))
    sql(target, "CREATE INDEX by_n ON things (n)")
    sql(target, "CREATE VIEW doubled AS SELECT 2 * n AS n FROM things")
    write(target, things({"n": 2}))
    assert read(target, "doubled") == [{"n": 4}]
    sql(target, "DROP INDEX by_n")


@both
def test_append_keeps_earlier_runs_and_replaces_its_own(target):
    write(target, things({"n": 1}, run="a"), APPEND)
    write(target, things({"n": 2}, run="b"), APPEND)
    prepare(target, {"things": ["n"]}, APPEND)
    write(target, things({"n": 3}, {"n": 3}, run="b"), APPEND)
    assert history(target) == [("a", 1), ("b", 3), ("b", 3)]


@both
def test_an_append_that_breaks_off_keeps_the_rows_it_would_have_replaced(target):
    write(target, things({"n": 1}), APPEND)
    with pytest.raises(KeyboardInterrupt):
        write(target, breaking(things({"n": "two", "more": 2}), KeyboardInterrupt()), APPEND)
    assert read(target) == [{"n": 1, "_run": "run-1"}]


@both
def test_append_takes_new_columns_and_leaves_old_ones_null(target):
    write(target, things({"old": 1}))
    write(target, things({"new": 2}), APPEND)
    assert read(target) == [{"old": 1, "new": None, "_run": None}, {"old": None, "new": 2, "_run": "run-1"}]


@both
@pytest.mark.parametrize("appended_first", [True, False])
@pytest.mark.parametrize(("old", "new"), [(1, "007"), (1, 2.5), (0.1 + 0.2, 2**70), ("007", 1), (None, 1), (1, None)])
def test_append_changes_no_value_when_a_column_changes_type(target, appended_first, old, new):
    write(target, things({"id": 1, "n": old}, run="a"), TableRules(append=appended_first))
    write(target, things({"id": 2, "n": new}, run="b"), APPEND)
    assert [str(row["n"]) for row in sql(target, "SELECT n FROM things ORDER BY id")] == [str(old), str(new)]


@both
def test_append_keeps_names_that_differ_in_case_in_their_own_columns(target):
    write(target, things({"price": 1, "Price": 2}, run="a"), APPEND)
    write(target, things({"Price": 4, "price": 3}, run="b"), APPEND)
    assert [list(row.values()) for row in read(target)] == [[1, 2, "a"], [3, 4, "b"]]


@both
@pytest.mark.parametrize("columns", [["n"], []])
def test_history_is_not_replaced_by_an_output_without_append(target, columns):
    write(target, things({"n": 1}), APPEND)
    with pytest.raises(OutputError, match="append: true"):
        prepare(target, {"things": columns})
    with pytest.raises(OutputError, match="append: true"):
        write(target, things({"n": 2}))
    assert history(target) == [("run-1", 1)]


@both
def test_a_column_that_needs_a_value_is_found_before_the_crawl(target):
    sql(target, "CREATE TABLE things (owner text NOT NULL)")
    with pytest.raises(OutputError, match="'owner'"):
        prepare(target, {"things": ["n"]}, APPEND)


@both
def test_a_view_in_the_way_is_found_before_the_crawl(target):
    sql(target, "CREATE VIEW things AS SELECT 1 AS n")
    with pytest.raises(OutputError, match="in the way"):
        prepare(target, {"things": ["n"]})


@both
def test_too_many_columns_are_refused(target):
    names = [f"c{n}" for n in range(2001)]
    with pytest.raises(OutputError, match="2,001 columns"):
        prepare(target, {"things": names})
    with pytest.raises(OutputError, match="2,001 columns"):
        write(target, things(dict.fromkeys(names, 1)))


def test_sqlite_takes_2000_columns():
    item = {f"c{n}": n for n in range(2000)}
    write("out.db", things(item))
    assert read("out.db") == [item]


def test_sqlite_says_which_column_it_renamed():
    written = write("out.db", things({"Price": 1, "price": 2}))
    assert read("out.db") == [{"Price": 1, "price_2": 2}] and "'price_2'" in written.notes[0]


def test_sqlite_keeps_each_value_of_a_mixed_column():
    write("out.db", things({"v": "007"}, {"v": 7}, {"v": 7.0}))
    assert [repr(row["v"]) for row in read("out.db")] == ["'007'", "7", "7.0"]


def test_a_file_that_is_not_sqlite_is_never_overwritten():
    Path("out.db").write_text("my notes " * 100)
    with pytest.raises(OutputError, match=r"out\.db: .*not a database"):
        prepare("out.db", {"things": ["n"]})
    with pytest.raises(OutputError, match="not a database"):
        write("out.db", things({"n": 1}))
    assert Path("out.db").read_text() == "my notes " * 100


def test_a_sqlite_file_that_another_program_holds(monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_TIMEOUT", 0.01)
    with closing(sqlite3.connect("out.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OutputError, match="close the program"):
            prepare("out.db", {"things": ["n"]})


@formats("postgres")
def test_postgres_column_types(target):
    first = {"a": True, "b": 1, "c": 0.5, "d": 1, "e": [1], "f": 1}
    written = write(target, things(first, {"d": 0.1, "f": "x"}))
    types = sql(
        target, "SELECT data_type FROM information_schema.columns WHERE table_name = 'things' ORDER BY column_name"
    )
    assert [row["data_type"] for row in types] == ["boolean", "bigint", "double precision", "numeric", "jsonb", "text"]
    assert read(target)[1]["d"] == Decimal("0.1") and "'f' is text" in written.notes[0]


@formats("postgres")
def test_postgres_partial_tables_are_dropped(target):
    write(partial_target(target), mixed([("a", {"n": 1}), ("b" * 70, {"n": 1})]))
    tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"
    assert [row["tablename"] for row in sql(target, tables)] == ["a_partial", "b" * 55 + "_partial"]
    discard(target, ["a", "b" * 70])
    assert sql(target, tables) == []


@formats("postgres")
def test_postgres_writes_to_the_schema_in_the_url(target):
    sql(target, "CREATE SCHEMA shop")
    write(target + "?options=-csearch_path%3Dshop", things({"n": 1}))
    assert sql(target, "SELECT n FROM shop.things") == [{"n": 1}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"password": "wrong-secret"}, "authentication failed"),
        ({"database": "absent"}, "does not exist"),
        ({"password": "with@secret"}, "%40 for @"),
        ({"password": "with%secret"}, "%25 for %"),
        ({"password": "with/secret"}, "%2F for /"),
    ],
)
def test_postgres_refusals_name_the_cause_without_the_password(postgres, change, cause):
    with pytest.raises(OutputError, match=cause) as refusal:
        prepare(postgres.url(**change), {"things": ["n"]})
    assert change.get("password", PASSWORD) not in str(refusal.value) and "secret" not in str(refusal.value)


def test_postgres_that_is_not_running():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(OutputError, match=r"cannot write postgresql://ada@127\.0\.0\.1.*refused"):
            prepare(f"postgresql://ada:secret@127.0.0.1:{unanswered.getsockname()[1]}/shop", {})


@pytest.mark.parametrize("exists", [False, True])
def test_missing_rights_in_postgres_are_found_before_the_crawl(postgres, exists):
    name = postgres.new_database()
    sql(postgres.url(name), f"CREATE USER {name} PASSWORD '{PASSWORD}'")
    sql(postgres.url(name), "REVOKE CREATE ON SCHEMA public FROM public")
    if exists:
        write(postgres.url(name), things({"n": 1}))
    with pytest.raises(OutputError, match="permission denied"):
        prepare(postgres.url(name, user=name), {"things": ["n"]})


def test_postgres_refuses_text_that_its_encoding_lacks(postgres):
    target = postgres.url(postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"))
    with pytest.raises(OutputError, match="LATIN1"):
        write(target, things({"text": "茶"}))
