import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from rubberneck.errors import StoreError
from rubberneck.store import EmptyFileError, SqliteFormat

FIRST = SqliteFormat("list", 7, 1, "CREATE TABLE a (n); -- one; two\nINSERT INTO a VALUES (';');", remedy="Move it.")


def add_table(version, *, read_only):
    return [f"CREATE {'TEMP' if read_only else ''} TABLE b AS SELECT n, {version} AS was FROM a"]


SECOND = replace(FIRST, version=2, upgrade=add_table)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "a #1" / "list.db"
    FIRST.connect(path).close()
    return path


def query(kind, path, sql, **options):
    with closing(kind.connect(path, **options)) as connection:
        return connection.execute(sql).fetchall()


def test_a_writer_upgrades_the_file_once(path):
    assert query(SECOND, path, "SELECT * FROM b") == query(SECOND, path, "SELECT * FROM b") == [(";", 1)]
    assert query(SECOND, path, "PRAGMA user_version") == [(2,)]


def test_a_reader_sees_the_current_format_and_changes_nothing(path):
    before = path.read_bytes()
    assert query(SECOND, path, "SELECT * FROM b", read_only=True) == [(";", 1)]
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_reader_keeps_its_snapshot(path):
    with closing(FIRST.connect(path, read_only=True)) as reader:
        query(FIRST, path, "DELETE FROM a")
        assert reader.execute("SELECT n FROM a").fetchall() == [(";",)]


def test_an_upgrade_that_fails_changes_nothing(path):
    broken = replace(SECOND, upgrade=lambda version, read_only: ["DELETE FROM a", "nonsense"])
    with pytest.raises(sqlite3.Error):
        broken.connect(path)
    assert query(FIRST, path, "SELECT n FROM a") == [(";",)]


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    ("kind", "words"),
    [(FIRST, r"newer Rubberneck \(format 2"), (replace(SECOND, application_id=8), "not a Rubberneck list.*Move it")],
)
def test_a_newer_or_foreign_file_is_left_alone(path, kind, words, read_only):
    SECOND.connect(path).close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match=words):
        kind.connect(path, read_only=read_only)
    assert path.read_bytes() == before


def test_an_empty_file_cannot_be_read(path):
    path.write_bytes(b"")
    with pytest.raises(EmptyFileError):
        FIRST.connect(path, read_only=True)


def test_writers_that_begin_together_make_the_file_once(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda _: query(FIRST, tmp_path / "new.db", "SELECT n FROM a"), range(6)))
    assert found == [[(";",)]] * 6
