"""`merge`, `table` and `_site`, in SQLite and PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rubberneck.errors import OutputError
from rubberneck.export import IncompleteRow, TableRules, TargetError, check_target, prepare, write
from rubberneck.export.formats import tables
from tests.export.outputs import APPEND, DATABASES, breaking, formats, mixed, read, sql, things
from tests.support.postgres import PASSWORD

both = formats(*DATABASES)
LONG = "".join(str(n**9) for n in range(999))
BY_ID = TableRules(merge=("id",))
SHARED = TableRules(merge=("id",), table="teas")


def rows(target, table="things"):
    return sorted((tuple(row.values()) for row in read(target, table)), key=repr)


def of(site, *items, run="run-1"):
    return replace(things(*items, run=run), site=site)


@both
def test_rows_are_updated_and_inserted_and_the_users_columns_stay(target):
    write(target, things({"id": 1, "n": "a"}, {"id": 2, "n": "b"}, {"id": 3, "n": "c"}), BY_ID)
    sql(target, "ALTER TABLE things ADD COLUMN mine text DEFAULT 'unread'")
    sql(target, "UPDATE things SET mine = 'read'")
    prepare(target, {"things": ["id", "n"]}, BY_ID)
    write(target, things({"id": 4, "n": "d", "more": 1}, {"id": 1, "n": "z"}, {"id": 3, "n": None}), BY_ID)
    assert rows(target) == [
        (1, "z", "read", None),
        (2, "b", "read", None),
        (3, None, "read", None),
        (4, "d", "unread", 1),
    ]


@both
@pytest.mark.parametrize("rules", [BY_ID, SHARED], ids=["own", "shared"])
def test_a_row_keeps_the_values_that_were_not_read(target, rules):
    table = rules.table or "things"
    write(target, of("a", *({"id": id, "n": "old", "tags": ["x"], "stock": 5} for id in (1, 2, 3))), rules)
    nothing = {"n": None, "tags": None, "stock": None}
    unread = {1: ["tags", "stock"], 2: ["n"], 3: [], 4: ["stock"]}
    items = [IncompleteRow({"id": id, **nothing}, names) for id, names in unread.items()]
    write(target, replace(of("a", *items), rows=lambda: (("things", item) for item in items)), rules)
    found = {row["id"]: (row["n"], bool(row["tags"]), row["stock"]) for row in read(target, table)}
    assert found == {1: (None, True, 5), 2: ("old", False, None), 3: (None, False, None), 4: (None, False, None)}


@both
def test_the_first_row_of_a_key_counts_and_those_left_out_are_counted(target, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_BYTES", 1)
    items = [{"id": key, "n": n} for n, key in enumerate(["a", None, "a", "", "A", "a"])]
    for _ in range(2):
        written = write(target, things(*items), BY_ID)
        assert (rows(target), written.repeated, written.keyless) == ([("A", 4), ("a", 0)], 2, 2)


@both
@pytest.mark.parametrize("key", [0, False, 1.5, ["a"], "it's 100%s", "a\0b", pytest.param(LONG, id="long")])
def test_any_value_is_a_key(target, key):
    for n in (1, 2):
        write(target, things({"id": key, "n": n}), BY_ID)
    assert [row["n"] for row in read(target)] == [2]


@both
@pytest.mark.parametrize(("old", "new", "count"), [("7", 7, 1), (7, "7", 1), (7, 7.0, 1), (7, "007", 2)])
def test_a_key_that_changes_its_kind_is_still_the_key(target, old, new, count):
    for key in (old, new):
        write(target, things({"id": key, "n": 1}), BY_ID)
    assert len(read(target)) == count


@both
def test_a_key_may_be_partly_null_and_may_be_all_the_fields(target):
    for _ in range(2):
        items = things({"id": 1, "size": None}, {"id": 1, "size": "L"}, {"id": None, "size": None})
        write(target, items, TableRules(merge=("id", "size")))
    assert rows(target) == [(1, "L"), (1, None)]


@both
def test_a_table_from_before_the_first_merge_is_taken_over(target):
    write(target, things({"id": 1, "n": 1}, {"id": 1, "n": 2}, {"id": 2, "n": 3}))
    write(target, things({"id": 1, "n": 4}), BY_ID)
    assert rows(target) == [(1, 4), (1, 4), (2, 3)]


@both
def test_a_table_of_the_users_own_with_a_primary_key(target):
    sql(target, "CREATE TABLE things (id integer PRIMARY KEY, n varchar(9))")
    for n in "ab":
        write(target, things({"id": 1, "n": n}), BY_ID)
    assert rows(target) == [(1, "b")]


@both
def test_a_merge_that_breaks_off_changes_nothing(target, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_BYTES", 1)
    write(target, things({"id": 1, "n": 1}), BY_ID)
    with pytest.raises(KeyboardInterrupt):
        write(target, breaking(things({"id": 1, "n": "two"}, {"id": 2, "more": 1}), KeyboardInterrupt()), BY_ID)
    assert read(target) == [{"id": 1, "n": 1}]


@both
def test_each_item_type_is_merged_and_one_without_the_key_is_counted(target):
    written = write(target, mixed([("a", {"id": 1}), ("b", {"id": 1, "_position": 7}), ("c", {"n": 1})]), BY_ID)
    assert (rows(target, "a"), rows(target, "b"), written.keyless) == ([(1,)], [(1, 7)], 1)


@both
def test_a_history_is_not_merged_into(target):
    write(target, things({"id": 1}), APPEND)
    with pytest.raises(OutputError, match="earlier runs"):
        prepare(target, {"things": ["id"]}, BY_ID)


@both
def test_table_names_the_table_and_alone_adds_no_site(target):
    write(target, of("north", {"id": 1}), TableRules(table='my "teas"'))
    assert read(target, 'my "teas"') == [{"id": 1}]
    with pytest.raises(OutputError, match="several item types"):
        write(target, mixed([("a", {"id": 1}), ("b", {"id": 1})]), SHARED)


@both
def test_the_site_is_part_of_the_key(target):
    for site, n in (("north", 1), ("o'neil 5%", 2), ("north", 3)):
        write(target, of(site, {"id": 1, "n": n}), SHARED)
    assert rows(target, "teas") == [(1, 2, "o'neil 5%"), (1, 3, "north")]


@both
def test_sites_that_append_in_the_same_second_keep_their_rows(target):
    for site, n in (("north", 1), ("south", 2), ("north", 3)):
        write(target, of(site, {"n": n}), TableRules(append=True, table="teas"))
    assert rows(target, "teas") == [(2, "run-1", "south"), (3, "run-1", "north")]


@both
def test_rows_from_before_a_table_was_shared_are_not_doubled(target):
    write(target, things({"id": 1, "n": 1}), TableRules(table="teas"))
    for site in ("north", "south"):
        write(target, of(site, {"id": 1, "n": 2}), SHARED)
    assert rows(target, "teas") == [(1, 2, "north"), (1, 2, "south")]


@both
@pytest.mark.parametrize("rules", [TableRules(table="things"), TableRules(), BY_ID])
def test_a_shared_table_is_not_written_as_one_sites_own(target, rules):
    write(target, of("north", {"id": 1}), replace(SHARED, table="things"))
    with pytest.raises(OutputError, match="shared by several sites"):
        prepare(target, {"things": ["id"]}, rules)


@both
def test_sites_may_make_their_table_at_the_same_time(target):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: write(target, of(f"shop{n}", {"id": 1}), SHARED), range(6)))
    assert rows(target, "teas") == [(1, f"shop{n}") for n in range(6)]


@pytest.mark.parametrize(("rights", "is_enough"), [("SELECT, INSERT, UPDATE", True), ("SELECT, INSERT, DELETE", False)])
def test_the_rights_that_a_merge_needs(postgres, rights, is_enough):
    name = postgres.new_database()
    write(postgres.url(name), things({"id": 1, "n": 1}), BY_ID)
    sql(postgres.url(name), f"CREATE USER {name} PASSWORD '{PASSWORD}'; GRANT {rights} ON things TO {name}")
    target = postgres.url(name, user=name)
    if is_enough:
        prepare(target, {"things": ["id", "n"]}, BY_ID)
        write(target, things({"id": 1, "n": 2}), BY_ID)
        assert rows(target) == [(1, 2)]
    else:
        with pytest.raises(OutputError, match="permission denied"):
            prepare(target, {"things": ["id", "n"]}, BY_ID)


@pytest.mark.parametrize("rules", [BY_ID, TableRules(table="teas")])
def test_a_file_is_no_database(rules):
    with pytest.raises(TargetError, match="is for a database"):
        check_target("out.csv", rules)
