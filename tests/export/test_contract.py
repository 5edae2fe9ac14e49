"""What holds for every format."""

import errno
import json
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from rubberneck.errors import OutputError
from rubberneck.export import discard, partial_target, prepare, shown, write
from rubberneck.export.formats import parquet, tables
from tests.export.outputs import ALL, DATABASES, breaking, formats, listing, mixed, read, things

OLD = [{"name": "old"}]
TEXTS = [
    "007",
    "1e5",
    "true",
    "2026-01-02",
    "Thé 茶 🍵",
    " \"quoted\", 'too'; \\N \\. %s ",
    "two\nlines\r\nand\ta\rtab\u2028",
    "\x01\x1b[31m\ufffe\uffff",
    "https://example.org/",
    "{=1+1}",
    "<r><t>&</t></r>",
    "<r> \x01_x0041_ </r>",
    "_x0041_",
    "_x0041_x0042_",
    "_x0041\x01",
]


@formats(*ALL)
def test_items_come_back_in_order_with_their_columns_in_order(target):
    items = [{"z": f"n{n}", "a": "x"} for n in (3, 1, 2, 1)]
    prepare(target, {"things": ["z", "a"]})
    written = write(target, things(*items))
    assert [list(item.items()) for item in read(target)] == [list(item.items()) for item in items]
    assert (written.paths, written.notes) == ([shown(target)], [])


@formats(*ALL)
def test_text_stays_as_it_is(target):
    assert write(target, things(*({"text": text} for text in TEXTS))).notes == []
    assert [item["text"] for item in read(target)] == TEXTS


@formats(*ALL)
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(st.characters(min_codepoint=1, codec="utf-8")), min_size=20, max_size=30))
@example(["", " ", "\n"])
def test_any_text_comes_back(target, texts):
    items = [{"text": f"x{text}"} for text in texts]
    write(target, things(*items))
    assert read(target) == items


@formats(*(name for name in ALL if name != "csv"))
def test_numbers_truth_and_null_keep_their_type(target):
    items = [
        {"n": -5, "x": 0.1 + 0.2, "yes": True, "gap": None},
        {"n": 10**15 - 1, "x": 1.5e-300, "yes": False, "gap": "here"},
    ]
    assert write(target, things(*items)).notes == []
    assert read(target) == items


@formats("csv", "xlsx", "parquet", *DATABASES)
def test_flat_formats_hold_lists_and_objects_as_json(target):
    item = {"tags": ["é", 1, None], "size": {"w": 1.5}, "none": []}
    write(target, things(item))
    (row,) = read(target)
    assert (row if "://" in target else {name: json.loads(text) for name, text in row.items()}) == item


@formats(*ALL)
@pytest.mark.parametrize("other", [1, 0.5, "text"])
@pytest.mark.parametrize("number", [2**53 + 1, 2**63, -(10**40) - 1])
def test_a_big_whole_number_keeps_every_digit(target, number, other):
    write(target, things({"n": number}, {"n": other}))
    assert [str(item["n"]) for item in read(target)] == [str(number), str(other)]


@formats(*ALL)
def test_half_a_surrogate_pair_is_kept_or_spelled_out_with_a_note(target):
    notes = write(target, things({"text": "a\ud83db", "list": ["\udc00"]})).notes
    if "json" in target:
        assert (read(target), notes) == ([{"text": "a\ud83db", "list": ["\udc00"]}], [])
    else:
        assert read(target) == [{"text": r"a\ud83db", "list": [r"\udc00"] if "://" in target else r'["\udc00"]'}]
        assert "broken character" in notes[0] and "1 value of 'text'" in notes[0]


@formats(*ALL)
def test_nul_is_kept_or_spelled_out_with_a_note(target):
    notes = write(target, things({"text": "a\0b"})).notes
    if "://" in target:
        assert read(target) == [{"text": r"a\u0000b"}] and "NUL" in notes[0]
    else:
        assert (read(target), notes) == ([{"text": "a\0b"}], [])


@formats(*ALL)
def test_awkward_field_names_lose_no_value(target):
    names = ["Price", "price", "price_2", 'a"; drop', "order", "100%s", "?", "", "é" * 40, "é" * 41, "xmin", "_run"]
    names += ["\0", "\ud83d", "rowid"]
    write(target, things({name: f"v{n}" for n, name in enumerate(names)}))
    assert list(read(target)[0].values()) == [f"v{n}" for n in range(len(names))]


@formats(*ALL)
def test_awkward_item_types_stay_apart_and_in_the_folder(target):
    names = [
        "Shop",
        "shop",
        "../up",
        "a/b",
        "sqlite_master",
        "History",
        "partial",
        "x" * 300,
        "x" * 301,
        "'",
        "%s\ud83d",
    ]
    prepare(target, dict.fromkeys(names, ("n",)))
    written = write(target, mixed([(name, {"n": "x"}) for name in names]))
    if "://" not in target:
        assert listing() == sorted(written.paths)
    assert len({path.lower() for path in written.paths}) == (len(names) if target.endswith(("csv", "parquet")) else 1)
    assert "json" in target or any("not allowed" in note for note in written.notes)


@formats(*ALL)
def test_several_item_types(target):
    rows = [("shop", {"name": "A"}), ("mug", {"size": "S"}), ("shop", {"name": "B"})]
    written = write(target, mixed(rows))
    if "json" in target:
        assert [list(item.items()) for item in read(target)] == [[("_type", t), *item.items()] for t, item in rows]
        return
    places = [target, target]
    if target.endswith(("csv", "parquet")):
        places = [target.replace(".", ".shop."), target.replace(".", ".mug.")]
        assert written.paths == places
    assert read(places[0], "shop") == [{"name": "A"}, {"name": "B"}]
    assert read(places[1], "mug") == [{"size": "S"}]


@formats(*ALL)
def test_no_items_replace_the_earlier_ones(target):
    write(target, things(*OLD))
    write(target, mixed([], columns={"things": ["name"]}))
    assert read(target) == []


@formats(*ALL)
@pytest.mark.parametrize("rows", [[], [("things", {})]])
def test_no_fields_is_no_error(target, rows):
    assert write(target, mixed(rows)).paths == [shown(target)]


@formats(*ALL)
def test_a_second_write_replaces_the_first(target):
    write(target, things({"name": 1, "gone": 2}))
    write(target, things({"name": "007"}))
    assert read(target) == [{"name": "007"}]


@formats(*ALL)
def test_prepare_changes_nothing(target):
    prepare(target, {"things": ["a"]})
    assert listing() == []
    write(target, things(*OLD))
    prepare(target, {"things": ["a"], "more": []})
    assert read(target) == OLD


@formats(*ALL)
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_a_write_that_breaks_off_leaves_things_as_they_were(target, error):
    broken = breaking(things({"other": 1}), error)
    expected = OutputError if isinstance(error, OSError) else KeyboardInterrupt
    with pytest.raises(expected):
        write(target, broken)
    assert listing() == []
    write(target, things(*OLD))
    before = listing()
    with pytest.raises(expected):
        write(target, broken)
    assert (read(target), listing()) == (OLD, before)


@formats(*ALL)
def test_a_partial_output_sits_beside_the_good_one_until_it_is_discarded(target):
    write(target, things(*OLD))
    before, partial = listing(), partial_target(target)
    write(partial, things({"name": "new"}))
    assert (read(target, "things_partial") if "://" in target else read(partial)) == [{"name": "new"}]
    discard(target, ["things"])
    discard(target, ["things"])
    assert (read(target), listing()) == (OLD, before)


@formats(*ALL)
def test_rows_are_not_held_in_memory(target, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_BYTES", 100_000)
    monkeypatch.setattr(parquet, "GROUP_BYTES", 100_000)
    small = things({"text": "x"})
    write(target, small)  # so that imports are not measured
    large = replace(small, rows=lambda: (("things", {"text": f"{n:10000}"}) for n in range(1000)))
    tracemalloc.start()
    try:
        write(target, large)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3_000_000
    assert [int(item["text"]) for item in read(target)] == list(range(1000))
