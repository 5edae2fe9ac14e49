"""Stores of earlier versions. Commit 1534c68 wrote the one in format_2, and 023ed9f those in runs/format_1.

In that of version 2, /pot answered 500, /jug redirected to itself, /cup had no price and /pan was gone.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rubberneck.store import Store, StoreReader

VERSION_1 = Path(__file__).parents[1] / "runs" / "format_1"
DUMPS = {1: VERSION_1 / "run-0002.sql", 2: Path(__file__).with_name("format_2") / "run-0001.sql"}
FAILURES = {1: {"/pot": "http-status"}, 2: {"/pot": "http-status", "/jug": "too-many-redirects"}}


def restore(version, then="", path=Path("old.db")):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(DUMPS[version].read_text(encoding="utf-8") + then)
    return path


def layout(path):
    with closing(sqlite3.connect(path)) as connection:
        sql = "SELECT tables.name, columns.* FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
        return sorted(connection.execute(sql)), connection.execute("PRAGMA user_version").fetchone()


@pytest.mark.parametrize("is_converted", [False, True])
@pytest.mark.parametrize("version", DUMPS)
def test_old_failures_have_their_ids(version, is_converted):
    path = restore(version)
    if is_converted:
        Store(path).close()
    before = path.read_bytes()
    with StoreReader(path) as reader:
        failed = {outcome.request.url: outcome.failure_id for outcome in reader.outcomes.failed()}
        assert failed == {f"http://shop.example{page}": id for page, id in FAILURES[version].items()}
        assert reader.failure_ids() == dict.fromkeys(FAILURES[version].values(), 1)
        (failure,) = reader.failures_with_id("http-status", 5)
        assert (failure.id, failure.url) == ("http-status", "http://shop.example/pot")
    assert path.read_bytes() == before


@pytest.mark.parametrize("version", DUMPS)
def test_a_converted_store_is_laid_out_as_a_new_one(version):
    Store(restore(version)).close()
    Store(Path("new.db")).close()
    assert layout("old.db") == layout("new.db")


def test_items_and_notes_are_whole():
    with StoreReader(restore(2)) as reader:
        items = [(item["name"], item["price"]) for _, item in reader.items()]
        assert items == [("Mug", 3), ("Pot", None), ("Jug", None), ("Cup", None), ("Pan", None)]
        assert [note.id for note in reader.notes()] == ["dead-link", "link-unmatched", "unreadable-value"]


@pytest.mark.parametrize(
    ("reason", "id"),
    [
        ("cannot write to disk", "disk-failed"),
        ("timed out", "timed-out"),
        ("a rendered page''s own request failed: timed out", "page-request-failed"),
        ("KeyError at hooks.py:12", "exception"),
        ("sold out", "other"),
    ],
)
def test_a_reason_gives_its_id(reason, id):
    with StoreReader(restore(2, f"UPDATE failures SET reason = '{reason}';")) as reader:
        assert reader.failure_ids() == {id: 2}


@pytest.mark.parametrize("version", DUMPS)
def test_a_domains_cookie_gets_a_key_apart_from_a_hosts(version):
    cookies = """
        INSERT INTO state VALUES ('cookies a.test ', '"wide;/"', '["wide","1","a.test","/",false,false,false,null]', 1);
        INSERT INTO state VALUES ('cookies a.test ', '"host;/"', '["host","1","a.test","/",true,false,false,null]', 1);
        INSERT INTO state VALUES ('cookies a.test ', '"ok;/;domain"', '["ok","1","a.test","/",false,false,false,0]', 1);
    """
    with closing(Store(restore(version, cookies))) as store:
        assert set(store.state.read("cookies a.test ")) == {"wide;/;domain", "host;/", "ok;/;domain"}
