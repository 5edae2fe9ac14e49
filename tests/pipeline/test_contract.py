"""What holds for every pipeline."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from rubberneck.model import Item, Note
from rubberneck.pipeline.sqlite import SQLitePipeline
from rubberneck.pipeline.stream import StreamPipeline
from tests.export.outputs import read


@pytest.fixture(params=["out.db", "out.jsonl"])
def path(request):
    return request.param


@pytest.fixture
def pipeline(path):
    with Path("out.jsonl").open("wb") as file:
        built = SQLitePipeline(path=path) if path == "out.db" else StreamPipeline(file=file)
        built.open()
        yield built
        built.close()


def give(pipeline, data):
    return list(pipeline.process_item(Item(data)) or ())


def stored(path):
    return [{key: value for key, value in item.items() if value is not None} for item in read(path, "items")]


@pytest.mark.parametrize("ending", ["flush", "close"])
def test_items_can_be_read_after(pipeline, path, ending):
    items = [{"name": "thé", "code": "007"}, {"code": 7, "price": 0.1}, {"name": "'); DROP TABLE items; --\0"}]
    assert [give(pipeline, item) for item in items] == [[], [], []]
    getattr(pipeline, ending)()
    assert stored(path) == items


def test_threads_lose_and_double_nothing(pipeline, path):
    items = [{"n": n, f"key{n % 7}": "x" * (n % 50)} for n in range(2500)]

    def work(item):
        give(pipeline, item)
        if item["n"] % 1100 == 0:
            pipeline.flush()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, items))
    pipeline.flush()
    assert sorted(stored(path), key=lambda item: item["n"]) == items


def test_python_values_are_written_as_the_store_has_them(pipeline, path):
    give(pipeline, {"day": date(2030, 1, 2), "price": Decimal("1.50")})
    pipeline.flush()
    assert stored(path) == [{"day": "2030-01-02", "price": 1.5}]


def test_an_item_is_taken_as_it_was_when_given(pipeline, path):
    item = Item({"name": "before"})
    pipeline.process_item(item)
    item.data["name"] = "after"
    pipeline.flush()
    assert stored(path) == [{"name": "before"}]


@pytest.mark.parametrize("value", [object(), float("nan"), b"bytes"], ids=["object", "nan", "bytes"])
def test_an_item_that_cannot_be_stored_fails_alone(pipeline, path, value):
    give(pipeline, {"n": 1})
    with pytest.raises(TypeError, match="cannot be stored"):
        give(pipeline, {"n": value})
    give(pipeline, {"n": 2})
    pipeline.flush()
    assert stored(path) == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize("data", [{"n": 2**64}, {"text": "\ud83d"}, {"Price": 1, "price": 2}], ids=ascii)
def test_an_item_is_kept_as_it_is_or_there_is_a_note(pipeline, path, data):
    notes = give(pipeline, data)
    pipeline.flush()
    assert [type(note) for note in notes] == ([] if stored(path) == [data] else [Note])
    assert len(stored(path)[0]) == len(data)
