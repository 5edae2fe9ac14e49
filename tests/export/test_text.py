"""CSV, JSON and standard output."""

import gzip
import os
import sys
from pathlib import Path

import pytest

from rubberneck.export import write
from tests.export.outputs import mixed, read, things


def test_csv_has_a_bom_and_crlf():
    write("out.csv", things({"name": "thé", "n": -5, "ok": True}, {"name": "a,b", "n": 1.5}))
    assert Path("out.csv").read_bytes() == '\ufeffname,n,ok\r\nthé,-5,true\r\n"a,b",1.5,\r\n'.encode()


def test_a_csv_row_of_one_null_is_not_a_blank_line():
    write("out.csv", things({"name": None}, {"name": "a"}))
    assert read("out.csv") == [{"name": ""}, {"name": "a"}]


@pytest.mark.parametrize("text", ["=1+1", "=cmd()", "@SUM(A1)", "+A1", "-2+3+cmd|' /C x'!A0", "  -a", "＝a"])
def test_a_formula_in_csv_gets_a_quote(text):
    write("out.csv", things({text: text}))
    assert read("out.csv") == [{f"'{text}": f"'{text}"}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;=1+1", "x;'=1+1"),
        ("\t=a", "'\t'=a"),
        ('x; "@a;+b', "x;' \"@a;'+b"),
        ("a; -5; b", "a; -5; b"),
        ("a\n=1\r@b\r\n-5\nc", "a\n'=1\r'@b\r\n-5\nc"),
        ("\r\n -a", "'\r\n' -a"),
        ("Teas:\n- green\n  + sencha", "Teas:\n- green\n  + sencha"),
        ("a\n- SUM(A1)\n- cmd|x!A0", "a\n'- SUM(A1)\n'- cmd|x!A0"),
    ],
)
def test_a_formula_after_another_separator_gets_one_too(text, expected):
    write("out.csv", things({"a": text}))
    assert read("out.csv") == [{"a": expected}]


@pytest.mark.parametrize("text", ["+44 (0)20 7946-0000", "-5", "-1,234.50", "-", "-20%", "a=b", "'a"])
def test_other_text_in_csv_gets_none(text):
    write("out.csv", things({"text": text}))
    assert read("out.csv") == [{"text": text}]


def test_json_is_readable_utf8_with_an_item_a_line():
    write("out.json", things({"a": "é"}, {"a": [1]}))
    assert Path("out.json").read_bytes() == '[\n{"a": "é"},\n{"a": [1]}\n]\n'.encode()


def test_a_field_named_like_the_type_key_moves_aside():
    written = write("out.jsonl", mixed([("shop", {"_type": "mine"}), ("mug", {})]))
    assert read("out.jsonl")[0] == {"_type": "shop", "_type_2": "mine"}
    assert "_type_2" in written.notes[0]


def test_standard_output_gets_json_lines(capfdbinary):
    write("-", things({"a": "é"}, {"a": None}))
    assert capfdbinary.readouterr().out == '{"a": "é"}\n{"a": null}\n'.encode()


def test_a_reader_that_leaves_is_no_error(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert "closed the pipe" in write("-", things({"a": 1})).notes[0]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_gzipped_file_holds_the_same_bytes_and_no_time(name):
    for target in (name, f"{name}.gz"):
        write(target, things({"name": "thé"}))
    packed = Path(f"{name}.gz").read_bytes()
    assert gzip.decompress(packed) == Path(name).read_bytes() and packed[4:8] == bytes(4)
