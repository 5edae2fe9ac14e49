from pathlib import Path

import pytest

from rubberneck.errors import OutputError
from rubberneck.model import Item
from rubberneck.model.component import Context
from rubberneck.pipeline.sqlite import SQLitePipeline
from tests.export.outputs import listing, read, sql


def run(*items, spider="shop", **options):
    pipeline = SQLitePipeline(**options)
    pipeline.bind(Context(spider, None))
    pipeline.open()
    try:
        return [event for item in items for event in pipeline.process_item(item)]
    finally:
        pipeline.close()


def test_the_file_is_named_after_the_spider_and_tables_after_item_types():
    run(Item({"a": 1}), Item({"b": [2]}, type="mugs"), Item({"c": 3}, type="Mugs"))
    tables = [read("shop.db", name) for name in ("items", "mugs", "Mugs_2")]
    assert tables == [[{"a": 1}], [{"b": "[2]"}], [{"c": 3}]]


def test_a_spiders_name_cannot_lead_out_of_the_folder():
    run(Item({"a": 1}), spider="../up")
    assert listing() == ["_._up.db"]


def test_a_named_table_takes_every_type():
    run(Item({"a": 1}, type="mugs"), Item({"b": 2}), path="data/own.db", table="things")
    assert read("data/own.db") == [{"a": 1, "b": None}, {"a": None, "b": 2}]


def test_a_later_run_adds_rows_in_the_same_columns():
    run(Item({"price": 1, "Price": 2}))
    run(Item({"Price": 4}), Item({"price": 3, "new": 5}))
    assert [list(row.values()) for row in read("shop.db", "items")] == [[1, 2, None], [None, 4, None], [3, None, 5]]


def test_no_items_make_no_file():
    assert [note.kind for note in run(Item({}))] == ["dropped"]
    assert listing() == []


def test_an_item_with_too_many_keys_is_refused_and_the_others_are_kept():
    with pytest.raises(OutputError, match=r"shop\.db.*2,001 columns"):
        run(Item({"a": 1}), Item({f"c{n}": n for n in range(2000)}))
    assert read("shop.db", "items") == [{"a": 1}]


@pytest.mark.parametrize(("path", "cause"), [("notes.db", "not a database"), ("notes.db/own.db", "not a folder")])
def test_a_bad_path_is_refused_on_opening(path, cause):
    Path("notes.db").write_text("my notes " * 100)
    with pytest.raises(OutputError, match=cause):
        SQLitePipeline(path=path).open()


def test_items_that_a_flush_could_not_write_wait_for_the_next():
    sql("own.db", "CREATE TABLE things (n UNIQUE)")
    sql("own.db", "INSERT INTO things VALUES (2)")
    pipeline = SQLitePipeline(path="own.db", table="things")
    for n in (1, 2):
        pipeline.process_item(Item({"n": n}))
    with pytest.raises(OutputError, match="UNIQUE"):
        pipeline.flush()
    sql("own.db", "DELETE FROM things")
    pipeline.close()
    assert read("own.db") == [{"n": 1}, {"n": 2}]
